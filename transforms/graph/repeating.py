"""Moved code runs once for each step that is traced, and later than it did. That must not show."""

import ast

from tfmigrate.analysis.trace import Frame, Visit
from tfmigrate.analysis.values import Container, Instance
from tfmigrate.transforms.graph.bindings import Bindings, slot_of
from tfmigrate.transforms.graph.units import Unit

# They tell about the graph, and change nothing.
_HARMLESS = (
    "print",
    "logging.",
    "tf.logging",
    "absl.logging",
    "pprint.",
    "warnings.",
    "info",
    "debug",
    "make_template",
    "tf.set_random_seed",
    "tf.random.set_",
)


def unrepeatable(unit: Unit, bindings: Bindings, lifted: set[ast.AST]) -> tuple[Visit, ast.AST, str] | None:
    """The first thing in the unit that would go differently a second time. What is `lifted` runs only once."""
    units = bindings.units
    for visit in (inner for own in unit.visits for inner in own.subtree):
        for expr, reason in visit.impure:
            if not reason.startswith(_HARMLESS) and not any(
                e in lifted for e in (expr, *(o.frame.call for o in visit.ancestors()))
            ):
                return visit, expr, f"`{reason}`" if " " not in reason else reason
        for event in visit.events:
            made_by = event.detail[0] if event.action == "mutate" and isinstance(event.detail, tuple) else None
            if event.action == "mutate" and event.detail != "shape" and not (made_by and units.is_moved(made_by)):
                return visit, visit.statement, "a change to a host object"
        for write in visit.writes:
            owner = write.cell.owner
            if isinstance(owner, Frame):
                outside = owner.scope in units.homes and owner is not units.owner(visit).frame  # type: ignore[union-attr]
                shared = outside or (owner is not visit.frame and owner.scope in units.homes)
            elif isinstance(owner, Instance | Container):
                shared = not units.is_moved(owner.made_by) and not _is_overwritten(write, bindings)
            else:
                shared = False
            if shared and write.target:
                return visit, write.target, f"a change to `{write.cell.name or ast.unparse(write.target)}`"
    return None


def _is_overwritten(write: object, bindings: Bindings) -> bool:
    """An attribute that moved code sets before it reads it carries nothing over."""
    cell = write.cell  # type: ignore[attr-defined]
    if not isinstance(cell.owner, Instance):
        return False
    reads = (read for visit in bindings.facts.visits for read in visit.reads if read.cell is cell)
    return slot_of(cell) in bindings.locals or all(all(map(bindings.units.is_moved, read.writers)) for read in reads)
