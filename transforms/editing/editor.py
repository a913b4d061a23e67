"""Applies a file's edits with libcst, in a single pass that skips untouched code."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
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
    split_at_semicolons,
    without_leading_blanks,
)
from tfmigrate.transforms.editing.edits import Edit, Edits, NodeEdits, Replacement, made
from tfmigrate.transforms.editing.expressions import Hole, in_place_of
from tfmigrate.transforms.editing.pairing import Twins

Overrides = Mapping[ast.AST, str]

_SPACE_BEFORE_A_BLOCK = re.compile(r"(?m) :[ \t]*(?:#|$)|except\b.* :")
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


class Editor(Edits):
    """Edits together with the text that they are for, so that a rule can read code with the edits so far."""

    def __init__(self, text: str, tree: ast.Module) -> None:
        super().__init__()
        self.text, self.tree = text, tree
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

    def _at(self, node: ast.AST) -> NodeEdits:
        self._touch(node)
        return self.by_node[node]

    def take(self, edits: Mapping[ast.AST, NodeEdits]) -> None:
        """Adopts edits that were recorded without an editor."""
        self.by_node.update(edits)
        for node in edits:
            self._touch(node)

    def _changed(self, node: ast.AST, current: Any, change: Edit | Replacement) -> Any:
        if not isinstance(change, Replacement):
            return change(current)

        def fill(hole: ast.expr | str) -> Hole:
            if hole is node:
                return Hole(PRINTER.code_for_node(current))
            return Hole(hole if isinstance(hole, str) else self.code(hole))

        code = change.template.format(*map(fill, change.holes)) if change.holes else change.template
        return self.fitted(node, current, code)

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
        return len(self.by_node[node].changes) if node in self.by_node else 0

    def code_before(self, node: ast.AST, count: int | None) -> str:
        """An expression's text with only the first `count` of its own edits."""
        edits = self.by_node[node]
        changes, edits.changes = edits.changes, edits.changes[:count]
        try:
            return self.code(node)
        finally:
            edits.changes = changes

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
    if "\f" not in text and not _SPACE_BEFORE_A_BLOCK.search(text):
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
        for change in self.editor.by_node[node].changes if node in self.editor.by_node else ():
            updated_node = self.editor._changed(node, updated_node, change)
        return updated_node

    def _has_statement_edit(self, twin: cst.CSTNode) -> bool:
        node = self._node(twin)
        return node in self.editor.by_node and self.editor.by_node[node].affects_block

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
        edits = self.editor.by_node[node]
        current: list[Line] = [statement]
        for change in edits.statement_changes:
            statements, loose = attach(current)
            current = [*statements[:-1], *change(statements[-1]), *loose] if statements else current
        return [*made(edits.before), *current, *made(edits.after)]
