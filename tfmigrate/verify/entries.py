"""Finds what to run when no command is given: the entry points, and the models that none of them builds."""

import ast
import posixpath
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tfmigrate.pipeline.files.sources import SUFFIXES, Source, Sources
from tfmigrate.project import settings
from tfmigrate.project.modules import reachable
from tfmigrate.project.tree import Tree
from tfmigrate.verify.launch import Launch, from_build
from tfmigrate.verify.result import VerifyError
from tfmigrate.verify.suggestions import Suggestions

_SESSION_NAMES = ("self", "sess", "session")


@dataclass(frozen=True)
class Model:
    """A class or function that makes placeholders."""

    path: str
    name: str
    lines: range
    required: list[str]

    def launch(self) -> Launch:
        return from_build(f"{self.path}:{self.name}()")


class Entries:
    def __init__(self, root: Path) -> None:
        tree = Tree(root, settings.Settings(root))
        self._sources = Sources(tree, [path for path in tree.walk() if path.endswith(SUFFIXES)])
        self._modules = {path: source.tree for path, source in self._sources.loaded.items()}
        self.suggestions = Suggestions(root, self._modules)

    def loaded_by(self, path: str) -> set[str]:
        return reachable([path], self._sources.needs) if path in self._modules else {path}

    def scripts(self) -> list[str]:
        imported = {file for path in self._modules for file in self._sources.needs(path)}
        return [
            path
            for path, module in self._modules.items()
            if (_has_main_guard(module) or (path not in imported and _does_work(module)))
            and posixpath.basename(path) != "setup.py"
            and any(_imports_tensorflow(self._sources.loaded[file]) for file in self.loaded_by(path))
        ]

    def models(self) -> Iterator[Model]:
        for path, module in self._modules.items():
            for node in module.body:
                if isinstance(node, ast.ClassDef | ast.FunctionDef) and _makes_placeholders(node):
                    yield Model(path, node.name, range(node.lineno, (node.end_lineno or 0) + 1), _required(node))


def _has_main_guard(module: ast.Module) -> bool:
    return any(isinstance(node, ast.If) and "__main__" in ast.unparse(node.test) for node in module.body)


def _does_work(module: ast.Module) -> bool:
    return any(
        isinstance(node, ast.For | ast.While | ast.With)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call))
        or (isinstance(node, ast.Assign) and "Session" in ast.unparse(node.value))
        for node in module.body
    )


def _imports_tensorflow(source: Source) -> bool:
    return any(found.module.partition(".")[0] == "tensorflow" for found in source.imports)


def _makes_placeholders(definition: ast.AST) -> bool:
    return any(isinstance(node, ast.Attribute) and node.attr == "placeholder" for node in ast.walk(definition))


def _required(definition: ast.ClassDef | ast.FunctionDef) -> list[str]:
    functions = definition.body if isinstance(definition, ast.ClassDef) else [definition]
    for function in functions:
        if isinstance(function, ast.FunctionDef) and (function is definition or function.name == "__init__"):
            names = [argument.arg for argument in (*function.args.posonlyargs, *function.args.args)]
            return [name for name in names[: len(names) - len(function.args.defaults)] if name not in _SESSION_NAMES]
    return []


def exclusion(root: Path) -> Callable[[str], bool]:
    """Whether the project's settings leave a file out."""
    return Tree(root, settings.load(root)).excludes


@dataclass(frozen=True)
class Configured:
    """`[tool.tfmigrate.verify]`."""

    run: Sequence[str] = ()
    cwd: str = "."
    build: Sequence[str] = ()


def configured(root: Path) -> Configured:
    loaded = settings.load(root)
    table = {} if loaded.verify is None else loaded.verify

    def is_valid(key: str, value: object) -> bool:
        is_list = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return isinstance(value, str) if key == "cwd" else key in ("run", "build") and is_list

    if not isinstance(table, dict) or not all(is_valid(*item) for item in table.items()):
        takes = "`run` and `build`, which are lists of strings, and `cwd`, a string"
        raise VerifyError(f"{loaded.base / 'pyproject.toml'}: tool.tfmigrate.verify takes {takes}")
    return Configured(**table)
