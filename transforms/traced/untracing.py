"""Spells traced code with Sessions again. The native back end reads that spelling, and nothing else ever sees it."""

import ast
import re
from collections.abc import Mapping, Sequence
from functools import partial

import libcst as cst

from tfmigrate.analysis.python.scopes import start_of
from tfmigrate.analysis.tensorflow.names.source import Reference, package_of
from tfmigrate.transforms.editing.blocks import Line, Statement
from tfmigrate.transforms.editing.editor import Editor
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.traced.index import Index
from tfmigrate.transforms.traced.names import IN_LOOPS, IN_TRACE

_V1 = "tf.compat.v1"
_DEFAULT = f"{_V1}.get_default_session()"
_OLD_NAMES = {new: old for old, new in reversed((IN_TRACE | IN_LOOPS).items())}
_HOLDS_WEIGHTS = re.compile(r"weights|variables|model_state|weight_set", re.IGNORECASE)


def untraced(index: Index, texts: Mapping[str, str]) -> dict[str, str]:
    """Raises `Blocked` where a step is used as only a step can be."""
    work = _Untracing(index, {path: Editor(texts[path], source.tree) for path, source in index.files.items()})
    work.rewrite()
    return {path: editor.result() for path, editor in work.editors.items()}


def member_of_trace(use: Reference | None) -> str:
    found = use and re.search(rf"\b{SUPPORT}\.trace(?:_loops)?\.(.*)", use.spelled)
    return found[1] if found else ""


