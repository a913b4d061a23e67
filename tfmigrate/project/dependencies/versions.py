"""Compares the versions in pins, and reads their markers."""

import re

from packaging.markers import InvalidMarker, Marker
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from tfmigrate.project.dependencies.known import PYTHON

_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_TEST = r"""\s*(?:[<>=!~]=?|not in|in)\s*["'][^"']*["']"""
_PYTHON_CLAUSE = re.compile(rf"python(?:_full)?_version{_TEST}")


def _specifiers(versions: str) -> SpecifierSet | None:
    """Also reads conda's `=1.2=build` and `1.2`, and Poetry's `^1.2` and `~1.2`."""
    loose = re.fullmatch(r"\s*(==|[=^~]?)\s*(\d+(?:\.\d+)*)[^\s=,|]*(?:[= ]\S+)?\s*", versions)
    if loose:
        parts = loose[2].split(".")
        fixed = {"^": 1 + (parts[0] == "0"), "~": 2}.get(loose[1], len(parts))
        # For pip, `==2` is 2.0 and nothing later.
        is_exact = loose[1] == "==" and "*" not in versions
        versions = f"=={loose[2]}" if is_exact else f">={loose[2]},=={'.'.join(parts[:fixed])}.*"
    try:
        return SpecifierSet(versions.strip(" ()"))
    except InvalidSpecifier:
        return None


def allows(versions: str, floor: str) -> bool:
    """Whether the floor or a later version passes."""
    later = [version for version in _NUMBER.findall(versions) if Version(version) > Version(floor)]
    choices = (_specifiers(choice) for choice in re.split(r"\|+", versions))
    return any(choice is not None and choice.contains(version) for choice in choices for version in (floor, *later))


def is_open(versions: str) -> bool:
    return allows(versions, "99999")


def starts_below(versions: str, floor: str) -> bool:
    return min(map(Version, _NUMBER.findall(versions)), default=Version("0")) < Version(floor)


def holds(marker: str, python: str = PYTHON) -> bool:
    """Whether its demands on Python's version can be met. Those on the platform are taken as met."""

    def settled(clause: re.Match[str]) -> str:
        is_met = Marker(clause[0]).evaluate({"python_version": python, "python_full_version": f"{python}.9"})
        return "1" if is_met else "0"

    try:
        Marker(marker)
        outline = re.sub(rf"\w+{_TEST}", "1", _PYTHON_CLAUSE.sub(settled, marker))
    except (InvalidMarker, ValueError):
        return True
    count = 1
    while count:
        outline, count = re.subn(r"\(([^()]*)\)", lambda inner: str(int(_is_true(inner[1]))), outline)
    return _is_true(outline)


def _is_true(outline: str) -> bool:
    return any("0" not in choice for choice in outline.split(" or "))


def without_python(marker: str) -> str:
    """What the marker asks of the platform, where that can be told apart."""
    clauses = [] if re.search(r"\bor\b|\(", marker) else re.split(r"\s+and\s+", marker.strip())
    return " and ".join(clause for clause in clauses if not _PYTHON_CLAUSE.search(clause))
