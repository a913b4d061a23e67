"""Host code may ask whether a part of the graph exists. `True` then stands where the tensor or op stood."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import NONE, Cell, Read, Value, Visit, nodes_in, options
from tfmigrate.analysis.tensorflow.program_index import VANISHING
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.binding.bindings import Bindings


class Presence:
    def __init__(self, bindings: Bindings, lost: list[Read]) -> None:
        """`lost` holds the host's reads of graph values."""
        self.bindings, self.units, self.facts, self.files = bindings, bindings.units, bindings.facts, bindings.files
        self.reads: set[ast.AST] = set()
        self.cells: set[Cell] = set()
        self._marked: set[ast.AST] = set()
        self._lost = lost
        for read in lost:
            if _is_test(self.files[read.visit.frame.path], read.expr) and not self._guards_only_steps(read.visit):
                self._keep(read)

    def _guards_only_steps(self, visit: Visit) -> bool:
        within = (inner for context in self.facts.visits_of[visit.statement] for inner in context.subtree[1:])
        inner = [one for one in within if not isinstance(one.statement, ast.If | ast.With)]
        return isinstance(visit.statement, ast.If) and all(map(self._leaves, inner))

    def _leaves(self, visit: Visit) -> bool:
        """It moves to a step, or only opens a Session or initializes."""
        kinds = [node.kind for value in visit.values.values() for node in nodes_in(value)]
        return self.units.is_moved(visit) or (bool(kinds) and set(kinds) <= set(VANISHING) and not visit.callees)

    def _keep(self, read: Read) -> None:
        self.reads.add(read.expr)
        if read.cell in self.cells:
            return
        self.cells.add(read.cell)
        for _, writer, value in read.cell.writes:
            unit = self.units.by_statement.get(writer.statement)
            if self.units.is_moved(writer):
                self._mark(writer, read.cell, value) if unit else self._refuse(read)
            elif value != NONE:
                self._follow(writer, value, read)

    def _mark(self, writer: Visit, cell: Cell, value: Value) -> None:
        file, statement = self.files[writer.frame.path], writer.statement
        target = next(write.target for write in writer.writes if write.cell is cell)
        if not isinstance(target, ast.Name | ast.Attribute) or (value != NONE and NONE in options(value)):
            raise writer.blocked("TFM304", "the host asks whether this value exists, which only a step can tell")
        if target not in self._marked:
            self._marked.add(target)
            flag = "None" if value == NONE else "True  # the steps compute it"
            file.insert_before(statement, f"{ast.unparse(target)} = {flag}")
            file.kept.add(statement)

    def _follow(self, writer: Visit, value: Value, read: Read) -> None:
        """The host passed it on, as an argument or in an assignment."""
        given = [expr for expr, seen in writer.values.items() if seen == value and not _is_called(writer, expr)]
        if not given:
            self._refuse(read)
        earlier = next((other for other in self._lost if other.expr is given[-1] and other.visit is writer), None)
        if earlier and any(NONE in options(seen) for seen in self.facts.values(given[-1])):
            self._keep(earlier)
        elif isinstance(given[-1], ast.expr):
            self.files[writer.frame.path].substitute(given[-1], "True")

    def _refuse(self, read: Read) -> None:
        raise read.visit.blocked("TFM304", "the host asks whether this value exists, which only a step can tell")


def _is_called(visit: Visit, expr: ast.AST) -> bool:
    return any(frame.call is expr for frame in visit.callees)


def _is_test(file: File, expr: ast.AST) -> bool:
    parent = file.parents.get(expr)
    if isinstance(parent, ast.Compare):
        return parent.left is expr and ast.unparse(parent.comparators[0]) == "None"
    negated = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)
    return negated or (isinstance(parent, ast.If | ast.IfExp) and parent.test is expr)
