"""What the rules have decided about one file. Nothing is parsed by libcst until there is an edit to apply."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import libcst as cst

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow.names.source import Reference, Source
from tfmigrate.core.findings import Finding, Status
from tfmigrate.transforms.editing.alignment import aligned_brackets, shifted
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.editing.blocks import BLANK, Line, Statement, lines
from tfmigrate.transforms.editing.edits import Edit, Edits, NewLines, NodeEdits, Replacement, StatementEdit
from tfmigrate.transforms.editing.excerpts import edited
from tfmigrate.transforms.editing.importer import Importer

_PLAIN_NAME = re.compile(r'[A-Za-z_"][\w.()"]*')


@dataclass(frozen=True)
class Rewritten:
    text: str
    findings: list[Finding]


class EditPlan:
    def __init__(
        self,
        path: str,
        source: Source,
        assume_tf1: bool,
        imported: bool,
        borrowed: Collection[str] | None = None,
        had_graph: bool = False,
    ) -> None:
        self.path, self.source = path, source
        # Whether names that TF1 and TF2 share have their TF1 meaning.
        self.assume_tf1 = assume_tf1
        # Whether the program is one for the graph pass.
        self.had_graph = had_graph
        # Whether another file may import this one.
        self.imported = imported
        self._borrowed = borrowed
        self.importer = Importer(source)
        self.findings: list[Finding] = []
        self.replaced: set[Reference] = set()
        # References that need no further rule, though they may have stayed as they were.
        self.settled: set[Reference] = set()
        self.removed: list[ast.stmt] = []
        # Statements to put below the imports, each with an import that must come first.
        self.definitions: dict[str, ast.stmt] = {}
        self.comments: dict[ast.stmt, list[str]] = defaultdict(list)
        self.edits = Edits()
        self._arguments: list[Arguments] = []

    def lends(self, local: str) -> bool:
        """Whether another file may take this name from this one."""
        return self.imported and (self._borrowed is None or local in self._borrowed or "*" in self._borrowed)

    def report(self, node: ast.AST, code: str, cause: str, advice: str, status: Status = Status.NATIVE) -> None:
        self.findings.append(Finding(self.path, getattr(node, "lineno", 1), code, cause, advice, status))

    def spell(self, target: str, near: Reference | ast.AST) -> str:
        """Code for a name given in full, such as "tensorflow.math.log". Imports what it needs."""
        if isinstance(near, Reference):
            return self.importer.spell(target, near.node, near)
        return self.importer.spell(target, near)

    def respell(self, reference: Reference, target: str) -> None:
        if target != reference.spelled or reference.binding in self.importer.stale:
            self.substitute(reference, self.spell(target, reference))

    def substitute(self, reference: Reference, code: str) -> None:
        self.replaced.add(reference)
        old = dotted(reference.node) or ""
        if code != old:
            self.edits.edit(reference.node, Replacement(code, is_name=bool(_PLAIN_NAME.fullmatch(code))))
        statement = self.source.statement_of(reference.node)
        if len(code) != len(old) and statement.end_lineno != statement.lineno:
            for bracket in aligned_brackets(statement, reference.node):
                self.edit(bracket, partial(shifted, len(code) - len(old)))

    def replace_call(self, reference: Reference, template: str, *holes: ast.expr | str) -> None:
        assert reference.call
        self.replaced.add(reference)
        self.replace(reference.call, template, *holes)

    def replace(self, node: ast.expr, template: str, *holes: ast.expr | str) -> None:
        """The holes must be parts of the same expression as the node."""
        self.edits.replace(node, template, *holes)

    def edit(self, node: ast.AST, change: Edit) -> None:
        self.edits.edit(node, change)

    def rename_attribute(self, node: ast.Attribute, name: str) -> None:
        self.edit(node, lambda old: old.with_changes(attr=cst.Name(name)))

    def method_to_function(self, call: ast.Call, function: str) -> None:
        """`x.f(y)` becomes `function(x, y)`."""
        callee = cst.parse_expression(function)
        self.edit(call, lambda old: old.with_changes(func=callee, args=[cst.Arg(old.func.value), *old.args]))

    def as_list(self, generator: ast.GeneratorExp) -> None:
        self.edit(generator, lambda old: cst.ListComp(old.elt, old.for_in))

    def arguments(self, call: ast.Call, parameters: Iterable[str] = ()) -> Arguments:
        """The call's arguments. Changes to them are applied before any later edit to the whole call."""
        arguments = Arguments(call, parameters)
        self.edit(call, arguments.apply)
        self._arguments.append(arguments)
        return arguments

    def edit_statement(self, node: ast.stmt, change: StatementEdit, first: bool = False) -> None:
        self.edits.edit_statement(node, change, first)

    def insert_after(self, node: ast.stmt, new: NewLines) -> None:
        self.edits.insert_after(node, new)

    def insert_before(self, node: ast.stmt, text: str, spaced: bool = False) -> None:
        """The space above the statement now stands above the new lines. Its comments stay with it."""

        def change(old: Statement) -> Sequence[Line]:
            leading = list(old.leading_lines)
            split = max((index + 1 for index, line in enumerate(leading) if not line.comment), default=0)
            gap = [BLANK] if spaced else []
            return [*leading[:split], *lines(text), old.with_changes(leading_lines=[*gap, *leading[split:]])]

        self.edit_statement(node, change, first=True)

    def define(self, code: str, after: ast.stmt) -> None:
        self.definitions.setdefault(code, after)

    @property
    def has_edits(self) -> bool:
        return bool(self._needed_edits())

    def _needed_edits(self) -> dict[ast.AST, NodeEdits]:
        """Without the arguments that were only read."""
        idle: set[object] = {arguments.apply for arguments in self._arguments if not arguments.changed}
        needed = {}
        for node, edits in self.edits.by_node.items():
            changes = [change for change in edits.changes if change not in idle]
            if changes or edits.affects_block:
                needed[node] = replace(edits, changes=changes)
        return needed

    def remove_call(self, reference: Reference) -> bool:
        """Deletes a call that is a statement of its own. Returns False for any other use."""
        statement = self.source.parents[reference.call] if reference.call else None
        if not isinstance(statement, ast.Expr):
            return False
        self.replaced |= {self.source.references[n] for n in ast.walk(statement) if n in self.source.references}
        self.removed.append(statement)
        self.edits.remove(statement)
        return True

    def is_elif(self, node: ast.stmt) -> bool:
        parent = self.source.parents[node]
        return isinstance(parent, ast.If) and parent.orelse == [node] and parent.col_offset == node.col_offset

    def apply(self, text: str) -> Rewritten:
        new = edited(text, self.source.tree, self.source.parents, self._needed_edits(), self.comments)
        return Rewritten(new, self.sorted_findings())

    def sorted_findings(self) -> list[Finding]:
        return sorted(set(self.findings))
