"""Collects edits to one file and applies them in a single pass that skips untouched code."""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

import libcst as cst

from tfmigrate.core.walking import children
from tfmigrate.transforms.editing.blocks import (
    PRINTER,
    Line,
    Statement,
    as_footer,
    attach,
    comments_in,
    lines,
    remains,
    split_at_semicolons,
    with_comments_of,
    without_leading_blanks,
)
from tfmigrate.transforms.editing.expressions import Hole, in_place_of
from tfmigrate.transforms.editing.pairing import Twins

Edit = Callable[[Any], Any]
# Gets a statement with the edits inside it applied, and returns the lines that take its place.
StatementEdit = Callable[[Statement], Sequence[Line]]
Overrides = Mapping[ast.AST, str]

# Sets, since `isinstance` is slow for libcst's abstract classes.
_BLOCKS = {cst.Module, cst.IndentedBlock, cst.SimpleStatementSuite}
_HOLDS_NO_CODE = {
    *(cst.SimpleWhitespace, cst.ParenthesizedWhitespace, cst.EmptyLine, cst.TrailingWhitespace),
    *(cst.Name, cst.ImportAlias, cst.Comma, cst.Dot, cst.Colon, cst.AssignEqual),
    *(cst.LeftParen, cst.RightParen, cst.LeftSquareBracket, cst.RightSquareBracket),
}


# The graph pass may try several plans on the same files.
@lru_cache(maxsize=32)
def _parsed_module(text: str) -> cst.Module:
    return cst.parse_module(text)


@lru_cache(maxsize=32)
def _parents_in(tree: ast.AST) -> dict[ast.AST, ast.AST]:
    parents, nodes = {}, [tree]
    for node in nodes:  # grows as it is walked
        for child in children(node):
            parents[child] = node
            nodes.append(child)
    return parents


