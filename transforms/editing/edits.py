"""The edits to one file, as data. Recording one parses nothing; `editor` applies them."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tfmigrate.transforms.editing.blocks import Line, Statement, lines, remains, with_comments_of

# Gets a node's libcst twin, such as a `cst.Call` for an `ast.Call`, and returns what takes its place.
Edit = Callable[[Any], Any]
# Gets a statement with the edits inside it applied, and returns the lines that take its place.
StatementEdit = Callable[[Statement], Sequence[Line]]
# Source text, or a function that makes the lines when the edits are applied.
NewLines = str | Callable[[], Sequence[Line]]


class Replacement(NamedTuple):
    template: str
    holes: tuple[ast.expr | str, ...] = ()
    # The template is a name, which needs no brackets anywhere.
    is_name: bool = False


@dataclass
class NodeEdits:
    changes: list[Edit | Replacement]
    statement_changes: list[StatementEdit]
    before: list[NewLines]
    after: list[NewLines]

    @property
    def affects_block(self) -> bool:
        return bool(self.statement_changes or self.before or self.after)


class Edits:
    """Edits are keyed by ast node and compose: an edit sees its node with the edits inside it applied."""

    def __init__(self) -> None:
        self.by_node: dict[ast.AST, NodeEdits] = defaultdict(lambda: NodeEdits([], [], [], []))

    def _at(self, node: ast.AST) -> NodeEdits:
        return self.by_node[node]

    def edit(self, node: ast.AST, change: Edit | Replacement) -> None:
        self._at(node).changes.append(change)

    def replace(self, node: ast.expr, template: str, *holes: ast.expr | str) -> None:
        """Replaces an expression. With holes, the template is a format string; the node itself may be one."""
        self.edit(node, Replacement(template, holes))

    def edit_statement(self, node: ast.stmt, change: StatementEdit, first: bool = False) -> None:
        _add(self._at(node).statement_changes, change, first)

    def replace_statement(self, node: ast.stmt, new: NewLines) -> None:
        """Puts other statements in its place, and keeps its comments."""
        self.edit_statement(node, lambda old: with_comments_of(old, made([new])))

    def remove(self, node: ast.stmt) -> None:
        """Deletes a statement and keeps its comments. A block that is left empty gets `pass`."""
        self.edit_statement(node, remains)

    def insert_before(self, node: ast.stmt, new: NewLines, first: bool = False) -> None:
        """Inserts above the statement and the comments that lead it."""
        _add(self._at(node).before, new, first)

    def insert_after(self, node: ast.stmt, new: NewLines, first: bool = False) -> None:
        _add(self._at(node).after, new, first)


def made(new: Iterable[NewLines]) -> list[Line]:
    return [line for part in new for line in (lines(part) if isinstance(part, str) else part())]


def _add(items: list[Any], item: Any, first: bool) -> None:
    items.insert(0 if first else len(items), item)
