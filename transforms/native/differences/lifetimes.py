"""Sessions, initializers and graphs decide when variables start afresh. Variables now have values from the start."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from tfmigrate.analysis.tensorflow.domain.values import Event, Kind, Node, Run, Trace, upstream
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument, keeps_state
from tfmigrate.transforms.editing.program_files import Files
from tfmigrate.transforms.native.differences.random_starts import draw_again
from tfmigrate.transforms.native.respelling.respelling import keep_lists

_EVERYTHING = ("global_variables_initializer", "initialize_all_variables", "initializers.global_variables")
_USES = ("create", "restore", "run", "save")


class Lifetimes:
    def __init__(self, facts: ProgramIndex) -> None:
        self.facts = facts
        self.initializing = {run.call: run for run in facts.runs if _initializers(run)}
        mixed = [run for run in self.initializing.values() if len(_initializers(run)) < len(run.fetched)]
        # The runs of an initializer that change something, with the variables that they change.
        self.restarts: dict[ast.Call, dict[Node, None]] = defaultdict(dict)
        for trace in facts.traces:
            self._find_restarts(trace)
            self._check_fresh_copies(trace)
            self._check_sessions(trace)
        for run in mixed:
            if run.call in self.restarts or not isinstance(run.visit.statement, ast.Expr):
                raise run.visit.blocked("TFM302", "this run both initializes and computes", run.call)
            self.initializing.pop(run.call, None)
        graphs = {node.graph for node in facts.of_kind(Kind.VARIABLE)}
        repeated = any(graph and (graph.many or len(facts.made_at[graph.expr]) > 1) for graph in graphs)
        per_trace = ({n.graph for n in trace.nodes if n.kind is Kind.VARIABLE} for trace in facts.traces)
        self.several_graphs = repeated or any(len(found) > 1 for found in per_trace)

    def _find_restarts(self, trace: Trace) -> None:
        changed: set[Node] = set()
        for index, event in enumerate(trace.events):
            if event.action == "create":
                changed -= set(event.nodes)
            elif event.action in ("restore", "load"):
                changed |= set(event.nodes)
            elif event.action == "run" and (initializers := _initializers(event.detail)):
                started = {n for node in initializers for n in node.upstream() if n.kind is Kind.VARIABLE}
                self._check_reach(trace, event, started, changed)
                later = [e for e in trace.events[index + 1 :] if e.action in _USES and _may_follow(e, event)]
                for variable in started & changed:
                    if not variable.visit.excludes(event.visit) and _is_used_again(variable, later):
                        self.restarts[event.detail.call][variable] = None
            elif event.action == "run":
                changed |= {n for node in upstream(event.nodes) for n in node.facts.get("changes", ())}

    def _check_reach(self, trace: Trace, event: Event, started: set[Node], changed: set[Node]) -> None:
        """An initializer knew the variables of its own line, and could copy the present value of others."""
        for initializer in _initializers(event.detail):
            since = (e for e in trace.events if initializer.visit.order < e.visit.order < event.visit.order)
            made = [
                e.nodes[0]
                for e in since
                if e.action in ("create", "optimize") and e.nodes[0].graph is initializer.graph
            ]
            if initializer.op in _EVERYTHING and started & changed and any(map(_has_state, made)):
                raise event.visit.blocked(
                    "TFM306", "this initializes again, but not what was made after the initializer", event.expr
                )
        sources = {node for variable in started for node in upstream(variable.inputs)}
        if (sources - started) & changed:
            raise event.visit.blocked("TFM306", "this initializes a variable from another that has changed", event.expr)

    def _check_sessions(self, trace: Trace) -> None:
        """Two open Sessions each have their own copy of a graph's variables."""
        users: dict[Node, list[Node]] = defaultdict(list)
        for event in (event for event in trace.events if event.action in ("run", "restore")):
            session = _session(event)
            if not session:
                continue
            if session.many and _variables(event.nodes) and _outlives_its_turn(session, event):
                cause = "several Sessions hold their own values of one variable"
                raise event.visit.blocked("TFM304", cause, event.expr)
            starts = _starts(event)
            for variable in _variables(event.nodes):
                idle = starts and event.detail.call not in self.restarts
                if idle or variable.visit.excludes(session.visit) or users[variable][-1:] == [session]:
                    continue
                if (
                    session in users[variable]
                    and not session.many
                    and not session.visit.excludes(users[variable][-1].visit)
                ):
                    cause = "two Sessions hold different values of one variable"
                    raise event.visit.blocked("TFM304", cause, event.expr)
                users[variable].append(session)

    def _check_fresh_copies(self, trace: Trace) -> None:
        """A Session that has initialized a variable does not see what another one does to it afterwards."""
        # For each variable and Session, the event of another Session that has since changed it.
        since: dict[Node, dict[Node, Event | None]] = defaultdict(dict)
        for event in (event for event in trace.events if event.action in ("run", "restore", "save")):
            session = _session(event)
            if not session:
                continue
            starts = _starts(event)
            for variable in _variables(event.nodes):
                change = since[variable].get(session)
                if starts or event.action == "restore":
                    since[variable][session] = None
                elif change and not change.visit.excludes(event.visit):
                    raise event.visit.blocked(
                        "TFM304", "two Sessions hold different values of one variable", event.expr
                    )
            changed = [one for node in upstream(event.nodes) for one in node.facts.get("changes", ())]
            for variable in event.nodes if event.action == "restore" else () if starts else changed:
                since[variable].update({other: event for other in since[variable] if other is not session})

    def rewrite(self, files: Files) -> dict[ast.Call, str]:
        """Returns the code that replaces each run of an initializer."""
        found = dict.fromkeys(self.initializing, "")
        self._list_optimizers(files)
        for call, variables in self.restarts.items():
            run = self.initializing[call]
            file, ops = (
                files[run.visit.frame.path],
                {node.op for node in upstream(run.fetched) if node.kind is Kind.INITIALIZER},
            )
            ops -= {"group", "tables_initializer"}
            calls = [f"{file.store}.initialize()"] * bool(ops & set(_EVERYTHING))
            calls += [f"{file.store}.initialize({file.store}.local())"] * any("local" in op for op in ops)
            if len(calls) < len(ops):
                calls = [f"{file.store}.initialize({self._listed(files, run)})"]
            found[call] = (
                calls[0]
                if len(calls) == 1
                else f"{file.store}.initialize([*{file.store}.all(), *{file.store}.local()])"
            )
            for variable in variables:
                draw_again(self.facts, files, variable)
        return found

    def _list_optimizers(self, files: Files) -> None:
        """An optimizer stands for its state, which exists only from its first step on."""
        for event in {event.expr: event for event in self.facts.events("optimizer_state")}.values():
            call, users = (
                event.expr,
                [
                    node
                    for node in self.facts.nodes
                    if event.nodes[0] in (*node.inputs, *node.facts.get("variables", ()))
                ],
            )
            assert isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)
            if not users or any(node.kind is not Kind.INITIALIZER for node in users):
                raise event.visit.blocked(
                    "TFM308", "an optimizer's variables are used for more than starting afresh", call
                )
            files[event.visit.frame.path].replace(call, "[{0}]", call.func.value)

    def _listed(self, files: Files, run: Run) -> str:
        fetch, file = run.fetch_expr, files[run.visit.frame.path]
        if isinstance(fetch, ast.Attribute) and fetch.attr == "initializer":
            return f"[{file.code(fetch.value)}]"
        listed = argument(fetch, 0, "var_list") if isinstance(fetch, ast.Call) else None
        if listed is None or not self.facts.callee(fetch):
            keep_lists(self.facts, files, run)
            raise run.visit.blocked(
                "TFM306", "some variables are initialized again, and they are listed elsewhere", run.call
            )
        return file.code(listed)


