"""A step holds each statement once, so it cannot stand for a graph that the host builds again, or builds on."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import Read, Run, Visit
from tfmigrate.transforms.native.binding.attributes import are_twins
from tfmigrate.transforms.native.slicing.units import Units


def refuse_rebuilt(units: Units, run: Run, visit: Visit) -> None:
    """`visit` is that of a unit which the run needs."""
    frame = visit.frame
    for twin in units.facts.frames_of[frame.scope] if frame.receiver else ():
        later = are_twins(frame, twin) and twin.caller and visit.order < twin.caller.order < run.visit.order
        if later and any(units.is_moved(other) for top in twin.body for other in top.subtree):
            raise run.visit.blocked(
                "TFM304",
                "this runs what a method built before it was called again",
                run.call,
                advice="Build each network in an object of its own.",
            )
    if any(isinstance(outer.statement, ast.For | ast.While) for outer in visit.ancestors() if outer is not visit):
        for read in (read for inner in units.own(visit) for read in inner.reads):
            if units.facts.holds_deferred(read.value) and any(_is_from_last_turn(units, read, w) for w in read.writers):
                raise read.visit.blocked("TFM304", "each turn of a loop adds to the graph of the last", read.expr)


def _is_from_last_turn(units: Units, read: Read, writer: Visit) -> bool:
    if not units.is_moved(writer) or writer.order < read.visit.order:
        return False
    shared = set(writer.ancestors()).intersection(read.visit.ancestors())
    repeating = (outer for outer in shared if isinstance(outer.statement, ast.For | ast.While) or _calls_back(outer))
    return not any(map(units.is_moved, repeating)) and any(
        write.cell is read.cell or write.cell.owner in read.parts for write in writer.writes
    )


def _calls_back(visit: Visit) -> bool:
    """A comprehension or a library's loop, within which a statement may run again."""
    own = (node for node in ast.walk(visit.statement) if hasattr(node, "generators"))
    return any(node.op == "argument" for node in visit.made) or any(True for _ in own)
