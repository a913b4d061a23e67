"""A node's inputs include those of every branch of its builder. This tells which it needs on all of them."""

from collections.abc import Callable, Collection

from tfmigrate.analysis.tensorflow.domain.values import NONE, Either, Kind, Node, Visit, upstream
from tfmigrate.analysis.tensorflow.modules import is_main_guard


def forks_around(node: Node) -> set[Visit]:
    outer = node.visit.ancestors()
    return {visit for visit in outer if len(visit.taken) > 1 and not is_main_guard(visit.statement)}


def may_avoid(roots: list[Node], sources: Collection[Node]) -> bool:
    """Whether each way from the roots to the sources passes a value for which the host may have picked another."""
    return not upstream(roots).keys().isdisjoint(sources) and not _has_way(roots, sources, lambda _: True)


def always_needs(root: Node, sources: Collection[Node]) -> bool:
    """Whether one way exists wherever the root does."""
    own = forks_around(root)
    return _has_way([root], sources, lambda node: forks_around(node) <= own)


def _has_way(roots: list[Node], sources: Collection[Node], is_open: Callable[[Node], bool]) -> bool:
    nodes, dependent = upstream(roots), set(sources)
    while more := {node for node in nodes if node not in dependent and not dependent.isdisjoint(node.inputs)}:
        dependent |= more
    reached, seen = list(roots), set(roots)
    for node in reached:  # grows as it is walked
        if node.kind is not Kind.VARIABLE and is_open(node):
            ahead = [one for one in node.inputs if one in dependent and one not in seen]
            ahead = [one for one in ahead if not has_rival(node, one, dependent)]
            seen.update(ahead)
            reached += ahead
    return not seen.isdisjoint(sources)


def has_rival(node: Node, source: Node, dependent: set[Node]) -> bool:
    """Whether the node's statement may have, in place of this input, something that is not `dependent`."""
    choices = (value.options for value in node.visit.values.values() if isinstance(value, Either))
    return any(source in choice and any(one != NONE and one not in dependent for one in choice) for choice in choices)
