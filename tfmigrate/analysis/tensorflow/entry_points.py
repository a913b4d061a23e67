"""Interprets all entry points of one program, within a budget, and never the same one twice to the same end."""

import ast
from collections.abc import Iterable

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.machine import STEPS_ONCE_BLOCKED
from tfmigrate.analysis.tensorflow.domain.values import Trace
from tfmigrate.analysis.tensorflow.interpreter.interpreter import Interpreter
from tfmigrate.analysis.tensorflow.modules import Modules
from tfmigrate.core.blocked import Blocked

# The steps of all entry points and all attempts together.
PROGRAM_BUDGET = 1_000_000


class EntryPoints:
    def __init__(self, is_blocked: bool = False) -> None:
        """A program that `is_blocked` already gets a small budget."""
        self._is_blocked = is_blocked
        self._kept: dict[str, Interpreter] = {}
        self._helpers: frozenset[str] = frozenset()
        self._spent = 0

    def interpret(self, modules: Modules, entries: list[str], both_ways: frozenset[ast.AST]) -> list[Trace]:
        """`both_ways` holds the conditions to treat as unknown although their value is known."""
        traces = self._traces(modules, entries, both_ways)
        methods = {event.detail for trace in traces for event in trace.events if event.action is actions.UNKNOWN_METHOD}
        if not methods or (helpers := _files_defining(methods, modules, entries)) <= self._helpers:
            return traces
        self._helpers |= helpers
        self._kept.clear()
        return self._traces(modules, entries, both_ways)

    def forget(self, traces: Iterable[Trace]) -> None:
        """For traces that something changes."""
        for trace in traces:
            self._kept.pop(trace.entry, None)

    def _traces(self, modules: Modules, entries: list[str], both_ways: frozenset[ast.AST]) -> list[Trace]:
        called: set[ast.AST] = set()
        for entry in entries:
            kept = self._kept.get(entry)
            if not kept or kept.modules is not modules or not kept.decided.isdisjoint(kept.both_ways ^ both_ways):
                kept = self._start(modules, entry, both_ways)
            if _is_too_large(kept.trace):
                return [kept.trace]
            called |= kept.called_by_entry
        for entry in entries:
            kept = self._kept[entry]
            if not kept.can_go_on_with(called):
                kept = self._start(modules, entry, both_ways)
            kept.both_ways, before = both_ways, kept.spent
            kept.call_uncalled(called)
            self._spent += kept.spent - before
            if _is_too_large(kept.trace):
                return [kept.trace]
            called |= kept.trace.called
        return [self._kept[entry].trace for entry in entries]

    def _start(self, modules: Modules, entry: str, both_ways: frozenset[ast.AST]) -> Interpreter:
        if self._spent > PROGRAM_BUDGET:
            raise Blocked(entry, 1, "TFM309", "the program's entry points together are too large to follow")
        interpreter = self._kept[entry] = Interpreter(modules, entry, both_ways, self._helpers)
        if self._is_blocked:
            interpreter.last_step = STEPS_ONCE_BLOCKED - self._spent
        interpreter.start()
        self._spent += interpreter.spent
        return interpreter


def is_blocked_for_good(trace: Trace) -> bool:
    """A function that was called from outside may yet find its caller, in a branch that has not been followed."""
    if not trace.blockers or _is_too_large(trace):
        return bool(trace.blockers)
    guessed = {
        (visit.frame.path, line)
        for visit in trace.visits
        if visit.is_outsiders
        for line in range(visit.statement.lineno, (visit.statement.end_lineno or 0) + 1)
    }
    return any((blocker.path, blocker.line) not in guessed for blocker in trace.blockers)


def _is_too_large(trace: Trace) -> bool:
    return any(blocker.code == "TFM309" for blocker in trace.blockers)


def _files_defining(methods: set[str], modules: Modules, entries: list[str]) -> frozenset[str]:
    """Files without TensorFlow that have to be followed after all, and those that lead to them."""
    paths = {path for entry in entries for path in modules.closure(entry) if not modules.may_touch_graph(path)}
    defining = {
        path
        for path in paths
        for cls in modules.trees[path].body
        if isinstance(cls, ast.ClassDef) and any(getattr(member, "name", "") in methods for member in cls.body)
    }
    return frozenset(path for path in paths if not defining.isdisjoint(modules.closure(path)))
