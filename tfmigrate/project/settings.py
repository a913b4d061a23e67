"""Reads `[tool.tfmigrate]` from the nearest pyproject.toml that has it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfmigrate.core.target import Target
from tfmigrate.project.errors import ProjectError


@dataclass(frozen=True)
class Settings:
    # The folder that `exclude` patterns are relative to.
    base: Path
    exclude: tuple[str, ...] = ()
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    jobs: int | None = None
    stock_keras: bool = False
    jit: bool = False
    target: Target = Target.NATIVE
    # The `verify` table as it is written. Only verify checks it.
    verify: Any = None


def load(root: Path) -> Settings:
    for folder in (root, *root.parents):
        file = folder / "pyproject.toml"
        # Another tool's broken configuration is no reason to stop.
        if file.is_file() and b"tfmigrate" in (data := file.read_bytes()):
            try:
                table = tomllib.loads(data.decode("utf-8-sig")).get("tool", {}).get("tfmigrate")
            except (ValueError, AttributeError) as error:
                raise ProjectError(f"{file} is not valid: {error}") from error
            if table is not None:
                return _checked(file, table)
        if (folder / ".git").exists():
            break
    return Settings(root)


def _checked(file: Path, table: Any) -> Settings:
    if not isinstance(table, dict):
        raise ProjectError(f"{file}: tool.tfmigrate must be a table")
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key in ("exclude", "select", "ignore"):
            if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
                raise ProjectError(f"{file}: tool.tfmigrate.{key} must be a list of strings")
            values[key] = tuple(value)
        elif key == "jobs":
            if type(value) is not int or value < 1:
                raise ProjectError(f"{file}: tool.tfmigrate.jobs must be a whole number of 1 or more")
            values[key] = value
        elif key in ("stock-keras", "jit"):
            if not isinstance(value, bool):
                raise ProjectError(f"{file}: tool.tfmigrate.{key} must be true or false")
            values[key.replace("-", "_")] = value
        elif key == "target":
            if value not in list(Target):
                raise ProjectError(f"{file}: tool.tfmigrate.target must be one of {', '.join(Target)}")
            values[key] = Target(value)
        elif key == "verify":
            values[key] = value
        else:
            known = "exclude, select, ignore, jobs, stock-keras, jit, target, verify"
            raise ProjectError(f"{file}: unknown setting tool.tfmigrate.{key}; known are {known}")
    return Settings(file.parent, **values)
