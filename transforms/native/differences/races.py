"""Two optimizer updates that one run made in no fixed order."""

from collections.abc import Iterator
from itertools import combinations

from tfmigrate.analysis.tensorflow.domain.values import Node, upstream
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.findings import Finding

_CAUSE = "This update raced with the one on line {}, on the same variables. They now run in the order written."
_ADVICE = "The numbers may differ from those of any one old run. To choose the order, run the updates one by one."


def notes(facts: ProgramIndex) -> Iterator[Finding]:
    updates = ([n for n in upstream(run.fetched) if n.facts.optimizer and n.facts.changes] for run in facts.runs)
    racing = {
        b.expr: (a, b)
        for made in updates
        for a, b in combinations(sorted(made, key=facts.node_order.__getitem__), 2)
        if _race(a, b)
    }
    for first, second in racing.values():
        yield Finding(
            second.visit.frame.path,
            second.visit.statement.lineno,
            "TFM315",
            _CAUSE.format(first.visit.statement.lineno),
            _ADVICE,
        )


def _race(first: Node, second: Node) -> bool:
    shared = set(first.facts.changes or ()).intersection(second.facts.changes or ())
    # One node stands for all the variables that a loop made, and the two may train different ones.
    overlap = any(variable.facts.trainable is not False and not variable.many for variable in shared)
    is_a_choice = first.expr is second.expr or first.visit.excludes(second.visit)
    return overlap and not is_a_choice and first not in second.upstream()
