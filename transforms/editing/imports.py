"""Gives generated code a name for each module that it needs, and adds the missing imports."""

import ast
from collections import Counter
from functools import cached_property

from tfmigrate.analysis.python.names import dotted, imported_names
from tfmigrate.analysis.tensorflow.names.spellings import canonical
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.editor import Editor

# The package that support modules are copied into. It is renamed on writing if a project has one of its own.
SUPPORT = "tf_support"
_USUAL_ALIASES = {"tensorflow": "tf", "numpy": "np"}
_IMPORTS = (ast.Import, ast.ImportFrom)


def _bound_name(node: ast.AST) -> str:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return node.id
    if isinstance(node, ast.arg):
        return node.arg
    return node.name if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) else ""


def _is_alias_of_v1(node: ast.AST) -> bool:
    if not isinstance(node, ast.Assign) or dotted(node.targets[0]) != "tf":
        return False
    return f".{dotted(node.value)}".endswith(".compat.v1")


def _imports_tensorflow(statement: ast.stmt) -> bool:
    parts = statement.body if isinstance(statement, ast.Try) else [statement]
    return any(isinstance(part, _IMPORTS) and "tensorflow" in ast.unparse(part) for part in parts)


class Imports:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._added: dict[str, str] = {}

    @cached_property
    def _statements(self) -> list[ast.Import | ast.ImportFrom]:
        return [node for node in self._editor.tree.body if isinstance(node, _IMPORTS)]

    @cached_property
    def _bound(self) -> Counter[str]:
        """How often the file gives each name a meaning other than by an import."""
        return Counter(filter(None, map(_bound_name, walk(self._editor.tree))))

    @cached_property
    def _has_tf(self) -> bool:
        """Whether `tf` is TensorFlow throughout the file. If it is `compat.v1`, the next pass makes it plain."""
        body = self._editor.tree.body
        tried = (statement for choice in body if isinstance(choice, ast.Try) for statement in choice.body)
        imports = [node for node in (*body, *tried) if isinstance(node, _IMPORTS)]
        roots = {local for node in imports for local, name in imported_names(node) if canonical(name) == "tensorflow"}
        aliases = list(filter(_is_alias_of_v1, walk(self._editor.tree))) if self._bound["tf"] else []
        return self._bound["tf"] == len(aliases) and ("tf" in roots or any(alias in body for alias in aliases))

    def name(self, target: str) -> str:
        """The local name of a module or member, such as "keras" or "tf_support.weight_store.store"."""
        if target in self._added:
            return self._added[target]
        if target == "tensorflow" and self._has_tf:
            return "tf"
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
        anchor = next(filter(_imports_tensorflow, body), None)
        index = body.index(anchor) if anchor else 0
        opens_with_code = not isinstance(body[0], _IMPORTS) and ast.get_docstring(self._editor.tree) is None
        if not anchor and opens_with_code:
            self._editor.insert_before(body[0], statement)
            return
        while index + 1 < len(body) and isinstance(body[index + 1], _IMPORTS):
            index += 1
        self._editor.insert_after(body[index], statement)