class Editor:
    """Edits are keyed by ast node and compose: an edit sees its node with the edits inside it applied."""

    def __init__(self, text: str, tree: ast.Module) -> None:
        self.text, self.tree = text, tree
        self._edits: dict[ast.AST, list[Edit]] = defaultdict(list)
        self._statement_edits: dict[ast.AST, list[StatementEdit]] = defaultdict(list)
        self._before: dict[ast.AST, list[Callable[[], Sequence[Line]]]] = defaultdict(list)
        self._after: dict[ast.AST, list[Callable[[], Sequence[Line]]]] = defaultdict(list)
        self._touched: set[ast.AST] = set()
        # Comments from inside a statement that now stand in other code.
        self.moved_comments: dict[ast.AST, list[str]] = defaultdict(list)
        self._overrides: Overrides = {}

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return _parents_in(self.tree)

    @cached_property
    def _twins(self) -> Twins:
        return Twins(self.tree, _parsed_module(self.text), self.parents)

    def edit(self, node: ast.AST, change: Edit) -> None:
        """Passes the node's libcst twin through `change`: a `cst.Call` for an `ast.Call`, and so on."""
        self._touch(node)
        self._edits[node].append(change)

    def replace(self, node: ast.expr, template: str, *holes: ast.expr | str) -> None:
        """Replaces an expression. With holes, the template is a format string; the node itself may be one."""

        def change(current: cst.BaseExpression) -> cst.BaseExpression:
            def fill(hole: ast.expr | str) -> Hole:
                if hole is node:
                    return Hole(PRINTER.code_for_node(current))
                return Hole(hole if isinstance(hole, str) else self.code(hole))

            return self.fitted(node, current, template.format(*map(fill, holes)) if holes else template)

        self.edit(node, change)

    def edit_statement(self, node: ast.stmt, change: StatementEdit) -> None:
        self._touch(node)
        self._statement_edits[node].append(change)

    def replace_statement(self, node: ast.stmt, new: str | Callable[[], Sequence[Line]]) -> None:
        """Puts other statements in its place, and keeps its comments."""
        self.edit_statement(node, lambda old: with_comments_of(old, lines(new) if isinstance(new, str) else new()))

    def remove(self, node: ast.stmt) -> None:
        """Deletes a statement and keeps its comments. A block that is left empty gets `pass`."""
        self.edit_statement(node, remains)

    def insert_before(self, node: ast.stmt, new: str | Callable[[], Sequence[Line]], first: bool = False) -> None:
        """Inserts above the statement and the comments that lead it."""
        self._touch(node)
        self._before[node].insert(
            0 if first else len(self._before[node]), (lambda: lines(new)) if isinstance(new, str) else new
        )

    def insert_after(self, node: ast.stmt, new: str | Callable[[], Sequence[Line]], first: bool = False) -> None:
        self._touch(node)
        self._after[node].insert(
            0 if first else len(self._after[node]), (lambda: lines(new)) if isinstance(new, str) else new
        )

    def code(self, node: ast.AST, overrides: Overrides | None = None) -> str:
        """An expression's text with the edits so far. `overrides` replaces parts of it for this call only."""
        return PRINTER.code_for_node(self.rendered(node, overrides))

    def rendered(self, node: ast.AST, overrides: Overrides | None = None) -> Any:
        """The libcst twin of a node, with the edits in it applied."""
        with self.overriding(overrides or {}):
            return self._twins.of(node).visit(_Applier(self))

    @contextmanager
    def overriding(self, overrides: Overrides) -> Iterator[None]:
        outer = self._overrides
        for target in overrides:
            if target in self.parents:
                self._touch(target)
        self._overrides = {**outer, **overrides}
        try:
            yield
        finally:
            self._overrides = outer

    def edit_count(self, node: ast.AST) -> int:
        return len(self._edits.get(node, ()))

    def code_before(self, node: ast.AST, count: int | None) -> str:
        """An expression's text with only the first `count` of its own edits."""
        edits = self._edits[node]
        self._edits[node] = edits[:count]
        try:
            return self.code(node)
        finally:
            self._edits[node] = edits

    def statement(self, node: ast.stmt, overrides: Overrides | None = None) -> Statement:
        """A copy of a statement to put elsewhere, with its comments."""
        twin, copy = self._twins.of(node), self.rendered(node, overrides)
        if isinstance(copy, cst.BaseCompoundStatement):
            return copy
        holder = self._twins.of(self.parents[node])
        line = next((line for line in _simple_lines(holder) if line.body[0] is twin), cst.SimpleStatementLine([]))
        alone = line.with_changes(body=[copy.with_changes(semicolon=cst.MaybeSentinel.DEFAULT)])
        return self._keeping_comments(twin, alone)

    def _keeping_comments(self, old: cst.CSTNode, new: cst.SimpleStatementLine) -> cst.SimpleStatementLine:
        """Comments from inside an expression that was replaced go above the statement."""
        parts = old.body if isinstance(old, cst.SimpleStatementLine) else [old]
        spans = [self._twins.original(part) for part in parts]
        if all(getattr(node, "lineno", 0) == getattr(node, "end_lineno", 0) for node in spans):
            return new
        had = Counter(text.value for part in parts for text in comments_in(part))
        had -= Counter(text.value for part in new.body for text in comments_in(part))
        had -= Counter(text for node in spans if node for text in self.moved_comments.get(node, ()))
        lost = [cst.EmptyLine(comment=cst.Comment(text)) for text in had.elements()]
        return new.with_changes(leading_lines=[*new.leading_lines, *lost])

    def result(self) -> str:
        if not self._touched:
            return self.text
        module = self._twins.of(self.tree)
        return _with_original_quirks(self.text, module, module.visit(_Applier(self)).code)

    def _touch(self, node: ast.AST | None) -> None:
        while node is not None and node not in self._touched:
            self._touched.add(node)
            if node is not self.tree:
                self._twins.of(node)
            node = self.parents.get(node)

    def fitted(self, node: ast.AST, current: Any, code: str) -> cst.BaseExpression:
        """Parses code so that it can stand where the node stood."""
        return in_place_of(node, self.parents.get(node), current, self._requoted(node, code))

    def _requoted(self, node: ast.AST | None, code: str) -> str:
        """Before Python 3.12, a field of an f-string may not use the string's own quotes."""
        while isinstance(node, ast.expr | ast.keyword) and ('"' in code) != ("'" in code):
            if isinstance(node, ast.JoinedStr) and (twin := self._twins.of(node)) is not None:
                outer = PRINTER.code_for_node(twin).rstrip(") \n")[-1]
                return code.replace(outer, "'" if outer == '"' else '"')
            node = self.parents.get(node)
        return code


