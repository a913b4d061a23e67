"""Uses of graph values that have no meaning once the graph is gone."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Event,
    Instance,
    Kind,
    Node,
    Read,
    Value,
    Visit,
    const,
    flatten,
    known,
    nodes_in,
    upstream,
)
from tfmigrate.analysis.tensorflow.modules import is_main_guard
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument, below
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.native.planning.routines import Step
from tfmigrate.transforms.native.slicing.units import Units

_CONTROL_FLOW = ("cond", "case", "while_loop", "map_fn", "scan", "foldl", "foldr")


# They raise for some values, and not only for some shapes.
_MAY_FAIL = re.compile(r"inv(erse)?$|cholesky|solve|gather|lookup|to_number|decode_|parse_|check_numerics|all_finite")


def obstacles(facts: ProgramIndex) -> Iterator[Blocked]:
    yield from _unfollowed(facts)
    yield from _graph_only_uses(facts)
    yield from _lost_gradients(facts)
    yield from _ops_from_branches(facts)
    yield from _overwritten_operands(facts)
    yield from _dropped_floors(facts)
    yield from _early_failures(facts)
    yield from _feeds(facts)


def _unfollowed(facts: ProgramIndex) -> Iterator[Blocked]:
    for trace in facts.traces:
        yield from trace.blockers
    for use in facts.events(actions.UNSUPPORTED):
        yield use.visit.blocked("TFM308", f"`tf.{use.detail}` holds state that has no native form yet", use.expr)
    for hidden in facts.events(actions.HIDDEN):
        instance, how = hidden.detail
        if _holds_graph_values(instance, set()):
            yield hidden.visit.blocked(
                "TFM301", f"an object with graph values {how}, which cannot be followed", hidden.expr
            )
    for wrapped in facts.events(actions.WRAPPED):
        inside = [
            visit for frame in facts.frames_of[wrapped.detail.node] for top in frame.body for visit in top.subtree
        ]
        if any(visit.made or visit.runs for visit in inside):
            cause = f"`{wrapped.detail.wrapped_by}` may change when and how this code works on the graph"
            yield inside[0].blocked(
                "TFM301", cause, wrapped.detail.node, "Call a function without it for the graph's part."
            )
    for look in facts.events(actions.REFLECT):
        contents = (content for owner in look.detail for cell in owner.cells.values() for _, _, content in cell.writes)
        if any(isinstance(content, Value) and nodes_in(content) for content in contents):
            yield look.visit.blocked("TFM301", "this can reach graph values by their names", look.expr)


def _graph_only_uses(facts: ProgramIndex) -> Iterator[Blocked]:
    for event in facts.events(actions.EQUALITY):
        if not (are_variables(event) or is_never_equal(event, facts) or _fails_either_way(event, facts)):
            cause = "`==` compared graph values by identity, and now compares their elements"
            yield event.visit.blocked("TFM301", cause, event.expr, "Compare with `is`, or with `tf.equal`.")
    for listing in facts.events(actions.OWN_LIST):
        deleting = (
            v for v in facts.visits if isinstance(v.statement, ast.Delete) and listing.detail in v.values.values()
        )
        if listing.detail.cell.writes or any(True for _ in deleting):
            yield listing.visit.blocked("TFM308", "a collection is changed in place", listing.expr)
    for event in facts.events(actions.SET_SHAPE):
        if event.nodes[0].kind is Kind.INPUT:
            yield event.visit.blocked(
                "TFM303",
                "the shape of a placeholder is set afterwards",
                event.expr,
                advice="Give the shape to `tf.placeholder`.",
            )
    for naming in facts.events(actions.NAME, actions.OP):
        if any(node.kind is not Kind.VARIABLE for node in naming.nodes) and not is_for_errors(naming, facts):
            yield naming.visit.blocked(
                "TFM308", "the name or op of a tensor is used", naming.expr, "Spell the name out."
            )
    for shown in facts.events(actions.SHOW):
        is_message = isinstance(shown.visit.statement, ast.Raise | ast.Assert)
        if any(node.kind is Kind.INPUT for node in shown.nodes) and not is_message:
            cause = "this shows a placeholder, which native code has none of"
            yield shown.visit.blocked("TFM304", cause, shown.expr, "Show its shape, or delete this.")
    for statement, visits in facts.visits_of.items():
        caught = (ast.unparse(handler.type) for handler in getattr(statement, "handlers", ()) if handler.type)
        if any("FailedPreconditionError" in name for name in caught) and any(v.runs for v in visits[0].subtree):
            yield visits[0].blocked(
                "TFM306",
                "this finds out from an error whether a variable has been initialized",
                advice="Initialize all variables before the first run.",
            )


def _feeds(facts: ProgramIndex) -> Iterator[Blocked]:
    for variable in facts.of_kind(Kind.VARIABLE):
        if any(node.op == "placeholder" for node in _values_behind(variable)):
            yield variable.visit.blocked(
                "TFM303",
                "this variable starts from a value that is fed",
                variable.expr,
                advice="Start it from the array itself.",
            )
    for run in facts.runs:
        for node in (node for node in run.feed.nodes if node.kind is not Kind.INPUT):
            what = "variable" if node.kind is Kind.VARIABLE else "computed tensor"
            yield run.visit.blocked("TFM303", f"this run feeds a {what}", run.call)
    for key in facts.events(actions.KEY):
        if {node.kind for node in key.nodes if node not in facts.member_keys} - {Kind.INPUT, Kind.VARIABLE}:
            yield key.visit.blocked("TFM303", "a computed tensor is the key of a dictionary", key.expr)


def _holds_graph_values(instance: Instance, seen: set[Instance]) -> bool:
    seen.add(instance)
    parts = [part for cell in instance.cells.values() for _, _, content in cell.writes for part in flatten(content)]
    inner = (part for part in parts if isinstance(part, Instance) and part not in seen)
    return any(isinstance(part, Node) for part in parts) or any(_holds_graph_values(one, seen) for one in inner)


def refuse_other_builds(step: Step, units: Units) -> None:
    """A step is traced wherever its builder runs, also for an object that took another branch and never calls it."""
    own = set(step.visits)
    for unit in (unit for unit in step.units if unit.scope is step.scope):
        for read in (read for visit in unit.visits if visit not in own for read in units.outer_reads(visit)):
            writers = [units.unit_of(writer) for writer in read.writers]
            left_out = all(writer and writer.scope is step.scope and writer not in step.units for writer in writers)
            if left_out and units.reads_moved(read):
                cause = f"`{read.cell.name}` is built in another way for an object that does not run this"
                raise read.visit.blocked(
                    "TFM305",
                    cause,
                    read.expr,
                    advice="Build it in the same way for every object, or use a class for each.",
                )


def _values_behind(variable: Node) -> Iterable[Node]:
    """Without what only gives a size."""
    sizes = (node for node in upstream(variable.inputs) if node.op.endswith(("_like", "shape", "size")))
    return upstream(variable.inputs, sizes)


def _lost_gradients(facts: ProgramIndex) -> Iterator[Blocked]:
    """A branch or a loop's body is a function now, and a gradient that is taken in it ends at its edge."""
    taken: list[tuple[Node, Sequence[Node]]] = [
        (event.detail, event.nodes) for event in facts.events(actions.DIFFERENTIATE)
    ]
    taken += [(node, node.facts.variables) for node in facts.nodes if node.op in ("minimize", "compute_gradients")]
    for gradient, sources in taken:
        if gradient.op == "hessians" and any(source.kind is Kind.VARIABLE for source in sources):
            yield gradient.visit.blocked("TFM308", "`tf.hessians` no longer takes a variable", gradient.expr)
        body = facts.callback_around(gradient.visit, _CONTROL_FLOW)
        inside = {node for top in (body.body if body else ()) for node in below(top, "made")}
        used = upstream([gradient], (node for node in facts.nodes if node not in inside)) if body else {}
        outer = (
            n for n in used if n not in inside and n not in sources and n.kind is Kind.TENSOR and n.op != "argument"
        )
        if any(not node.upstream().keys().isdisjoint(sources) for node in outer):
            cause = "this takes a gradient inside control flow, of what was computed outside it"
            yield gradient.visit.blocked(
                "TFM306", cause, gradient.expr, advice="Take the gradient outside, and pass it in."
            )


