"""Keras keeps an attribute's list or dictionary in a class of its own, which does only some things as Python's do."""

import ast
import re
from collections.abc import Iterable, Iterator

from tfmigrate.analysis.tensorflow.domain.values import (
    Container,
    Entries,
    Instance,
    Node,
    Value,
    Visit,
    flatten,
    members,
    options,
)
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.native.keras_model.classes import Classes
from tfmigrate.transforms.native.keras_model.holders import STATE, NeedsStore

# They take an object's class along.
_SERIALIZES = re.compile(r"(?i)pickle|dill|yaml|joblib|shelve|numpy\.save|savemat|^(put|send|submit|apply_async)$")
_LAZY = ("zip", "map", "filter", "iter", "reversed", "enumerate")


def guard_containers(classes: Classes) -> None:
    facts = classes.facts
    with_state = {write.cell.owner for write in facts.writes if _holds_state(write.value, classes)}
    held = {one for write in facts.writes if classes.is_layer(write.cell.owner) for one in _identities(write.value)}
    for write in facts.writes:
        owner = write.cell.owner
        if not (isinstance(owner, Container) and owner in with_state):
            continue
        if write.target and not _is_noticed(owner, write.target, write.visit):
            raise NeedsStore
    for inner, handover in _nested(facts, with_state):
        # Keras looks into a container when it is handed one, and not again.
        if any(later.order > handover.order and not classes.units.is_moved(later) for _, later, _ in inner.cell.writes):
            raise NeedsStore
    for visit in facts.visits:
        if any(
            one in held or one in with_state for value in _put_to_the_test(facts, visit) for one in _identities(value)
        ):
            raise NeedsStore


def _nested(facts: ProgramIndex, containers: set[object]) -> Iterator[tuple[Container, Visit]]:
    """Those of the containers that are put into another, each with the statement that first does so."""
    first: dict[Container, Visit] = {}
    for write in (write for write in facts.writes if isinstance(write.cell.owner, Container)):
        for inner in (one for one in members(write.value) if isinstance(one, Container) and one in containers):
            first.setdefault(inner, write.visit)
    return iter(first.items())


def _holds_state(content: object, classes: Classes) -> bool:
    values = [] if isinstance(content, Value) else members(content)  # type: ignore[arg-type]
    parts = (part for value in values for part in flatten(value))
    return any((isinstance(part, Node) and part.kind in STATE) or classes.is_layer(part) for part in parts)


def _is_noticed(container: Container, change: ast.AST, visit: Visit) -> bool:
    """Whether Keras then counts just the weights that are in the container. One that it missed would never train."""
    if isinstance(change, ast.Call):
        return label(change) in ("append", "insert", "extend", "update")
    is_item = isinstance(visit.statement, ast.Assign) and isinstance(container.content, Entries)
    return is_item or isinstance(visit.statement, ast.AugAssign) and not isinstance(change, ast.Subscript)


def _put_to_the_test(facts: ProgramIndex, visit: Visit) -> Iterator[Value]:
    """What is pickled, asked for its exact type, or added to in a way that Keras's classes get wrong."""
    serializing = {call for call, reason in visit.impure if _SERIALIZES.search(reason)}
    for call in (call for call in visit.values if isinstance(call, ast.Call)):
        if call in serializing or label(call) == "type":
            yield from (visit.values[node] for node in ast.walk(call) if node in visit.values)
        elif isinstance(call.func, ast.Attribute) and _adds_badly(facts, call, call.func.attr):
            yield from facts.values(call.func.value, [visit])
    if isinstance(change := visit.statement, ast.AugAssign) and _is_lazy(facts, change.value):
        yield from facts.values(change.target, [visit])


def _adds_badly(facts: ProgramIndex, call: ast.Call, method: str) -> bool:
    if method == "update":
        given = (value for value in facts.values(call.args[0] if call.args else None) if isinstance(value, Container))
        is_listed = any(not isinstance(value.content, Entries) for value in given)
        return bool(call.keywords) or is_listed or any(_is_lazy(facts, argument) for argument in call.args)
    return method == "extend" and any(_is_lazy(facts, argument) for argument in call.args)


def _is_lazy(facts: ProgramIndex, expr: ast.expr) -> bool:
    values = (option for value in facts.values(expr) for option in options(value))
    is_spelled = isinstance(expr, ast.GeneratorExp) or (isinstance(expr, ast.Call) and label(expr) in _LAZY)
    return is_spelled or any(getattr(value, "is_iterator", False) for value in values)


def _identities(value: object) -> Iterable[object]:
    for part in flatten(value) if isinstance(value, Value) and not isinstance(value, Instance) else ():
        roots = (root for root in getattr(part, "roots", ()) if isinstance(root, tuple))
        yield from [part] if isinstance(part, Container) else roots