@lru_cache(maxsize=1)
def lifetimes_of(facts: ProgramIndex) -> Lifetimes:
    """They are the same for every plan."""
    return Lifetimes(facts)


def _has_state(node: Node) -> bool:
    if node.kind is Kind.VARIABLE:
        return not node.facts.get("local")
    return keeps_state(node.facts["optimizer"])


def _initializers(run: Run) -> list[Node]:
    return [node for node in run.fetched if node.kind is Kind.INITIALIZER]


def _starts(event: Event) -> bool:
    return event.action == "run" and bool(_initializers(event.detail))


def _session(event: Event) -> Node | None:
    if event.action not in ("run", "save", "restore"):
        return None
    session: Node | None = event.detail.session if event.action == "run" else event.detail
    return None if session is None or _is_ruled_out(session) else session


def _is_ruled_out(session: Node) -> bool:
    """Opened only if the caller gives none, where the caller does."""
    chain = session.visit.ancestors()
    return any(inner.parent and inner.statement in inner.parent.memo.get("ruled_out", ()) for inner in chain)


def _variables(nodes: list[Node]) -> list[Node]:
    return [node for node in upstream(nodes) if node.kind is Kind.VARIABLE]


def _may_follow(event: Event, start: Event) -> bool:
    """Whether the event can see what the initializer did, which was only to its own Session's values."""
    session = _session(event)
    return not event.visit.excludes(start.visit) and (
        None in (session, start.detail.session) or session is start.detail.session
    )


def _is_used_again(variable: Node, later: Iterable[Event]) -> bool:
    for event in later:
        if variable in event.nodes and event.action in ("restore", "create"):
            # A restore that may not happen leaves the new start in force.
            if event.action == "create" or not any(
                len(outer.taken) > 1 for outer in event.visit.ancestors() if not _is_main(outer.statement)
            ):
                return False
        elif event.action in ("run", "save") and not _starts(event) and variable in _used_by(event):
            return True
    return False


@lru_cache(maxsize=1024)
def _used_by(event: Event) -> set[Node]:
    return {*upstream(event.nodes), *(one for node in event.nodes for one in node.facts.get("changes", ()))}


def _is_main(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)


def _outlives_its_turn(session: Node, event: Event) -> bool:
    """Whether a Session that a loop opens is used after the loop, on variables that the loop did not make."""
    loops = [outer for outer in session.visit.ancestors() if isinstance(outer.statement, ast.For | ast.While)]
    loop = loops[0] if loops else session.visit
    shared = any(loop not in variable.visit.ancestors() for variable in _variables(event.nodes))
    return shared and loop not in event.visit.ancestors()