def _ops_from_branches(facts: ProgramIndex) -> Iterator[Blocked]:
    """An op was one result of a branch. It is None or a list now, which the other branch need not match."""
    for node in (node for node in facts.of_kind(Kind.TENSOR) if node.op in ("cond", "case")):
        results = nodes_in(*node.visit.memo.get(("results", node.expr), ()))
        if any(one.kind is Kind.EFFECT and (one.facts.valueless or one.op in ("group", "no_op")) for one in results):
            advice = "Have each branch return a tensor, under `tf.control_dependencies` of its updates."
            yield node.visit.blocked("TFM306", "a branch of this gives an op, and no tensor", node.expr, advice)


def _overwritten_operands(facts: ProgramIndex) -> Iterator[Blocked]:
    """A gradient in TF1 read a variable's own buffer, and so saw what the forward pass had assigned since."""
    losses = [node.facts.loss for node in facts.nodes if node.op in ("minimize", "compute_gradients")]
    for loss in [*losses, *(event.detail.inputs for event in facts.events(actions.DIFFERENTIATE))]:
        behind = upstream(loss)
        writes = [node for node in behind if node.facts.changes and not node.facts.loss]
        stops = {*writes, *(node for node in behind if node.op.endswith("stop_gradient"))}
        crossed = upstream(loss, stops).keys() - stops if writes else set()
        for write in writes:
            if any(
                not node.inputs.keys().isdisjoint(write.facts.changes or ())
                for node in crossed & write.upstream().keys()
            ):
                cause = "a gradient goes through a use of this variable, and saw the value that is assigned here"
                yield write.visit.blocked("TFM306", cause, write.expr, "Put `tf.stop_gradient` around that use.")


