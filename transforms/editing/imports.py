"""Gives generated code a name for each module that it needs, and adds the missing imports."""

import ast
from functools import cached_property

from tfmigrate.analysis.names import imported_names
from tfmigrate.analysis.walking import walk
from tfmigrate.transforms.editing.editor import Editor

# The package that support modules are copied into. It is renamed on writing if a project has one of its own.
SUPPORT = "tf_support"
_USUAL_ALIASES = {"tensorflow": "tf", "numpy": "np"}


class Imports:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._added: dict[str, str] = {}

    @cached_property
    def _statements(self) -> list[ast.Import | ast.ImportFrom]:
        return [node for node in self._editor.tree.body if isinstance(node, ast.Import | ast.ImportFrom)]

    @cached_property
    def _bound(self) -> set[str]:
        """Names that the file gives a meaning other than by a top-level import."""
        names: set[str] = set()
        for node in walk(self._editor.tree):
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                names.add(node.id)
            elif isinstance(node, ast.arg):
                names.add(node.arg)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                names.add(node.name)
        return names

    def name(self, target: str) -> str:
        """The local name of a module or member, such as "keras" or "tf_support.weight_store.store"."""
        if target in self._added:
            return self._added[target]
        existing = {local: name for node in self._statements for local, name in imported_names(node)}
        for local, name in existing.items():
            if name == target and local not in self._bound:
                return local
        package, _, member = target.rpartition(".")
        local = _USUAL_ALIASES.get(target, member)
        while local in self._bound or local in existing or local in self._added.values():
            local = f"tf_{local}"
        self._added[target] = local
        alias = "" if local == member else f" as {local}"
        self._insert(f"from {package} import {member}{alias}" if package else f"import {member}{alias}")
        return local

    def support(self, member: str) -> str:
        """Code for a support module's member, given as "module.member"."""
        module, _, name = member.partition(".")
        return f"{self.name(f'{SUPPORT}.{module}')}.{name}"

    def has_added(self, target: str) -> bool:
        return target in self._added

    def for_effect(self, statement: str) -> None:
        if statement not in self._added:
            self._added[statement] = ""
            self._insert(statement)

    def after_tensorflow(self, code: str) -> None:
        """Inserts statements that must run before TensorFlow does anything."""
        self._insert("\n" + code)

    def _insert(self, statement: str) -> None:
        # After TensorFlow's own import, so that environment variables set above it still take effect.
        body = self._editor.tree.body
        anchor = next((n for n in self._statements if "tensorflow" in ast.unparse(n)), body[0])
        index = body.index(anchor)
        if not isinstance(anchor, ast.Import | ast.ImportFrom) and ast.get_docstring(self._editor.tree) is None:
            self._editor.insert_before(anchor, statement)
            return
        while index + 1 < len(body) and isinstance(body[index + 1], ast.Import | ast.ImportFrom):
            index += 1
        self._editor.insert_after(body[index], statement)
