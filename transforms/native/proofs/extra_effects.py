"""A Session ran only what its fetches needed, and a trace runs all that has state. A step must hold no more of that."""

import ast
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.domain.values import Kind, Node, upstream
from tfmigrate.analysis.tensorflow.names.groups import PYTHON_CALLBACK_OPS, RAISING_OPS
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.transforms.native.planning.effects import DIFFERENTIATING, Effects
from tfmigrate.transforms.native.planning.routines import Step


def refuse_extra_effects(step: Step, effects: Effects) -> None:
    wanted = upstream(node for leaf in step.leaves for node in leaf.nodes)
    picks = (leaf for leaf in step.leaves if any(isinstance(part, ast.Subscript) for part in ast.walk(leaf.expr)))
    # One node stands for all that a loop made, of which a run may pick one.
    for node in upstream(node for leaf in picks for node in leaf.nodes if node.many):
        if node.many and node.facts.consumes and effects.loop_of(node):
            del wanted[node]
    forward = upstream((n for leaf in step.leaves for n in leaf.nodes), (n for n in wanted if n.op in DIFFERENTIATING))
    for node in _made(step, effects) if step.runs else ():
        if what := _acts_unasked(node, wanted, effects) or _acts_behind_a_gradient(node, forward):
            cause = f"this {what} in a step whose run, on line {step.runs[0].call.lineno}, did not need it"
            raise node.visit.blocked("TFM306", cause, node.expr)


def _made(step: Step, effects: Effects) -> Iterator[Node]:
    own = step.own_visits
    yield from (node for visit in own for node in below(visit, "made"))
    yield from (node for visit in own for guard in effects.steps.slicer.guards(visit) for node in guard.made)


def _acts_unasked(node: Node, wanted: dict[Node, None], effects: Effects) -> str:
    if node.op == "control_dependencies":
        updates = [other for other in upstream(node.inputs) if other.kind is Kind.EFFECT and other.facts.changes]
        asked = all(update in wanted for update in updates)
        return "" if asked or not effects.applies(node) else "would make an update"
    if node in wanted:
        return ""
    if node.facts.consumes:
        return "would take a batch"
    if node.facts.updates_in_place:
        return "would update its moving averages"
    if node.varies_per_run and RAISING_OPS.match(node.op):
        return "check could fail"
    return "would call Python" if node.op in PYTHON_CALLBACK_OPS else "would print" * (node.op == "Print")


def _acts_behind_a_gradient(node: Node, forward: dict[Node, None]) -> str:
    """A run that only trained computed no more of the forward pass than its gradients took."""
    checks = node.kind is Kind.TENSOR and node.varies_per_run and RAISING_OPS.match(node.op)
    return "may run" if node not in forward and (checks or node.op in (*PYTHON_CALLBACK_OPS, "Print")) else ""
