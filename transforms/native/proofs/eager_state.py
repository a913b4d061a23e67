"""Keeps eager code out of this pass. Its ops ran where they stood, and would move to a step that nothing calls."""

import ast
from collections.abc import Iterable

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Kind, Node
from tfmigrate.analysis.tensorflow.models.tf_loops import is_traced
from tfmigrate.analysis.tensorflow.names.meaning import written_for_tf1
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex


def refuse(facts: ProgramIndex, paths: Iterable[str]) -> None:
    switched_on = {event.visit.trace for event in facts.events(actions.EAGER)}
    by_default = not _shows_graph_mode(facts, paths)
    for node in facts.of_kind(Kind.VARIABLE, Kind.EFFECT):
        visit = node.visit
        may_be_eager = visit.trace in switched_on or (by_default and not _is_for_a_caller(node))
        if may_be_eager and not is_traced(visit):
            raise visit.blocked("TFM308", "this may run eagerly, and is rewritten only for a graph", node.expr)


def _shows_graph_mode(facts: ProgramIndex, paths: Iterable[str]) -> bool:
    """`compat.v1` alone does not: TensorFlow 2 runs it eagerly."""
    if facts.runs or facts.of_kind(Kind.SESSION, Kind.INPUT) or facts.events(actions.GRAPH, actions.GRAPH_MODE):
        return True
    return any(written_for_tf1(source_of(facts.modules.trees[path])) for path in paths)


def _is_for_a_caller(node: Node) -> bool:
    """Made by a library's builder. An update that it does not keep can only be meant to run at once."""
    statement = node.visit.statement
    is_dropped = node.kind is Kind.EFFECT and isinstance(statement, ast.Expr) and statement.value is node.expr
    return node.visit.is_outsiders and not is_dropped
