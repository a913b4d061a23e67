"""Moved code runs once for each step that is traced, and later than it did. That must not show."""

import ast

from tfmigrate.analysis.trace import Frame, Visit, Write
from tfmigrate.analysis.values import Instance
from tfmigrate.transforms.graph.bindings import Bindings
from tfmigrate.transforms.graph.units import Unit, slot_of

_HARMLESS = ("warnings.", "make_template", "tf.set_random_seed", "tf.random.set_")


def messages_in(unit: Unit) -> list[Visit]:
    """The statements that print or log figures while the unit runs."""
    visits = (inner for own in unit.visits for inner in own.subtree)
    return [visit for visit in visits if any(reason == "a message with figures" for _, reason in visit.impure)]


def unrepeatable(unit: Unit, bindings: Bindings, lifted: set[ast.AST]) -> bool:
    """Whether anything in the unit would go differently a second time. What is `lifted` runs only once."""
    for visit in (inner for own in unit.visits for inner in own.subtree):
        callers = {outer.frame.call for outer in visit.ancestors()}
        acting = (expr for expr, reason in visit.impure if not reason.startswith((*_HARMLESS, "a message")))
        if any(expr not in lifted and not callers & lifted for expr in acting):
            return True
        if any(event.action == "mutate" and _outlives(event.detail, bindings) for event in visit.events):
            return True
        if any(write.target and _is_shared(write, bindings) for write in visit.writes):
            return True
    return False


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
    reads = (read for visit in bindings.facts.visits for read in visit.reads if read.cell is cell)
    return slot_of(cell) in bindings.locals or all(all(map(bindings.units.is_moved, read.writers)) for read in reads)
