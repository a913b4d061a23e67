"""A size in a shape was a `Dimension`. It is a plain `int` now, or None if it is unknown."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from tfmigrate.analysis.tensorflow.domain import sizes
from tfmigrate.analysis.tensorflow.domain.values import NONE, Container, Host, Items, Kind, Node, Value, known
from tfmigrate.analysis.tensorflow.names.meaning import written_for_tf1
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.api.rules import size_values
from tfmigrate.transforms.editing.program_files import File

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)
_ORDER = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def rewrite_dimensions(facts: ProgramIndex, files: list[File]) -> None:
    had_dimensions = _had_dimensions(files)
    for file in files:
        _drop_values(facts, file)
        for size in dict.fromkeys([*_operands(facts, file), *(_compared(facts, file) if had_dimensions else ())]):
            file.replace(size, f"{file.imports.support('sizes.Size')}({{0}})", size)
        if had_dimensions:
            _compare_shapes(facts, file)


def _had_dimensions(files: list[File]) -> bool:
    """A program that ran on TensorFlow 2's `compat.v1` had plain sizes, unless it turned them off."""
    text = "".join(file.text for file in files)
    if "enable_v2_tensorshape" in text or "enable_v2_behavior" in text:
        return False
    turned_off = "disable_v2_behavior" in text or "disable_v2_tensorshape" in text
    return turned_off or any(written_for_tf1(source_of(file.tree)) for file in files)


def _drop_values(facts: ProgramIndex, file: File) -> None:
    for node in (node for node in source_of(file.tree).nodes(ast.Attribute) if node.attr in ("value", "_value")):
        of_shape = any(isinstance(value, Host) and "shape" in value.roots for value in facts.values(node.value))
        is_size = of_shape or size_values.is_size(source_of(file.tree), node.value) or _is_size(facts, node.value)
        if is_size and isinstance(node.ctx, ast.Load) and ".dims" not in ast.unparse(node):
            file.replace(node, "{0}", node.value)


def _operands(facts: ProgramIndex, file: File) -> Iterator[ast.expr]:
    """The sizes that None or an `int` would fail for."""
    source = source_of(file.tree)
    for call in source.method_calls(*sizes.SIZE_METHODS):
        if isinstance(call.func, ast.Attribute) and _is_size(facts, call.func.value):
            yield call.func.value
    for node in source.nodes(ast.BinOp):
        if isinstance(node.op, _ARITHMETIC) and not facts.nodes_at(node):
            sides = (node.left,) if isinstance(node.op, ast.Mod) else (node.left, node.right)
            yield from _first_unknown(facts, *sides)
    for change in source.nodes(ast.AugAssign):
        on_host = not facts.nodes_at(change.target) and not facts.nodes_at(change.value)
        if isinstance(change.op, _ARITHMETIC) and on_host and _first_unknown(facts, change.target, change.value):
            yield change.value
    for test, left, right in _comparisons(facts, file):
        if isinstance(test.ops[0], _ORDER):
            yield from _first_unknown(facts, left, right)


def _compared(facts: ProgramIndex, file: File) -> Iterator[ast.expr]:
    """An unknown size was neither equal nor unequal to anything, and no size was None."""
    for test, left, right in _comparisons(facts, file):
        by_value = isinstance(test.ops[0], ast.Eq | ast.NotEq)
        if isinstance(right, ast.Constant) and right.value is None:
            if _is_size(facts, left) and _is_nothing_else(facts, left):
                yield from [left] if isinstance(test.ops[0], ast.NotEq) else _first_unknown(facts, left)
        elif by_value and _may_differ(file, test) and NONE not in (*facts.values(left), *facts.values(right)):
            # None is not equal to a number now either.
            both = all(_first_unknown(facts, side) for side in (left, right))
            yield from _first_unknown(facts, left, right) if both or isinstance(test.ops[0], ast.NotEq) else ()


def _compare_shapes(facts: ProgramIndex, file: File) -> None:
    for test, left, right in _comparisons(facts, file):
        if not isinstance(test.ops[0], ast.Eq | ast.NotEq) or not _may_differ(file, test):
            continue
        for shape, other in ((left, right), (right, left)):
            marks = _marks(facts, shape)
            if any(not mark.is_size and _may_be_unknown(mark) for mark in marks) and _is_nothing_else(facts, shape):
                call = file.imports.support("sizes.same_shape") + "({0}, {1})"
                file.replace(test, "not " * isinstance(test.ops[0], ast.NotEq) + call, shape, other)
                break


def _comparisons(facts: ProgramIndex, file: File) -> Iterator[tuple[ast.Compare, ast.expr, ast.expr]]:
    for test in source_of(file.tree).nodes(ast.Compare):
        if len(test.ops) == 1 and not facts.nodes_at(test.left) and not facts.nodes_at(test.comparators[0]):
            yield test, test.left, test.comparators[0]


def _may_differ(file: File, test: ast.Compare) -> bool:
    """What was asserted to be equal was known."""
    return not (isinstance(file.parents[test], ast.Assert) and isinstance(test.ops[0], ast.Eq))


@lru_cache(maxsize=1)
def _measured(facts: ProgramIndex) -> dict[ast.AST, list[Value]]:
    """The values of what is ever a shape or a size. `ProgramIndex.values` would take all host values for one."""
    seen = [pair for visit in facts.visits for pair in visit.values.items()]
    found: dict[ast.AST, list[Value]] = {expr: [] for expr, value in seen if sizes.measures(value)}
    for expr, value in seen:
        if expr in found:
            found[expr].append(value)
    return found


def _marks(facts: ProgramIndex, expr: ast.expr) -> list[sizes.Measure]:
    return sizes.measures(*_measured(facts).get(expr, ()))


def _is_size(facts: ProgramIndex, expr: ast.expr) -> bool:
    marks = _marks(facts, expr)
    return bool(marks) and all(mark.is_size for mark in marks)


def _is_nothing_else(facts: ProgramIndex, expr: ast.expr) -> bool:
    values = _measured(facts).get(expr, ())
    return all(isinstance(v, Host) and sizes.measures(v) and sizes.marked(v).roots == {"shape"} for v in values)


def _first_unknown(facts: ProgramIndex, *sides: ast.expr) -> list[ast.expr]:
    own = (side for side in sides if _is_size(facts, side))
    return [side for side in own if any(map(_may_be_unknown, _marks(facts, side)))][:1]


def _may_be_unknown(mark: sizes.Measure) -> bool:
    """Whether a placeholder behind the tensor leaves such a size open."""
    for node in mark.node.upstream() if mark.node else ():
        if node.kind is Kind.INPUT and node.op == "placeholder":
            first, *later = _open_sizes(node) or [False]
            if (mark.first and first) or (mark.later and any(later)):
                return True
    return False


def _open_sizes(placeholder: Node) -> list[bool]:
    shape = argument(placeholder.expr, 1, "shape") if isinstance(placeholder.expr, ast.Call) else None
    given = placeholder.visit.values.get(shape) if shape else None
    if isinstance(given, Container) and isinstance(given.content, Items):
        return [known(size, 0) is None for size in given.content.known]
    return [True, False]
