"""Marks the host values that are a tensor's static shape or a size in it, which was a `Dimension` and not a number."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tfmigrate.analysis.tensorflow.domain.values import Host, Items, Node, Value, known, options

SIZE_METHODS = ("assert_is_compatible_with", "is_compatible_with", "merge_with")
_KEEPING_METHODS = ("merge_with", "with_rank", "with_rank_at_least", "with_rank_at_most")


@dataclass(frozen=True, slots=True)
class Measure:
    """Among a value's roots: it is the shape of this node, a slice of that, or one size."""

    node: Node | None
    is_size: bool = False
    # Whether it may hold the first size, which is the one that is mostly unknown, and any other.
    first: bool = True
    later: bool = True


def shape_of(node: Node | None) -> Host:
    return Host(frozenset({"shape", Measure(node)}))


def measures(*values: Value) -> list[Measure]:
    return [
        root
        for value in values
        for option in options(value)
        if type(option) is Host
        for root in option.roots
        if type(root) is Measure
    ]


def marked(value: Host, marks: Iterable[Measure] = ()) -> Host:
    """The value with these marks in place of its own."""
    own, new = measures(value), list(marks)
    return Host(value.roots.difference(own).union(new)) if own or new else value


def item(value: Host, key: ast.expr, index: Value) -> Host:
    if isinstance(key, ast.Slice):
        from_start = key.lower is None or getattr(key.lower, "value", None) == 0
        return marked(value, (replace(mark, first=mark.first and from_start) for mark in measures(value)))
    return _size(value, known(index))


def items(value: Host) -> Items:
    if not measures(value):
        return Items((), value)
    return Items((_size(value, 0),), _size(value, 1))


def _size(value: Host, index: object) -> Host:
    shapes = (mark for mark in measures(value) if not mark.is_size)
    return marked(value, (Measure(s.node, True, s.first and not index, index != 0 or not s.first) for s in shapes))


def computed(result: Host, *operands: Value) -> Host:
    """Arithmetic on a size gave a size."""
    return marked(result, (mark for mark in measures(*operands) if mark.is_size))


def returned(result: Host, method: str) -> Host:
    return result if method in _KEEPING_METHODS else marked(result)
