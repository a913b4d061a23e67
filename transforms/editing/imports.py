"""Gives generated code a name for each module that it needs, and adds the missing imports."""

import ast
from functools import cached_property

from tfmigrate.analysis.tensorflow.names.source import Source, source_of
from tfmigrate.analysis.tensorflow.names.spellings import canonical
from tfmigrate.transforms.editing.editor import Editor

# The package that support modules are copied into. It is renamed on writing if a project has one of its own.
SUPPORT = "tf_support"
_USUAL_ALIASES = {"tensorflow": "tf", "numpy": "np"}
_IMPORTS = (ast.Import, ast.ImportFrom)


def _imports_tensorflow(statement: ast.stmt) -> bool:
    parts = statement.body if isinstance(statement, ast.Try) else [statement]
    return any(isinstance(part, _IMPORTS) and "tensorflow" in ast.unparse(part) for part in parts)


class Imports:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._added: dict[str, str] = {}

    @cached_property
    def _source(self) -> Source:
        return source_of(self._editor.tree)

    @cached_property
    def _top_level(self) -> dict[str, str]:
        """What each name stands for that an import in the module's own body binds."""
        body = set(self._editor.tree.body)
        return {b.local: b.target for b in self._source.bindings if b.alias and b.statement in body}

    def _assignments(self, name: str) -> list[ast.AST]:
        """Where the file gives the name a meaning other than by an import."""
        return [binder for binder in self._source.binders(name) if not isinstance(binder, ast.alias)]

    @cached_property
    def _has_tf(self) -> bool:
        """Whether `tf` is TensorFlow throughout the file. If it is `compat.v1`, the next pass makes it plain."""
        body = self._editor.tree.body
        top = {*body, *(statement for choice in body if isinstance(choice, ast.Try) for statement in choice.body)}
        roots = [b for b in self._source.bindings if b.local == "tf" and canonical(b.target) == "tensorflow"]
        is_alone = all(self._source.binding_at(store) in roots for store in self._assignments("tf"))
        return is_alone and any(root.statement in top for root in roots)

    def name(self, target: str) -> str:
        """The local name of a module or member, such as "keras" or "tf_support.weight_store.store"."""
        if target in self._added:
            return self._added[target]
        if target == "tensorflow" and self._has_tf:
            return "tf"
        for local, name in self._top_level.items():
            if name == target and not self._assignments(local):
                return local
        package, _, member = target.rpartition(".")
        local = _USUAL_ALIASES.get(target, member)
        while self._assignments(local) or local in self._top_level or local in self._added.values():
            local = f"tf_{local}"
        self._added[target] = local
        alias = "" if local == member else f" as {local}"
        statement = f"from {package} import {member}{alias}" if package else f"import {member}{alias}"
        if target == "keras" and (anchor := self._plain_tensorflow_import()):
            self._editor.insert_after(anchor, statement)
        else:
            self._insert(statement)
        return local

    def _plain_tensorflow_import(self) -> ast.stmt | None:
        """Unless a later `import *` could bind a name again."""
        imports = [statement for statement in self._editor.tree.body if isinstance(statement, _IMPORTS)]
        plain = (s for s in imports if isinstance(s, ast.Import) and _imports_tensorflow(s))
        anchor = next(plain, None)
        later = imports[imports.index(anchor) :] if anchor else []
        return None if any(statement.names[0].name == "*" for statement in later) else anchor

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
