"""Fetches that the host puts together as it runs. The list holds names, and each set of effects gets a step."""

import ast
from collections.abc import Iterator
from itertools import combinations, product

from tfmigrate.analysis.tensorflow.domain.values import (
    Container,
    Entries,
    Kind,
    Node,
    Run,
    Value,
    Visit,
    members,
    nodes_in,
    options,
    upstream,
)
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex

_MOST_VARIANTS = 6
_LOOPS = (ast.For, ast.While)


def carriers(facts: ProgramIndex, runs: list[Run]) -> list[ast.stmt] | None:
    """The host statements that choose what the run fetches. None if nothing is chosen."""
    found: dict[ast.stmt, None] = {}
    if all(node.kind is Kind.VARIABLE for run in runs for node in run.fetched):
        return None
    for run in runs:
        inside = set(ast.walk(run.fetch_expr))
        writers = [writer for read in run.visit.reads if read.expr in inside for writer in read.writers]
        pending, rivals = list(writers), set[Visit]()
        while pending:
            visit = pending.pop()
            if visit.statement not in found and _is_carrier(facts, visit, run, visit in rivals):
                found[visit.statement] = None
                rivals |= {other for write in visit.writes for _, other, _ in write.cell.writes}
                rivals |= {
                    write.cell.owner.made_by for write in visit.writes if isinstance(write.cell.owner, Container)
                }
                pending += [writer for writer in writers if writer in rivals]
                pending += [writer for read in visit.reads for writer in read.writers]
                pending += [part.made_by for read in visit.reads for part in read.parts if isinstance(part, Container)]
    branching = any(isinstance(node, ast.IfExp) for node in ast.walk(runs[0].fetch_expr))
    return sorted(found, key=lambda s: (s.lineno, s.col_offset)) if found or branching else None


def _is_carrier(facts: ProgramIndex, visit: Visit, run: Run, is_rival: bool) -> bool:
    """It only passes graph values on, and does so anew for each run, or to a name that another such statement sets."""
    if visit.frame is not run.visit.frame or visit.made or visit.callees or visit.runs or visit.inner:
        return False
    holds = any(facts.holds_deferred(w.value) or _lists_graph_values(w.cell.owner, w.value) for w in visit.writes)
    loops = [
        outer for outer in run.visit.ancestors() if outer.frame is visit.frame and isinstance(outer.statement, _LOOPS)
    ]
    repeated = any(loop in visit.ancestors() for loop in loops)
    builds = any(node in facts.deferred for top in visit.frame.body for inner in top.subtree for node in inner.made)
    return holds and (repeated or is_rival or not builds)


def _lists_graph_values(*values: object) -> bool:
    lists = [value for value in values if isinstance(value, Container)]
    contents = (content for one in lists for content in (one.content, *(written for _, _, written in one.cell.writes)))
    return any(nodes_in(*members(content)) for content in contents)


def named_values(facts: ProgramIndex, statements: list[ast.AST]) -> Iterator[ast.expr]:
    """The expressions by which graph values get into the list."""
    own = {visit for statement in statements for visit in facts.visits_of.get(statement, ())}

    def walk(node: ast.AST) -> Iterator[ast.expr]:
        reads = (read for part in ast.walk(node) for read in facts.reads_of.get(part, ()))
        named = isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Load)
        if isinstance(node, ast.expr) and named and facts.nodes_at(node) and not any(r.writers & own for r in reads):
            yield node
        else:
            for child in ast.iter_child_nodes(node):
                yield from walk(child)

    return (expr for statement in statements for expr in walk(statement))


def acts(node: Node) -> bool:
    return any(other.kind is Kind.EFFECT for other in upstream([node]))


def effect_sets(value: Value) -> set[frozenset[ast.AST]] | None:
    """Each combination of effects that the value may hold, by the calls that made them. None if they are too many."""
    found: set[frozenset[ast.AST]] = set()
    for option in options(value):
        if isinstance(option, Container):
            content = option.content
            pairs = content.known if isinstance(content, Entries) else [(None, item) for item in content.known]
            sure = [effect_sets(item) for key, item in pairs if key not in getattr(content, "maybe", ())]
            rest = [item for key, item in pairs if key in getattr(content, "maybe", ())]
            rest += [content.rest[1] if isinstance(content.rest, tuple) else content.rest] if content.rest else []
            loose = {node.expr for node in nodes_in(*rest) if acts(node)}
            if None in sure or len(loose) > 2:
                return None
            extras = [frozenset(some) for size in range(len(loose) + 1) for some in combinations(loose, size)]
            found |= {frozenset().union(*parts) for parts in product(extras, *filter(None, sure))}
        else:
            found.add(frozenset([option.expr] if isinstance(option, Node) and acts(option) else []))
    return found if len(found) <= _MOST_VARIANTS else None
