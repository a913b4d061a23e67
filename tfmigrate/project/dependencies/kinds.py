"""Tells by a file's name whether it may say what to install."""

import re
from enum import Enum


class Kind(Enum):
    """The first pattern that matches the end of the path counts."""

    LOCK = r"(?:pipfile|poetry|uv|pdm|pixi|conda[\w.-]*)\.lock|conda-lock\.ya?ml"
    VERSION = r"\.python-version|runtime\.txt"
    REQUIREMENTS = r"(?:[^/]*(?:requirement|constraints)[^/]*|requirements/[^/]*|reqs?|dependencies)\.(?:txt|in|pip)"
    SETUP_PY = r"setup\.py"
    INI = r"setup\.cfg|tox\.ini"
    TOML = r"pyproject\.toml|pipfile"
    YAML = r"[^/]*\.ya?ml"
    COMMANDS = r"[^/]*\.(?:sh|bash|sbatch|slurm)|[^/]*(?:docker|container)file[^/]*(?<!\.md)(?<!\.py)|makefile|procfile"


_ANY = re.compile("(?i)(?:^|/)(?:" + "|".join(f"(?P<{kind.name}>{kind.value})" for kind in Kind) + ")$")


def kind_of(path: str) -> Kind | None:
    found = _ANY.search(path)
    return Kind[found.lastgroup] if found and found.lastgroup else None
