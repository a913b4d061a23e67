"""Two `if`s that ask the same question get the same answer, so the second sees what the first did on that side."""

import ast
from collections import defaultdict

from tfmigrate.analysis.heap import Changes, Heap, is_same_state
from tfmigrate.analysis.names import dotted
from tfmigrate.analysis.trace import Visit
from tfmigrate.analysis.values import Cell, Const, Host, State, options

# What is asked, and of which values.
Question = tuple[object, ...]


def question_of(test: ast.expr, visit: Visit) -> tuple[Question, bool] | None:
    """The question, and the answer that makes the test true. None unless it only looks at plain settings."""
    match test:
        case ast.UnaryOp(op=ast.Not()):
            inner = question_of(test.operand, visit)
            return inner and (inner[0], not inner[1])
        case ast.Compare(
            ops=[ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot() as op], comparators=[ast.Constant() as to]
        ):
            subject = _setting(test.left, visit)
            asked = repr(to.value), isinstance(op, ast.Is | ast.IsNot)
            return subject and ((*subject, *asked), isinstance(op, ast.Eq | ast.Is))
    subject = _setting(test, visit)
    return subject and (subject, True)


def _setting(expr: ast.expr, visit: Visit) -> Question | None:
    """Equal only while it is the same assignment's value, and nothing may have changed that in place."""
    path, holder = dotted(expr), expr
    while path and not (reads := [read for read in visit.reads if read.expr is holder]):
        if not isinstance(holder, ast.Attribute):
            return None
        holder = holder.value
    if not path or not all(isinstance(option, Host | Const) for option in options(reads[-1].value)):
        return None
    roots = {root for option in options(reads[-1].value) if isinstance(option, Host) for root in option.roots}
    changes = sum(len(visit.trace.mutations.get(root, ())) for root in roots)
    rest, cell = path.removeprefix(dotted(holder) or ""), reads[-1].cell
    is_flag = roots == {"flags"} and cell.name == "FLAGS"
    return ("flags" if is_flag else (cell, len(cell.writes)), rest, changes)


class Forks:
    def __init__(self, heap: Heap) -> None:
        self.heap = heap
        # For each question and cell, the state after an `if`, and what it was for each answer.
        self._seen: dict[Question, dict[Cell, tuple[State | None, dict[bool, State | None]]]] = defaultdict(dict)

    def assume(self, question: Question, answer: bool) -> None:
        for cell, (merged, sides) in self._seen[question].items():
            if is_same_state(cell.state, merged):
                self.heap.set(cell, sides[answer])

    def note(self, question: Question, before: Changes, paths: dict[bool, Changes]) -> None:
        """Called once both sides have been merged. `before` holds the earlier states of what either changed."""
        for cell, old in before.items():
            self._seen[question][cell] = cell.state, {answer: path.get(cell, old) for answer, path in paths.items()}
