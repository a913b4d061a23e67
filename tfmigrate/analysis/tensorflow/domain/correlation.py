"""Two `if`s that ask the same question get the same answer, so the second sees what the first did on that side."""

import ast
from collections import defaultdict
from dataclasses import dataclass

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow.domain.heap import Changes, Heap, is_same_state
from tfmigrate.analysis.tensorflow.domain.values import Cell, Const, Host, State, Visit, const, options
from tfmigrate.core.walking import statements_in


@dataclass(frozen=True)
class Question:
    subject: object
    # What it is compared with, or None if its truth is asked.
    value: Const | None
    # The answer that makes the test true.
    wanted: bool = True

    def implied_by(self, other: "Question", answer: bool) -> bool | None:
        if self.value == other.value:
            return answer
        words = all(question.value and question.value.type is str for question in (self, other))
        return False if words and answer else None


def question_of(test: ast.expr, visit: Visit) -> Question | None:
    """None unless the test only looks at a plain setting."""
    match test:
        case ast.UnaryOp(op=ast.Not()):
            inner = question_of(test.operand, visit)
            return inner and Question(inner.subject, inner.value, not inner.wanted)
        case ast.Compare(
            ops=[ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot() as op], comparators=[ast.Constant() as to]
        ):
            subject, is_equal = _setting(test.left, visit), isinstance(op, ast.Eq | ast.Is)
            sound = to.value is None or isinstance(op, ast.Eq | ast.NotEq)
            return Question(subject, const(to.value), is_equal) if subject and sound else None
    subject = _setting(test, visit)
    return Question(subject, None) if subject else None


def _setting(expr: ast.expr, visit: Visit) -> object:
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


@dataclass
class _Fork:
    question: Question
    # For each cell that it changed, the state afterwards, and what that was for each answer.
    states: dict[Cell, tuple[State | None, dict[bool, State | None]]]


class Forks:
    def __init__(self, heap: Heap) -> None:
        self.heap = heap
        self._about: dict[object, dict[Visit, _Fork]] = defaultdict(dict)
        # The tests whose answers decided what each cell holds.
        self.deciders: dict[Cell, set[str]] = defaultdict(set)

    def assume(self, question: Question, taken: bool) -> None:
        """Undoes the merges whose sides this answer tells apart, the latest first."""
        for fork in reversed(self._about[question.subject].values()):
            answer = fork.question.implied_by(question, taken == question.wanted)
            for cell, (merged, sides) in fork.states.items() if answer is not None else ():
                if is_same_state(cell.state, merged):
                    self.heap.set(cell, sides[answer == fork.question.wanted])

    def note(self, visit: Visit, question: Question, before: Changes, paths: dict[bool, Changes]) -> None:
        """Called once both sides have been merged. `before` holds the earlier states of what either changed."""
        sides = {cell: {taken: path.get(cell, old) for taken, path in paths.items()} for cell, old in before.items()}
        sides = {cell: found for cell, found in sides.items() if not all(map(_is_unknown, found.values()))}
        forks = self._about[question.subject]
        forks.pop(visit, None)
        forks[visit] = _Fork(question, {cell: (cell.state, found) for cell, found in sides.items()})
        assert isinstance(visit.statement, ast.If)
        test = ast.dump(visit.statement.test)
        for cell in sides:
            self.deciders[cell].add(test)

    def will_decide(self, cell: Cell, statement: ast.stmt) -> bool:
        """Whether the statement asks again what decided the cell."""
        tests = (inner.test for inner in (statement, *statements_in(statement)) if isinstance(inner, ast.If))
        return cell in self.deciders and any(ast.dump(test) in self.deciders[cell] for test in tests)


def _is_unknown(state: State | None) -> bool:
    return state is None or isinstance(state.content, Host)
