"""A random start has to become a function, to give new numbers each time that its variable is initialized."""

import ast
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.domain.values import Frame, Node, Read, Visit, upstream
from tfmigrate.analysis.tensorflow.names.groups import RANDOM_OPS
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.editing.program_files import Files


def draw_again(facts: ProgramIndex, files: Files, variable: Node) -> None:
    random = {node.expr for node in upstream(variable.inputs) if RANDOM_OPS.match(node.op)}
    if not random or not isinstance(variable.expr, ast.Call):
        return
    start = argument(variable.expr, *((0, "initial_value") if variable.op == "Variable" else (3, "initializer")))
    covered: set[ast.AST] = set()
    for drawn, visit in _origins(facts, start, variable.visit) if start else ():
        file, inside = files[visit.frame.path], set(ast.walk(drawn))
        covered |= inside
        if random & inside and drawn not in file.redrawn:
            file.redrawn.add(drawn)
            bound = ", ".join(f"{name}={name}" for name in _rebound_names(facts, drawn))
            file.replace(drawn, f"lambda{' ' * bool(bound)}{bound}: {{0}}", drawn)
    if random - covered:
        raise variable.visit.blocked("TFM306", "this variable is initialized again from a value drawn elsewhere")


def _origins(facts: ProgramIndex, start: ast.expr, visit: Visit) -> Iterator[tuple[ast.expr, Visit]]:
    """The expression itself or, for a name that serves nothing else, what was assigned or passed to it."""
    read = next((read for read in visit.reads if read.expr is start and read.cell.owner is visit.frame), None)
    if read is None:
        yield start, visit
        return
    for writer in read.writers:
        contexts = facts.visits_of[writer.statement]
        others = (other for other in facts.reads_after(contexts) if other.cell.name == read.cell.name)
        alone = all(other.expr is start for other in others if other.visit.frame.scope is visit.frame.scope)
        source = _given(read, writer) if alone and not _is_shared(facts, read, writer) else None
        yield from _origins(facts, source, writer) if source else ()


def _is_shared(facts: ProgramIndex, read: Read, writer: Visit) -> bool:
    return any(other.expr is not read.expr and writer in other.writers for other in facts.reads_from[read.cell])


def _given(read: Read, writer: Visit) -> ast.expr | None:
    frame, statement = read.visit.frame, writer.statement
    if writer is frame.caller and isinstance(frame.call, ast.Call):
        passed = (*frame.call.args, *(keyword.value for keyword in frame.call.keywords))
        return next((value for value in passed if writer.values.get(value) == read.value), None)
    plain = isinstance(statement, ast.Assign) and [type(target) for target in statement.targets] == [ast.Name]
    return statement.value if plain and isinstance(statement, ast.Assign) else None


def _rebound_names(facts: ProgramIndex, drawn: ast.expr) -> list[str]:
    """The names that will have other values by the time that it is drawn again."""
    found: dict[str, None] = {}
    for read in (read for part in ast.walk(drawn) for read in facts.reads_of.get(part, ())):
        changes = any(time > read.time and visit not in read.writers for time, visit, _ in read.cell.writes)
        if isinstance(read.expr, ast.Name) and (changes or _is_set_in_turns(read)):
            found[read.expr.id] = None
        elif changes:
            raise read.visit.blocked("TFM306", f"this is drawn again after `{read.cell.name}` has changed", read.expr)
    own = {node.id for node in ast.walk(drawn) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return [name for name in found if name not in own]


def _is_set_in_turns(read: Read) -> bool:
    frame = read.cell.owner
    holders = (outer for writer in read.writers for outer in writer.ancestors() if outer.frame is frame)
    in_comprehension = isinstance(frame, Frame) and hasattr(frame.scope, "generators")
    return in_comprehension or any(isinstance(outer.statement, ast.For | ast.While) for outer in holders)
