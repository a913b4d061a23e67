"""With a seed, each random op had one stream in each Session. Steps can only have streams that are unrelated."""

from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Event, Kind, Node, Run, Trace, upstream
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex

_SEED_ONCE = "Call `tf.set_random_seed` once, before the graph is built."


def refuse(facts: ProgramIndex) -> None:
    for event in facts.events(actions.OP_SEED):
        cause = "this has a seed of its own, whose numbers only a graph repeats"
        raise event.visit.blocked("TFM314", cause, event.expr, "Leave `seed` out, and call `tf.set_random_seed` once.")
    for use in facts.events(actions.KERAS) if facts.seeds_python else ():
        if use.detail.path.startswith(("layers.", "initializers.")):
            cause = "Keras would now take a seed from Python's `random`, and so change the program's own draws"
            raise use.visit.blocked("TFM314", cause, use.expr, "Draw from a `random.Random` of the program's own.")
    for trace in facts.traces:
        if seeds := [event for event in trace.events if event.action is actions.SEED]:
            _check_seeded_once(trace, seeds)
            _check_streams_go_on(trace)


def _check_seeded_once(trace: Trace, seeds: list[Event[Any]]) -> None:
    """Setting the seed again changed no op that existed, and made a new graph repeat the last."""
    for index, event in enumerate(seeds):
        earlier = [other for other in seeds[:index] if not other.visit.excludes(event.visit)]
        graphs = (
            e for e in trace.events if e.action is actions.GRAPH and earlier and earlier[-1].time < e.time < event.time
        )
        if earlier and (not any(True for _ in graphs) or any(_outlives_its_seed(run, seeds) for run in trace.runs)):
            raise event.visit.blocked("TFM314", "the seed is set more than once", event.expr, _SEED_ONCE)


def _outlives_its_seed(run: Run, seeds: list[Event[Any]]) -> bool:
    """Whether the seed may be set between the making of an op that the run draws with, and the run."""
    loops = set(run.visit.loops())
    for node in _draws(run.fetched):
        made_in = set(node.visit.loops())
        for seeding in (event.visit for event in seeds if not event.visit.excludes(run.visit)):
            is_between = node.visit.order <= seeding.order <= run.visit.order or node.visit.order > run.visit.order
            if is_between or not (loops ^ made_in).isdisjoint(seeding.ancestors()):
                return True
    return False


def _check_streams_go_on(trace: Trace) -> None:
    """A new Session, or an iterator that was initialized again, drew the same numbers as the last."""
    sessions: dict[Node, Node] = {}
    for run in trace.runs:
        restarts = any(node.op == "start_iterator" for node in upstream(run.fetched))
        if restarts and any(node.op == "dataset" and node.facts.draws for node in trace.nodes):
            cause = "with a seed, this iterator repeats its random order each time that it starts"
            raise run.visit.blocked("TFM314", cause, run.call, "Use `repeat` and a one-shot iterator.")
        for node, session in ((node, run.session) for node in _draws(run.fetched) if run.session):
            first = sessions.setdefault(node, session)
            if (session.many and not node.many) or (first is not session and not first.visit.excludes(session.visit)):
                cause = "with a seed, each Session draws the same numbers here"
                raise run.visit.blocked("TFM314", cause, run.call, "Use one Session.")


def _draws(fetched: list[Node]) -> list[Node]:
    computed = upstream(node for node in fetched if node.kind is not Kind.INITIALIZER)
    return [node for node in computed if node.facts.draws]
