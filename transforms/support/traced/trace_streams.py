"""Gives each seeded operation one stream of numbers. On its own, it would start again in every step that holds it."""

import collections
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from .trace_cuts import Cut

_STATELESS = {
    "RandomUniform": tf.raw_ops.StatelessRandomUniformV2,
    "RandomUniformInt": tf.raw_ops.StatelessRandomUniformIntV2,
    "RandomStandardNormal": tf.raw_ops.StatelessRandomNormalV2,
    "TruncatedNormal": tf.raw_ops.StatelessTruncatedNormalV2,
}
_PHILOX = 1


class Streams:
    def __init__(self, graph: tf.Graph) -> None:
        self._graph = graph
        self._states: dict[str, tf.Variable] = {}
        # For each operation, the nodes that take its place. Their graph keeps Python callbacks alive.
        self._stand_ins: dict[str, tf.Graph] = {}
        self._uses: collections.Counter[tuple[str, int]] = collections.Counter()

    def share(self, cut: Cut) -> dict[str, tf.Variable]:
        """Changes the cut's seeded operations, and returns the state that it now takes as inputs."""
        has_old_control_flow = any(node.op == "Switch" for node in cut.nodes.values())
        inner = (node for function in cut.graph_def.library.function for node in function.node_def)
        for node in [*cut.nodes.values(), *inner]:
            if "seed2" not in node.attr or not (node.attr["seed"].i or node.attr["seed2"].i):
                continue
            if cut.nodes.get(node.name) is node and not has_old_control_flow and self._can_stand_in(node):
                self._replace(cut, node)
            else:  # in a loop or a branch, later steps get a stream of their own
                key = node.name, node.attr["seed2"].i
                node.attr["seed2"].i += self._uses[key] << 32
                self._uses[key] += 1
        return {f"{name}/stream/state:0": state for name, state in self._states.items() if name in cut.nodes}

    def _can_stand_in(self, node: Any) -> bool:
        op = self._graph.get_operation_by_name(node.name)
        return all(tensor.dtype not in (tf.resource, tf.variant) for tensor in (*op.inputs, *op.outputs))

    def _replace(self, cut: Cut, node: Any) -> None:
        op = self._graph.get_operation_by_name(node.name)
        if op.name not in self._stand_ins:
            draw = self._from_state(op) if op.type in _STATELESS else _from_one_kernel(op)
            with tf.Graph().as_default() as graph, graph.name_scope(f"{op.name}/stream/"):
                tf.identity_n(draw(*(tf.compat.v1.placeholder(t.dtype, t.shape) for t in op.inputs)))
            self._stand_ins[op.name] = graph
        *parts, result = self._stand_ins[op.name].as_graph_def().node
        for part, source in zip(parts, node.input[: len(op.inputs)], strict=False):
            part.op, part.input[:] = "Identity", [source, *node.input[len(op.inputs) :]]
            part.attr["T"].type = part.attr["dtype"].type
            del part.attr["dtype"], part.attr["shape"]
        result.name = op.name
        cut.nodes.update({part.name: part for part in (*parts, result) if part.op != "Placeholder"})

    def _from_state(self, op: tf.Operation) -> Callable[..., Any]:
        """The stateless twin of the operation gives the same numbers, from a counter that a variable holds."""
        start = [0, op.get_attr("seed2"), op.get_attr("seed")]
        self._states[op.name] = tf.Variable(start, dtype=tf.int64, trainable=False)

        def draw(shape: tf.Tensor, *bounds: tf.Tensor) -> list[tf.Tensor]:
            handle = tf.compat.v1.placeholder(tf.resource, name="state")
            count = tf.cast(tf.reduce_prod(shape), tf.uint64)
            state = tf.bitcast(tf.raw_ops.RngReadAndSkip(resource=handle, alg=_PHILOX, delta=count), tf.uint64)
            rest = dict(zip(["minval", "maxval"], bounds, strict=False)) or {"dtype": op.outputs[0].dtype}
            return [_STATELESS[op.type](shape=shape, key=state[2:], counter=state[:2], alg=_PHILOX, **rest)]

        return draw


def _from_one_kernel(op: tf.Operation) -> Callable[..., Any]:
    """The operation has no such twin, so every step calls back to one function that holds it."""

    def alone(*inputs: tf.Tensor) -> Any:
        graph = tf.compat.v1.get_default_graph()
        return graph.create_op(op.type, list(inputs), attrs=dict(op.node_def.attr)).outputs

    kernel = tf.compat.v1.wrap_function(alone, [tf.TensorSpec(None, tensor.dtype) for tensor in op.inputs])

    def draw(*inputs: tf.Tensor) -> Any:
        return tf.py_function(kernel, list(inputs), [tensor.dtype for tensor in op.outputs])

    return draw
