"""Sessions and initializers decided when state started afresh. Native state starts only once."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Event, Kind, Node, Run, Trace, nodes_in, upstream
from tfmigrate.analysis.tensorflow.modules import is_main_guard
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, keeps_state

_USES = (actions.CREATE, actions.RESTORE, actions.RUN, actions.SAVE)
_ONE_SESSION = "Use one Session, or build a graph for each."
_ASSIGN = "Give the variables their values with `tf.assign`, or build a new graph for each start."


def refuse(facts: ProgramIndex) -> None:
    for trace in facts.traces:
        _check_restarts(trace)
        _check_rollbacks(trace)
        _check_fresh_copies(trace)
        _check_sessions(trace)
    for run in facts.runs:
        if 0 < len(_initializers(run)) < len(run.fetched) and not isinstance(run.visit.statement, ast.Expr):
            advice = "Run the initializer in a call of its own."
            raise run.visit.blocked("TFM302", "this run both initializes and computes", run.call, advice)


def initializing_runs(facts: ProgramIndex) -> set[ast.Call]:
    """Those that do nothing else, and so can go."""
    only = {call: [0 < len(_initializers(r)) == len(r.fetched) for r in runs] for call, runs in facts.sites.items()}
    for call in (call for call, found in only.items() if any(found) and not all(found)):
        advice = "Run the initializer in a call of its own."
        raise facts.sites[call][0].visit.blocked("TFM302", "this run initializes only at times", call, advice)
    return {call for call, found in only.items() if all(found)}


def has_several_graphs(facts: ProgramIndex) -> bool:
    graphs = {node.graph for node in facts.of_kind(Kind.VARIABLE)}
    repeated = any(graph and (graph.many or len(facts.made_at[graph.expr]) > 1) for graph in graphs)
    per_trace = ({n.graph for n in trace.nodes if n.kind is Kind.VARIABLE} for trace in facts.traces)
    return repeated or any(len(found) > 1 for found in per_trace)


def _check_restarts(trace: Trace) -> None:
    """An initializer can go only if nothing has touched its state yet, or nothing sees the new start."""
    touched: dict[Node, list[Event[Any]]] = defaultdict(list)
    changed: set[Node] = set()
    for index, event in enumerate(trace.events):
        if event.action in (actions.CREATE, actions.OPTIMIZE):
            touched.pop(event.nodes[0], None)
            changed.discard(event.nodes[0])
        elif _starts(event):
            started = _started_by(event.detail, touched)
            if (upstream(source for one in started for source in _start_of(one)).keys() - started) & changed:
                cause = "this initializes a variable from another that has changed"
                raise event.visit.blocked("TFM306", cause, event.expr, _ASSIGN)
            later = [e for e in trace.events[index + 1 :] if e.action in _USES and _may_follow(e, event)]
            for state in started:
                if any(not use.visit.excludes(event.visit) for use in touched[state]) and _is_seen(state, later):
                    cause = "this starts variables afresh that have been in use"
                    raise event.visit.blocked("TFM306", cause, event.expr, _ASSIGN)
        elif event.action in (actions.RUN, actions.RESTORE, actions.LOAD, actions.MINIMIZE):
            used = _state_of(event)
            changes = {one for node in upstream(event.nodes) for one in node.facts.changes or ()}
            changed |= changes if event.action is actions.RUN else used
            for state in (state for state in used if state in changed or not _is_constant(state)):
                touched[state] += [event] * all(use.visit is not event.visit for use in touched[state])


def _check_rollbacks(trace: Trace) -> None:
    """An optimizer's state exists from its first step on, so an earlier checkpoint cannot take it back."""
    trained: set[Node] = set()
    left_out: set[Node] = set()
    updates = [node for node in trace.nodes if _has_slots(node)]
    for event in trace.events if updates else ():
        if event.action is actions.RUN:
            trained |= _state_of(event)
        elif event.action is actions.SAVE:
            left_out.update(update for update in updates if update not in trained and _covers(event, update))
        elif event.action is actions.RESTORE and any(_covers(event, update) for update in left_out & trained):
            cause = "this may go back to a checkpoint from before the optimizer's first step"
            raise event.visit.blocked("TFM306", cause, event.expr, "Save only after a training step.")


def _has_slots(node: Node) -> bool:
    """A training op stands for the state that its optimizer keeps for it."""
    return node.kind is Kind.EFFECT and keeps_state(node.facts.optimizer)


def _is_constant(state: Node) -> bool:
    """Whether it starts from the same value each time."""
    plain = state.op in ("Variable", "global_step")
    return plain and not any(node.varies_per_run for node in upstream(state.inputs))


def _start_of(state: Node) -> Iterable[Node]:
    return state.inputs if state.kind is Kind.VARIABLE else ()


def _started_by(run: Run, touched: Iterable[Node]) -> set[Node]:
    """A list of variables may have been taken from all there are, and so may hold an optimizer's."""
    reached = upstream(_initializers(run))
    started = {node for node in reached if node.kind is Kind.VARIABLE}
    wide = any(node.kind is Kind.INITIALIZER and node.op != "variable_initializer" for node in reached)
    slots = (node for node in touched if wide and _has_slots(node))
    return started | {node for node in slots if not started.isdisjoint(node.facts.changes or ())}


