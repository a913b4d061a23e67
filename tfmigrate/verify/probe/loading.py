"""Runs the user's modules, with a chance to change their syntax trees on the way. Their files stay as they are."""

from __future__ import annotations

import ast
import importlib.machinery
import os
import sys
import types
from typing import Any, Callable

from .places import Places
from .surroundings import SteadySet


def install(places: Places, change: Callable[[ast.Module, str], ast.Module] | None) -> None:
    loader: Any = importlib.machinery.SourceFileLoader
    execute = loader.exec_module

    def exec_module(self: Any, module: types.ModuleType) -> None:
        if places.path_of(self.path) is None:
            execute(self, module)
            return
        tree = ast.parse(self.get_data(self.path), self.path)
        vars(module).setdefault("set", SteadySet)
        exec(compile(change(tree, self.path) if change else tree, self.path, "exec", dont_inherit=True), vars(module))

    loader.exec_module = exec_module


def run(script: str, arguments: list[str], name: str) -> dict[str, Any]:
    """Executes a file as the module `name`, and returns its globals."""
    path = os.path.abspath(script)
    sys.argv = [script, *arguments]
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    importlib.machinery.SourceFileLoader(name, path).exec_module(module)
    return vars(module)