class _Untracing:
    def __init__(self, index: Index, editors: dict[str, Editor]) -> None:
        self.index, self.editors = index, editors
        self.makers = [call for call in index.nodes(ast.Call) if self._is_maker(call)]

    def _member(self, node: ast.AST) -> str:
        return member_of_trace(self.index.source(node).references.get(node))

    def _is_maker(self, call: ast.Call) -> bool:
        return label(call) == "function" and len(call.args) == 2 and self._owner(call) is not None

    def _owner(self, call: ast.Call) -> ast.expr | str | None:
        """The Session that a call of `function`, `evaluate` or `initialize` means."""
        if self._member(call.func):
            return _DEFAULT
        receiver = getattr(call.func, "value", None)
        return receiver if _HOLDS_WEIGHTS.search(label(receiver)) and not self.index.targets(call.func) else None

    def _editor(self, node: ast.AST) -> Editor:
        return self.editors[self.index.path(node)]

    def rewrite(self) -> None:
        index = self.index
        for maker in self.makers:
            self._inline(maker)
        for call in index.nodes(ast.Call):
            owner, editor = self._owner(call), self._editor(call)
            if owner and label(call) == "evaluate" and len(call.args) == 1:
                editor.replace(call, "{0}.run({1})", owner, call.args[0])
            elif owner and label(call) == "initialize":
                editor.replace(call, f"{{0}}.run({_V1}.global_variables_initializer())", owner)
            elif label(call) in ("save", "restore") and not index.callees(call) and not index.library(call.func):
                self._give_session(call)
        for source in index.files.values():
            for use in source.references.values():
                if member := member_of_trace(use):
                    self._respell(use, member)
            self._import(source.tree, [b.statement for b in source.bindings if b.statement])

    def _inline(self, maker: ast.Call) -> None:
        """Puts a run wherever the step is called."""
        index, statement = self.index, self.index.source(maker).statement_of(maker)
        holder = index.parent(statement)
        uses: Sequence[ast.expr] = [maker]
        if isinstance(statement, ast.Return) and statement.value is maker and isinstance(holder, ast.FunctionDef):
            uses = self._members(holder.name, holder)
            self._editor(maker).remove(holder)
        elif isinstance(statement, ast.Assign) and statement.value is maker:
            uses = self._uses(statement.targets[0])
            self._editor(maker).remove(statement)
        for use in uses:
            called = parent if getattr(parent := index.parent(use), "attr", "") == "numpy" else use
            call = index.parent(called)
            gives_arrays = called is not use or isinstance(index.parent(call), ast.Expr)
            if not isinstance(call, ast.Call) or call.func is not called or call.keywords or not gives_arrays:
                raise index.blocked(use, "this step is used other than for arrays")
            if index.path(use) != index.path(maker):
                raise index.blocked(use, "this step is made in another file")
            self._editor(call).edit(call, partial(self._run, maker, call))

    def _uses(self, target: ast.expr) -> Sequence[ast.expr]:
        if isinstance(target, ast.Attribute):
            return self._members(target.attr, self.index.function_of(target))
        source, name = self.index.source(target), label(target)
        if source.stores(name, target) != [target]:
            raise self.index.blocked(target, "this step is made in more than one way")
        same = (node for node in source.nodes(ast.Name) if node.id == name and node is not target)
        return sorted((node for node in same if source.stores(name, node) == [target]), key=start_of)

    def _members(self, name: str, method: ast.AST) -> list[ast.Attribute]:
        kind = self.index.class_of(method)
        loads = [node for node in self.index.attributes.get(name, ()) if isinstance(node.ctx, ast.Load)]
        for node in loads:
            if not kind or not self.index.owner_of(node.value):
                raise self.index.blocked(node, "this step is used from outside its object")
        return [node for node in loads if kind and self.index.owner_of(node.value) in self.index.family(kind)]

    def _run(self, maker: ast.Call, call: ast.Call, old: cst.BaseExpression) -> cst.BaseExpression:
        editor, owner = self._editor(call), self._owner(maker)
        inputs, outputs = maker.args
        values = [editor.code(value) for value in call.args]
        if isinstance(inputs, ast.List) and values:
            pairs = zip(map(editor.code, inputs.elts), values, strict=True)
            values = [f"{{{', '.join(f'{key}: {value}' for key, value in pairs)}}}"]
        session = editor.code(owner) if isinstance(owner, ast.expr) else owner
        return editor.fitted(call, old, f"{session}.run({', '.join([editor.code(outputs), *values])})")

    def _give_session(self, call: ast.Call) -> None:
        receiver = getattr(call.func, "value", call.func)
        makers = [
            self._member(value.func)
            for value in self.index.values(receiver) or [receiver]
            if isinstance(value, ast.Call)
        ]
        is_saver = "saver" in label(receiver).lower() or not {"Saver", "import_meta_graph"}.isdisjoint(makers)
        if is_saver and not (call.args and _HOLDS_WEIGHTS.search(label(call.args[0]))):
            first = cst.Arg(cst.parse_expression(_DEFAULT))
            self._editor(call).edit(call, lambda old: old.with_changes(args=[first, *old.args]))

    def _respell(self, use: Reference, member: str) -> None:
        editor, call, parent = self._editor(use.node), use.call, self.index.parent(use.call or use.node)
        if member == "recorded" and isinstance(parent, ast.FunctionDef):
            editor.edit(parent, partial(_without_decorator, parent.decorator_list.index(use.node)))
        elif member == "recording" and isinstance(block := self.index.parent(parent), ast.With):
            editor.edit_statement(block, _unwrapped)
        elif member in ("runner", "weights") and call:
            editor.replace(call, "{0}", call.args[0] if call.args else _DEFAULT)
        elif member == "Weights" and not isinstance(parent, ast.withitem):
            editor.replace(use.node, f"{_V1}.InteractiveSession")
        elif member in _OLD_NAMES:
            editor.replace(use.node, f"{_V1}.{_OLD_NAMES[member]}")
        elif member not in ("function", "evaluate", "initialize"):
            raise self.index.blocked(use.node, f"`{ast.unparse(use.node)}` has no other form")

    def _import(self, tree: ast.Module, statements: list[ast.stmt]) -> None:
        source = self.index.source(tree)
        for statement in dict.fromkeys(statements):
            names = [alias.name for alias in getattr(statement, "names", ())]
            if f".{getattr(statement, 'module', '')}".endswith(f".{SUPPORT}") and "trace" in names:
                others = ", ".join(name for name in names if name not in ("trace", "trace_loops"))
                has_tf = any(b.local == "tf" and package_of(b.target) == "tensorflow" for b in source.bindings)
                new = [f"from {vars(statement)['module']} import {others}"] * bool(others)
                new = ["import tensorflow as tf"] * (not has_tf) + [*new, f"{_V1}.disable_v2_behavior()"]
                self._editor(tree).replace_statement(statement, "\n".join(new))


def _without_decorator(place: int, old: cst.FunctionDef) -> cst.FunctionDef:
    return old.with_changes(decorators=[each for index, each in enumerate(old.decorators) if index != place])


def _unwrapped(old: Statement) -> list[Line]:
    assert isinstance(old, cst.With) and isinstance(old.body, cst.IndentedBlock)
    return [*old.leading_lines, *old.body.body, *old.body.footer]  # type: ignore[list-item]
