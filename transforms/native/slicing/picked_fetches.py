"""Tells the runs whose fetches the host puts together as it goes. No one step could serve them."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import (
    Container,
    Kind,
    Node,
    Run,
    Visit,
    members,
    nodes_in,
    upstream,
)
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex

_LOOPS = (ast.For, ast.While)


def is_picked(facts: ProgramIndex, runs: list[Run]) -> bool:
    if all(node.kind is Kind.VARIABLE for run in runs for node in run.fetched):
        return False
    inside = set(ast.walk(runs[0].fetch_expr))
    writers = ((w, run) for run in runs for read in run.visit.reads if read.expr in inside for w in read.writers)
    return any(isinstance(node, ast.IfExp) for node in inside) or any(_passes_on(facts, *pair) for pair in writers)


def _passes_on(facts: ProgramIndex, visit: Visit, run: Run) -> bool:
    """It only passes graph values on, and does so anew for each run."""
    if visit.frame is not run.visit.frame or visit.made or visit.callees or visit.runs or visit.inner:
        return False
    holds = any(facts.holds_deferred(w.value) or _lists_graph_values(w.cell.owner, w.value) for w in visit.writes)
    loops = [
        outer for outer in run.visit.ancestors() if outer.frame is visit.frame and isinstance(outer.statement, _LOOPS)
    ]
    repeated = any(loop in visit.ancestors() for loop in loops)
    builds = any(node in facts.deferred for top in visit.frame.body for inner in top.subtree for node in inner.made)
    return holds and (repeated or not builds)


def _lists_graph_values(*values: object) -> bool:
    lists = [value for value in values if isinstance(value, Container)]
    contents = (content for one in lists for content in (one.content, *(written for _, _, written in one.cell.writes)))
    return any(nodes_in(*members(content)) for content in contents)


def acts(node: Node) -> bool:
    return any(other.kind is Kind.EFFECT for other in upstream([node]))
