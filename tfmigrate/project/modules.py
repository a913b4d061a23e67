"""Finds the project's own files that an import statement loads."""

import ast
import os
import posixpath
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path, PurePosixPath

from tfmigrate.project.syntax import Import


class ModuleFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.is_file: Callable[[str], bool] = cache(lambda path: os.path.isfile(root / path))
        self._listing: Callable[[PurePosixPath], frozenset[str]] = cache(self._list)

    def _list(self, folder: PurePosixPath) -> frozenset[str]:
        try:
            return frozenset(name.removesuffix(".py") for name in os.listdir(self._root / folder))
        except OSError:
            return frozenset()

    def resolve(self, importer: str, statement: Import, added: Iterable[str] = ()) -> list[str]:
        """Looks beside the importer and above it, where scripts and `-m` do, then in folders `added` to the path."""
        above = list(PurePosixPath(importer).parents)
        bases = above[statement.level - 1 : statement.level] if statement.level else [*above, PurePosixPath("src")]
        others = (posixpath.normpath(base / folder) for folder in added for base in above if not statement.level)
        bases += [PurePosixPath(folder) for folder in others if not folder.startswith(("/", ".."))]
        parts = statement.module.split(".") if statement.module else []
        attempts = [(base, parts) for base in bases if not parts or parts[0] in self._listing(base)]
        if not statement.level and parts[0] == self._root.name:
            attempts.append((PurePosixPath(), parts[1:]))
        for base, names in attempts:
            modules = [base.joinpath(*names[:count]) for count in range(1 if names else 0, len(names) + 1)]
            modules += [modules[-1] / name for name in statement.names]
            candidates = [file for module in modules for file in (f"{module}.py", (module / "__init__.py").as_posix())]
            if files := [file for file in candidates if file != importer and self.is_file(file)]:
                return files
        return []

    def top_package(self, path: str) -> PurePosixPath | None:
        """The outermost folder under the root that makes the file part of a package."""
        top = None
        for folder in PurePosixPath(path).parents[:-1]:
            if self.is_file(f"{folder}/__init__.py"):
                top = folder
            elif top:
                break
        return top


def added_to_path(text: str, tree: ast.Module) -> list[str]:
    """The folders that a file's calls on `sys.path` spell out, in one piece or in several."""
    found: list[str] = []
    for call in ast.walk(tree) if "sys.path." in text else ():
        if isinstance(call, ast.Call) and ast.unparse(call.func).startswith("sys.path."):
            constants = (node.value for node in ast.walk(call) if isinstance(node, ast.Constant))
            pieces = [piece.strip("/") for piece in constants if isinstance(piece, str) and "\0" not in piece]
            found += [*pieces, "/".join(pieces)]
    return found


def reachable(start: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(start)
    pending = sorted(found)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += sorted(new)
    return found
