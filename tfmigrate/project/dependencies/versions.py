"""Compares the versions in pins."""

import re

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version


def allows(versions: str, floor: str) -> bool:
    """Whether the floor or a later version passes. Conda's `=1.2` and Poetry's `^1.2` count as `1.2.*`."""
    loose = re.fullmatch(r"\s*(?:[=^~]\s*)?(\d+(?:\.\d+)*)(?:\.\*)?(?:=.*)?", versions)
    try:
        specifiers = SpecifierSet(f"=={loose[1]}.*" if loose else versions)
    except InvalidSpecifier:
        return True
    named = re.findall(r"\d+(?:\.\d+)*", versions)
    candidates = [floor, "9999", *(version for version in named if Version(version) > Version(floor))]
    return any(specifiers.contains(candidate) for candidate in candidates)


def starts_too_low(versions: str) -> bool:
    """Whether the lowest version that is named is older than TensorFlow 2.22."""
    lowest = max(min(re.findall(r"\d+(?:\.\d+)*", versions), key=Version, default="1"), "1", key=Version)
    return SpecifierSet(">=1,<2.22").contains(lowest)
