"""For a record with branches, loops or datasets, whose operations call functions."""

import itertools
from collections.abc import Callable
from typing import Any

import tensorflow as tf

_serial = itertools.count()


def copy_functions(graph: tf.Graph, nodes: list[Any], library: Any, wanted: Callable[[str], Any] = str) -> set[str]:
    """Copies the functions that the nodes call. Returns the names of the nodes that reach a `wanted` operation.

    The copies get new names, since files from two processes may use one name for different functions.
    """
    known = {function.signature.name: function for function in graph.as_graph_def().library.function}
    suffix, reaches = f"_{next(_serial)}", dict[str, bool]()

    def follow(node: Any) -> bool:
        held = _held(node)
        called = [name for name in (node.op, *(function.name for function in held)) if name in known]
        for name in called:
            if name not in reaches:
                reaches[name] = False
                reaches[name] = any([follow(inner) for inner in known[name].node_def])  # noqa: C419
                known[name].signature.name += suffix
                library.function.append(known[name])
        node.op += suffix if node.op in known else ""
        for function in held:
            function.name += suffix if function.name in known else ""
        return bool(wanted(node.op)) or any(reaches[name] for name in called)

    return {node.name for node in nodes if follow(node)}


def rename_functions(graph_def: Any, taken: set[str]) -> None:
    library, suffix = graph_def.library, f"_{next(_serial)}"
    new = {name: name + suffix for function in library.function if (name := function.signature.name) in taken}
    for node in [*graph_def.node, *(inner for function in library.function for inner in function.node_def)]:
        node.op = new.get(node.op, node.op)
        for function in _held(node):
            function.name = new.get(function.name, function.name)
    for signature in (function.signature for function in library.function):
        signature.name = new.get(signature.name, signature.name)
    for pair in library.gradient:
        pair.function_name, pair.gradient_func = (new.get(n, n) for n in (pair.function_name, pair.gradient_func))


def _held(node: Any) -> list[Any]:
    return [name for each in node.attr.values() for name in ([each.func] if each.func.name else each.list.func)]
