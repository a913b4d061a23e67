"""Merges the values that different paths give."""

from collections.abc import Iterable

from tfmigrate.analysis.tensorflow.domain.values import HOST, NONE, UNSET, Const, Either, Host, Unknown, Value


def join(values: Iterable[Value | None]) -> Value:
    """A value that may be any of these."""
    distinct: dict[Value, None] = {}
    roots: frozenset[object] | None = None
    origin = ""
    for value in values:
        if value is None or value is UNSET:
            continue
        for option in value.options if type(value) is Either else (value,):
            if isinstance(option, Host):
                origin = option.origin if type(option) is Unknown else origin
                roots = option.roots if roots is None else roots | option.roots
            else:
                distinct[option] = None
    if not distinct:
        return HOST if roots is None else _host(roots, origin)
    if len(distinct) == 1 and roots is None:
        return next(iter(distinct))
    constants = [v for v in distinct if isinstance(v, Const) and v != NONE]
    if len(constants) > 1 or (constants and roots is not None):
        distinct = {v: None for v in distinct if v not in constants}
        roots = roots or frozenset()
    merged = [*distinct, *([] if roots is None else [_host(roots, origin)])]
    return Either(tuple(merged)) if len(merged) > 1 else merged[0]


def join_two(first: Value, second: Value) -> Value:
    """`join`, with a short way for the commonest pairs: most values in a loop come out as they were."""
    kind = type(first)
    if kind is type(second) and first is not UNSET and second is not UNSET:
        if type(first) is Host and type(second) is Host:
            return first if second.roots <= first.roots else Host(first.roots | second.roots)
        if kind not in (Either, Unknown) and first == second:
            return first
    return join((first, second))


def _host(roots: frozenset[object], origin: str) -> Host:
    return Unknown(roots, origin) if origin else Host(roots)
