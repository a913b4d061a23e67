"""Moved code runs once for each step that is traced, and later than it did. That must not show."""

import ast
from collections.abc import Iterable

from tfmigrate.analysis.tensorflow.domain.values import Frame, Instance, Kind, Visit, Write
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.slicing.tactics import KeepWhole
from tfmigrate.transforms.native.slicing.units import Unit, slot_of

_HARMLESS = ("warnings.", "make_template", "tf.set_random_seed", "tf.random.set_", "a message")


def messages_in(unit: Unit) -> list[Visit]:
    """The statements that print or log figures while the unit runs."""
    visits = (inner for own in unit.visits for inner in own.subtree)
    return [visit for visit in visits if any(reason == "a message with figures" for _, reason in visit.impure)]


def unrepeatable(unit: Unit, bindings: Bindings, lifted: set[ast.AST]) -> bool:
    """Whether anything in the unit would go differently a second time. What is `lifted` runs only once."""
    for visit in (inner for own in unit.visits for inner in own.subtree):
        callers = {outer.frame.call for outer in visit.ancestors()}
        acting = (expr for expr, reason in visit.impure if not reason.startswith(_HARMLESS))
        if any(expr not in lifted and not callers & lifted for expr in acting):
            return True
        if any(event.action == "mutate" and _outlives(event.detail, bindings) for event in visit.events):
            return True
        if any(write.target and _is_shared(write, bindings) for write in visit.writes):
            return True
    return False


def check_headers(guards: Iterable[Unit], bindings: Bindings) -> None:
    """The test of an `if` and the arguments of a scope run again in each step that holds a part of the block."""
    for guard in guards:
        statement = guard.statement
        items = [item.context_expr for item in getattr(statement, "items", ())]
        scopes = [item for item in items if any(node.kind is Kind.SCOPE for node in bindings.facts.nodes_at(item))]
        header = {node for root in (scopes if items else bindings.roots(guard)) for node in ast.walk(root)}
        for visit in guard.visits:
            tops = (top for frame in visit.callees if frame.call in header for top in frame.body)
            acting = [reason for expr, reason in visit.impure if expr in header]
            acting += [reason for top in tops for inner in top.subtree for _, reason in inner.impure]
            changes = any(event.action == "mutate" and event.expr in header for event in visit.events)
            if changes or any(not reason.startswith(_HARMLESS) for reason in acting):
                if statement in bindings.units.pinned:
                    raise guard.blocked("TFM307", "this line would run again in a step, and may give another result")
                raise KeepWhole(statement)


def _outlives(root: object, bindings: Bindings) -> bool:
    return root != "shape" and not (isinstance(root, tuple) and bindings.units.is_moved(root[0]))


def _is_shared(write: Write, bindings: Bindings) -> bool:
    owner = write.cell.owner
    if isinstance(owner, Frame):
        return owner is not write.visit.frame and owner.scope in bindings.units.homes
    return not bindings.units.is_moved(owner.made_by) and not _is_overwritten(write, bindings)


def _is_overwritten(write: Write, bindings: Bindings) -> bool:
    """An attribute that moved code sets before it reads it carries nothing over."""
    cell = write.cell
    if not isinstance(cell.owner, Instance):
        return False
    reads = bindings.facts.reads_from[cell]
    return slot_of(cell) in bindings.locals or all(all(map(bindings.units.is_moved, read.writers)) for read in reads)