@lru_cache(maxsize=1024)
def _state_of(event: Event[Any]) -> set[Node]:
    nodes = upstream(event.nodes)
    changed = (one for node in nodes for one in node.facts.changes or ())
    return {*changed, *(node for node in nodes if node.kind is Kind.VARIABLE or _has_slots(node))}


def _covers(event: Event[Any], state: Node) -> bool:
    """Whether a save or a restore takes this state in."""
    if state.kind is Kind.VARIABLE:
        return state in event.nodes
    savers = [node for node in nodes_in(*event.visit.values.values()) if node.kind is Kind.SAVER]
    return bool(savers) and all(state in saver.facts.updates for saver in savers)


def _is_seen(state: Node, later: Iterable[Event[Any]]) -> bool:
    for event in later:
        if event.action is actions.CREATE and state in event.nodes:
            return False
        if event.action is actions.RESTORE and _covers(event, state):
            # A restore that may not happen leaves the new start in force.
            around = (outer for outer in event.visit.ancestors() if not is_main_guard(outer.statement))
            if not any(outer.is_choice or isinstance(outer.statement, ast.Try) for outer in around):
                return False
        elif event.action in (actions.RUN, actions.SAVE) and not _starts(event) and state in _state_of(event):
            return True
    return False


def _initializers(run: Run) -> list[Node]:
    return [node for node in run.fetched if node.kind is Kind.INITIALIZER]


def _starts(event: Event[Any]) -> bool:
    return event.action is actions.RUN and bool(_initializers(event.detail))


def _session(event: Event[Any]) -> Node | None:
    if event.action not in (actions.RUN, actions.SAVE, actions.RESTORE):
        return None
    session: Node | None = event.detail.session if event.action is actions.RUN else event.detail
    return None if session is None or _is_ruled_out(session) else session


def _is_ruled_out(session: Node) -> bool:
    """Opened only if the caller gives none, where the caller does."""
    chain = session.visit.ancestors()
    return any(inner.parent and inner.statement in inner.parent.memo.get("ruled_out", ()) for inner in chain)


def _variables(nodes: list[Node]) -> list[Node]:
    return [node for node in upstream(nodes) if node.kind is Kind.VARIABLE]


def _may_follow(event: Event[Any], start: Event[Any]) -> bool:
    """Whether the event can see what the initializer did, which was only to its own Session's values."""
    session = _session(event)
    return not event.visit.excludes(start.visit) and (
        None in (session, start.detail.session) or session is start.detail.session
    )


def _outlives_its_turn(session: Node, event: Event[Any]) -> bool:
    """Whether a Session that a loop opens is used after the loop, on variables that the loop did not make."""
    loops = session.visit.loops()
    loop = loops[0] if loops else session.visit
    shared = any(loop not in variable.visit.ancestors() for variable in _variables(event.nodes))
    return shared and loop not in event.visit.ancestors()


def _check_sessions(trace: Trace) -> None:
    """Two open Sessions each have their own copy of a graph's variables."""
    users: dict[Node, list[Node]] = defaultdict(list)
    for event in (event for event in trace.events if event.action in (actions.RUN, actions.RESTORE)):
        session = _session(event)
        if not session:
            continue
        if session.many and _variables(event.nodes) and _outlives_its_turn(session, event):
            cause = "several Sessions hold their own values of one variable"
            raise event.visit.blocked("TFM304", cause, event.expr, _ONE_SESSION)
        if session.many and any(v.facts.position and not v.many for v in _variables(event.nodes)):
            raise event.visit.blocked("TFM304", "this input starts again in each Session", event.expr, _ONE_SESSION)
        starts = _starts(event)
        for variable in _variables(event.nodes):
            if starts or variable.visit.excludes(session.visit) or users[variable][-1:] == [session]:
                continue
            if (
                session in users[variable]
                and not session.many
                and not session.visit.excludes(users[variable][-1].visit)
            ):
                cause = "two Sessions hold different values of one variable"
                raise event.visit.blocked("TFM304", cause, event.expr, _ONE_SESSION)
            if variable.facts.position and any(not one.visit.excludes(session.visit) for one in users[variable]):
                raise event.visit.blocked("TFM304", "this input starts again in each Session", event.expr, _ONE_SESSION)
            users[variable].append(session)


def _check_fresh_copies(trace: Trace) -> None:
    """A Session that has initialized a variable does not see what another one does to it afterwards."""
    # For each variable and Session, the event of another Session that has since changed it.
    since: dict[Node, dict[Node, Event[Any] | None]] = defaultdict(dict)
    for event in (event for event in trace.events if event.action in (actions.RUN, actions.RESTORE, actions.SAVE)):
        session = _session(event)
        if not session:
            continue
        starts = _starts(event)
        for variable in _variables(event.nodes):
            change = since[variable].get(session)
            if starts or event.action is actions.RESTORE:
                since[variable][session] = None
            elif change and not change.visit.excludes(event.visit):
                raise event.visit.blocked(
                    "TFM304", "two Sessions hold different values of one variable", event.expr, _ONE_SESSION
                )
        changed = [one for node in upstream(event.nodes) for one in node.facts.changes or ()]
        for variable in event.nodes if event.action is actions.RESTORE else () if starts else changed:
            since[variable].update({other: event for other in since[variable] if other is not session})
