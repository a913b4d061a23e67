"""Interprets a program, and again with the branches that its own constants switch off, since those may be edited."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping

from tfmigrate.analysis.python.names import words_in
from tfmigrate.analysis.tensorflow.domain.values import Frame, Value, nodes_in
from tfmigrate.analysis.tensorflow.entry_points import EntryPoints, is_blocked_for_good
from tfmigrate.analysis.tensorflow.models.tf_loops import is_traced
from tfmigrate.analysis.tensorflow.modules import Modules, is_main_guard
from tfmigrate.analysis.tensorflow.names import support_names
from tfmigrate.analysis.tensorflow.names.graph_names import GRAPH_NAMES, mentions_graph
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.analysis.tensorflow.program_index import VANISHING, ProgramIndex
from tfmigrate.core.walking import walk

_ROUNDS = 6


class ProgramInterpreter:
    """Serves all attempts at one program, and keeps what it has learnt from one to the next."""

    def __init__(self, is_blocked: bool = False) -> None:
        self._entry_points = EntryPoints(is_blocked)
        # By their text and line, which stay when code is respelled.
        self._both_ways: dict[str, set[tuple[int, str]]] = defaultdict(set)

    def follow(self, modules: Modules, entries: list[str]) -> ProgramIndex:
        both_ways = frozenset(
            condition
            for path, places in self._both_ways.items()
            for condition in walk(modules.trees[path])
            if isinstance(condition, ast.If | ast.IfExp) and _place(condition) in places
        )
        for _ in range(_ROUNDS):
            facts = ProgramIndex(modules, self._entry_points.interpret(modules, entries, both_ways))
            self._entry_points.forget(node.visit.trace for node in (*facts.defaulted, *facts.differentiated))
            if any(map(is_blocked_for_good, facts.traces)):
                return facts
            more = {condition: path for path, condition in _untaken(facts) if condition not in both_ways}
            if not more:
                break
            both_ways = both_ways.union(more)
            for condition, path in more.items():
                self._both_ways[path].add(_place(condition))
        self._entry_points.forget(facts.traces)
        return facts


def _place(condition: ast.If | ast.IfExp) -> tuple[int, str]:
    return condition.lineno, ast.unparse(condition.test)


def _untaken(facts: ProgramIndex) -> Iterator[tuple[str, ast.If | ast.IfExp]]:
    """The conditions with a side that was not followed, where that side has to do with the graph."""
    holders = {(write.visit.frame.path, write.cell.name) for write in facts.writes if _holds_graph(write.value)}
    tops = {run.visit.frame.scope for run in facts.runs}
    tops |= {node.visit.frame.scope for node in facts.nodes if node.op == "placeholder"}
    tops |= {scope for scope, frames in facts.frames_of.items() if any(map(_may_be_divided, frames))}
    for statement, visits in facts.visits_of.items():
        frame = visits[0].frame
        skipped: list[tuple[ast.If | ast.IfExp, list[ast.AST]]] = []
        if isinstance(statement, ast.If) and not is_main_guard(statement):
            taken = {side for visit in visits for side in visit.taken}
            skipped = (
                [(statement, [*(statement.orelse if True in taken else statement.body)])] if len(taken) == 1 else []
            )
        seen = {expr for visit in visits for expr in visit.values}
        for choice in (expr for expr in seen if isinstance(expr, ast.IfExp)):
            skipped.append((choice, [arm for arm in (choice.body, choice.orelse) if arm not in seen]))
        for condition, nodes in skipped:
            words = {word for node in nodes for word in words_in(node)}
            named = frame.scope in tops and ("tf" in words or any((frame.path, word) in holders for word in words))
            if named or any(map(mentions_graph, nodes)):
                yield frame.path, condition


def _may_be_divided(frame: Frame) -> bool:
    """Between steps and host code. A method that an Estimator runs stays whole, like any helper."""
    return frame.outer is None or bool(frame.receiver and not (frame.caller and is_traced(frame.caller)))


def _holds_graph(value: object) -> bool:
    return isinstance(value, Value) and any(node.varies_per_run or node.kind in VANISHING for node in nodes_in(value))


def builds_graph(tree: ast.Module, inherited: Mapping[str, str], is_tf1: bool) -> bool:
    """Whether a file has anything for this pass: a Session, a placeholder, or TensorFlow 1's kind of state."""
    references = [r for r in source_of(tree, inherited).references.values() if is_tf1 or r.through_compat]
    return any(r.name in GRAPH_NAMES or r.name in support_names.STATEFUL_NAMES for r in references)