def _simple_lines(holder: Any) -> Iterable[cst.SimpleStatementLine]:
    branches = (getattr(holder, name, None) for name in ("orelse", "finalbody"))
    suites = [holder] if isinstance(holder, cst.Module) else [holder.body, *(b.body for b in branches if b)]
    return (line for suite in suites for line in suite.body if isinstance(line, cst.SimpleStatementLine))


def _with_original_quirks(text: str, module: cst.Module, new: str) -> str:
    """Gives back the bytes that libcst's round trip drops, such as the space in `except E :`."""
    if "\f" not in text and " :" not in text:
        return new
    before, after = text.split("\n"), module.code.split("\n")
    if len(before) != len(after):
        return new
    untouched = {line for line, printed in zip(before, after, strict=True) if line == printed}
    quirks = {printed: line for line, printed in zip(before, after, strict=True) if printed not in untouched}
    return "\n".join(quirks.get(line, line) for line in new.split("\n"))


class _Applier(cst.CSTTransformer):
    def __init__(self, editor: Editor) -> None:
        self.editor, self._node = editor, editor._twins.original

    def on_visit(self, node: Any) -> bool:
        if type(node) is cst.SimpleStatementLine:
            return any(self._node(small) in self.editor._touched for small in node.body)
        original = self._node(node)
        if original is None or type(node) is cst.Param:  # ast keeps a default beside its parameter, not in it
            return type(node) not in _HOLDS_NO_CODE
        return original in self.editor._touched and original not in self.editor._overrides

    # libcst's own two look for a `visit_` method for every field of every node, which is slow.
    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        pass

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        pass

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        if type(original_node) in _BLOCKS:
            return self._block(original_node, updated_node)
        if type(original_node) is cst.SimpleStatementLine and self.on_visit(original_node):
            return self.editor._keeping_comments(original_node, updated_node)
        node = self._node(original_node)
        if node is None:
            return updated_node
        if node in self.editor._overrides:
            return self.editor.fitted(node, updated_node, self.editor._overrides[node])
        for change in self.editor._edits.get(node, ()):
            updated_node = change(updated_node)
        return updated_node

    def _has_statement_edit(self, twin: cst.CSTNode) -> bool:
        node, editor = self._node(twin), self.editor
        return node in editor._statement_edits or node in editor._before or node in editor._after

    def _block(self, original: Any, updated: Any) -> Any:
        if isinstance(original, cst.SimpleStatementSuite):
            if not any(map(self._has_statement_edit, original.body)):
                return updated
            line = cst.SimpleStatementLine(updated.body, trailing_whitespace=updated.trailing_whitespace)
            original, updated = cst.IndentedBlock([cst.SimpleStatementLine(original.body)]), cst.IndentedBlock([line])
        body: list[Line] = []
        changed = False
        for old, new in zip(original.body, updated.body, strict=True):
            parts = old.body if isinstance(old, cst.SimpleStatementLine) else [old]
            if not any(map(self._has_statement_edit, parts)):
                body.append(new)
                continue
            changed = True
            for part, statement in zip(parts, split_at_semicolons(new), strict=True):
                body += self._expanded(self._node(part), statement)
        if not changed:
            return updated
        statements, loose = attach(body)
        first: Any = original.body[0]
        if statements and isinstance(original, cst.IndentedBlock) and not first.leading_lines:
            statements[0] = without_leading_blanks(statements[0])
        footer = [*as_footer(loose), *updated.footer]
        return updated.with_changes(body=statements, footer=footer)

    def _expanded(self, node: Any, statement: Statement) -> list[Line]:
        current: list[Line] = [statement]
        for change in self.editor._statement_edits.get(node, ()):
            statements, loose = attach(current)
            current = [*statements[:-1], *change(statements[-1]), *loose] if statements else current
        before = [line for make in self.editor._before.get(node, ()) for line in make()]
        after = [line for make in self.editor._after.get(node, ()) for line in make()]
        return [*before, *current, *after]