def _early_failures(facts: ProgramIndex) -> Iterator[Blocked]:
    """An op on constants now runs where it is made, so an error must have ended the program anyway."""

    def is_guarded(visit: Visit) -> bool:
        return _is_optional(visit) or any(isinstance(outer.statement, ast.Try) for outer in visit.ancestors())

    surely_run = upstream(node for run in facts.runs if not is_guarded(run.visit) for node in run.certain)
    for node in facts.of_kind(Kind.TENSOR) if facts.runs else ():
        if not node.varies_per_run and _MAY_FAIL.search(node.op) and node not in surely_run and _is_at_once(node):
            cause = "this would now run where it is made, and may fail where no run did"
            yield node.visit.blocked("TFM306", cause, node.expr, "Make it in the call that runs it.")


def _is_optional(visit: Visit) -> bool:
    return any(outer.is_choice and not is_main_guard(outer.statement) for outer in visit.ancestors())


def _is_at_once(node: Node) -> bool:
    """Not a part of a run's own call, nor of a dataset's function."""
    in_run = any(outer.runs for outer in node.visit.ancestors())
    return not in_run and not node.visit.is_outsiders and all(source.op != "element" for source in node.upstream())


def _dropped_floors(facts: ProgramIndex) -> Iterator[Blocked]:
    """TF1's optimizer took `x // 1` for `x` where `x` had a known shape and was neither fed nor constant."""
    for node in (node for node in facts.nodes if node.varies_per_run and known(_floor_divisor(node)) == 1):
        sizes = (source for source in node.upstream() if source.op.endswith(("shape", "size", "argmax")))
        if any(one.kind is Kind.VARIABLE or one.facts.draws for one in upstream([node], sizes)):
            cause = "TensorFlow 1 left out the rounding of a floor division by 1, which TensorFlow 2 does"
            yield node.visit.blocked("TFM308", cause, node.expr)


def _floor_divisor(node: Node) -> Value | None:
    divisor: ast.expr | None = None
    match node.expr:
        case ast.BinOp(op=ast.FloorDiv(), right=divisor) | ast.AugAssign(op=ast.FloorDiv(), value=divisor):
            pass
        case ast.Call() if node.op.endswith(("floordiv", "floor_div")):
            divisor = argument(node.expr, 1, "y")
    return const(divisor.value) if isinstance(divisor, ast.Constant) else None


def are_variables(event: Event[Any]) -> bool:
    """The store's variables still compare by identity."""
    return all(node.kind is Kind.VARIABLE for node in event.nodes)


def _fails_either_way(event: Event[Any], facts: ProgramIndex) -> bool:
    """A check of a size, which a tensor in its place did not pass then, and cannot be asked now."""
    match event.visit.statement:
        case (
            ast.If(test=ast.Compare(ops=[ast.NotEq()]) as test, body=[ast.Raise()])
            | ast.Assert(test=ast.Compare(ops=[ast.Eq()]) as test)
        ):
            return test is event.expr and not (facts.nodes_at(test.left) and facts.nodes_at(test.comparators[0]))
    return False


def is_never_equal(event: Event[Any], facts: ProgramIndex) -> bool:
    """A tensor and a constant."""
    test = event.expr
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq | ast.NotEq):
        return False
    sides = test.left, test.comparators[0]
    tensors = [side for side in sides if facts.is_only(side, Kind.TENSOR, Kind.INPUT)]
    plain = [side for side in sides if isinstance(side, ast.Constant)]
    return len(tensors) == len(plain) == 1 and not any(isinstance(node, ast.Call) for node in ast.walk(test))


def refuse_probes(units: Units) -> None:
    """An object that each trace makes anew may cache tensors. One that the host keeps would hold stale ones."""
    for event in units.facts.events(actions.PROBE):
        owner = event.detail.owner
        fresh = isinstance(owner, Instance) and units.is_moved(owner.made_by)
        if not fresh and any(units.facts.holds_deferred(content) for _, _, content in event.detail.writes):
            raise event.visit.blocked(
                "TFM304",
                "this looks for an attribute that the graph sets",
                event.expr,
                advice="Set the attribute in every case, and test a plain flag.",
            )


def is_for_errors(event: Event[Any], facts: ProgramIndex) -> bool:
    """A name that is kept, and passed on, only for the message of an exception."""
    statement, root = event.visit.statement, (event.visit, event.expr)
    if event.action is not actions.NAME or not isinstance(statement, ast.Assign | ast.Raise):
        return False
    if isinstance(statement, ast.Assign) and (
        statement.value is not event.expr or dotted(statement.targets[0]) is None
    ):
        return False
    pending, seen = [event.visit], set()
    while pending:
        for read in facts.reads_after([pending.pop()]):
            if read in seen or not any(root in getattr(part, "roots", ()) for part in read.parts):
                continue
            seen.add(read)
            if any(read.expr in getattr(frame.call, "args", ()) for frame in read.visit.callees):
                pending.append(read.visit)
            elif not isinstance(read.visit.statement, ast.Raise) and not _is_tested_for_none(read):
                return False
    return True


def _is_tested_for_none(read: Read) -> bool:
    match read.visit.statement:
        case ast.If(test=ast.Compare(left=left, comparators=[ast.Constant(value=None)])):
            return left is read.expr
    return False
