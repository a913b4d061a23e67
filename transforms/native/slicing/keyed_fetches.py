"""In `run(updates[task])` the host picks what to run. The step takes the key, and is traced once for each."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import Container, Kind, Run, nodes_in, upstream
from tfmigrate.analysis.tensorflow.names.groups import PER_RUN_OPS
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.blocked import Blocked


def keyed_runs_at(facts: ProgramIndex, blocked: Blocked) -> set[ast.Call]:
    """Those on the line that would run the same whichever key it is, but for the update itself."""
    return {
        call
        for call, runs in facts.sites.items()
        if (runs[0].visit.frame.path, call.lineno) == (blocked.path, blocked.line)
        and keys_in(facts, runs[0].fetch_expr)
        and all(map(_suits_every_key, runs))
    }


def keys_in(facts: ProgramIndex, fetch: ast.expr) -> list[ast.expr]:
    """The plain values by which it picks among graph values."""
    return [
        pick.slice
        for part in getattr(fetch, "elts", [fetch])
        for pick in _picks(part)
        if all(isinstance(held, Container) and nodes_in(held) for held in facts.values(pick.value))
        and not facts.nodes_at(pick.slice)
        and any(isinstance(node, ast.Name) for node in ast.walk(pick.slice))
        and not any(isinstance(node, ast.Call | ast.Slice) for node in ast.walk(pick.slice))
    ]


def _picks(expr: ast.expr) -> list[ast.Subscript]:
    return [*_picks(expr.value), expr] if isinstance(expr, ast.Subscript) else []


def _suits_every_key(run: Run) -> bool:
    """The step builds all the members, so each must be harmless to compute, and have its inputs."""
    nodes = upstream(run.fetched)
    inputs = [node for node in nodes if node.kind is Kind.INPUT and node.op != "placeholder_with_default"]
    return (
        any(node.kind is Kind.EFFECT for node in run.fetched)
        and all(node in run.feed.certain and not node.many for node in inputs)
        and not any(n.facts.get("consumes") or n.facts.get("may_update") or n.op in PER_RUN_OPS for n in nodes)
    )
