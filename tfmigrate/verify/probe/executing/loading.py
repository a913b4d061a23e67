"""Runs the user's modules, with a chance to change their syntax trees on the way. Their files stay as they are."""

from __future__ import annotations

import ast
import importlib.machinery
import importlib.util
import os
import re
import runpy
import sys
import types
from typing import Any, Callable, Sequence

from ..records.places import Places
from ..steadying.surroundings import SteadySet

Change = Callable[[ast.Module, str], ast.Module]


def install(places: Places, changes: Sequence[Change], on_import: Callable[[types.ModuleType], None]) -> None:
    """`on_import` is shown each library module once it has run."""
    loader: Any = importlib.machinery.SourceFileLoader
    execute = loader.exec_module

    def exec_module(self: Any, module: types.ModuleType) -> None:
        if places.path_of(self.path) is None:
            execute(self, module)
            on_import(module)
            return
        tree = ast.parse(self.get_data(self.path), self.path)
        for change in changes:
            tree = change(tree, self.path)
        vars(module).setdefault("set", SteadySet)
        exec(compile(tree, self.path, "exec", dont_inherit=True), vars(module))

    loader.exec_module = exec_module


def run(script: str, arguments: list[str], name: str, package: str | None = None) -> dict[str, Any]:
    """Executes a file as the module `name`, and returns its globals."""
    path = os.path.abspath(script)
    sys.argv = [script, *arguments]
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__, module.__package__ = path, package
    importlib.machinery.SourceFileLoader(name, path).exec_module(module)
    return vars(module)


def run_module(places: Places, name: str, arguments: list[str]) -> None:
    """What `python -m` does."""
    spec = importlib.util.find_spec(name)
    if spec and spec.submodule_search_locations is not None:
        spec = importlib.util.find_spec(name + ".__main__")
    if spec is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    if spec.origin and places.path_of(spec.origin):
        run(spec.origin, arguments, "__main__", spec.parent)
    else:
        sys.argv = [name, *arguments]
        runpy.run_module(name, run_name="__main__", alter_sys=True)


class Relocation:
    """Where protection can only refuse a write, points the program's absolute paths into a private view of them."""

    def __init__(self, folders: Sequence[str], layer: str) -> None:
        self._start = re.compile(r"(?<![\w./~}-])(?=(%s)(/|$))" % "|".join(map(re.escape, folders)))  # noqa: UP031
        self._layer = layer

    def moved(self, text: str) -> str:
        return self._start.sub(lambda _: self._layer, text)

    def change(self, tree: ast.Module, filename: str) -> ast.Module:
        for node in ast.walk(tree):
            # Python 3.7 has a node of its own for text.
            field = "s" if type(node).__name__ == "Str" else "value"
            if isinstance(getattr(node, field, None), str):
                setattr(node, field, self.moved(getattr(node, field)))
        return tree
