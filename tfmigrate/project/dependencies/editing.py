"""Hands each kind of file to its editor, and sees that it still parses."""

import configparser
import re
import tomllib
from collections.abc import Callable, Collection
from pathlib import PurePosixPath

import yaml

from tfmigrate.core.findings import Finding
from tfmigrate.project import syntax
from tfmigrate.project.dependencies import commands, notes, python_files, toml_files, yaml_files
from tfmigrate.project.dependencies.kinds import Kind
from tfmigrate.project.dependencies.lifting import Lifter
from tfmigrate.project.errors import Unusable

_CI = re.compile(r"(?i)(?:^|/)\.(?:github|circleci)/|travis|gitlab-ci|pipelines\.|appveyor|readthedocs|cloudbuild")
_CONDA = re.compile(r"(?m)^dependencies *:")
_EDITORS: dict[Kind, Callable[[str, Lifter], str]] = {
    Kind.REQUIREMENTS: python_files.edit_requirements,
    Kind.SETUP_PY: python_files.edit_setup_py,
    Kind.INI: python_files.edit_setup_cfg,
    Kind.TOML: toml_files.edit_toml,
    Kind.COMMANDS: commands.edit_commands,
    Kind.VERSION: commands.edit_version_file,
}
_PARSERS: dict[Kind, Callable[[str], object]] = {
    Kind.SETUP_PY: syntax.parse,
    Kind.INI: lambda text: configparser.RawConfigParser(strict=False).read_string(text),
    Kind.TOML: tomllib.loads,
    Kind.YAML: yaml_files.documents,
}
_PARSE_ERRORS = (configparser.Error, tomllib.TOMLDecodeError, yaml.YAMLError, Unusable, SyntaxError, RecursionError)


def edited(path: str, kind: Kind, old: str, lifter: Lifter, subpackages: Collection[str]) -> tuple[str, list[Finding]]:
    """A file that does not parse, before the edit or after it, stays as it is."""
    if kind is Kind.LOCK:
        return old, list(notes.locked(path, old))
    try:
        new = _edit_yaml(path, old, lifter) if kind is Kind.YAML else _EDITORS[kind](old, lifter)
        found = list(notes.changed(path, old, new, lifter))
        for module in sorted(subpackages) if PurePosixPath(path).stem in ("setup", "pyproject") else ():
            new = python_files.with_subpackage(new, module)
        if new != old and kind in _PARSERS:
            _PARSERS[kind](new)
    except _PARSE_ERRORS:
        new, found = old, []
    return new, [*found, *notes.left(path, old, new, kind in (Kind.COMMANDS, Kind.YAML, Kind.INI))]


def _edit_yaml(path: str, text: str, lifter: Lifter) -> str:
    if _CI.search(path):
        return commands.edit_commands(yaml_files.edit_ci(text, lifter), lifter)
    return yaml_files.edit_conda(text, lifter) if _CONDA.search(text) else commands.edit_commands(text, lifter)
