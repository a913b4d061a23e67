"""Gives each seeded operation one stream of numbers. On its own, it would start again in every step that holds it."""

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


class _Stream:
    """What the steps that hold one operation share."""

    def __init__(self) -> None:
        self.uses = 0
        self.state: tf.Variable | None = None
        # The nodes that take the operation's place. Their graph keeps Python callbacks alive.
        self.stand_in: tf.Graph | None = None


def share_streams(graph: tf.Graph, cut: Cut, streams: dict[Any, _Stream]) -> dict[str, tf.Variable]:
    """Changes the cut's seeded operations, and returns the state that it now takes as inputs."""
    has_old_control_flow, states = any(node.op == "Switch" for node in cut.nodes.values()), {}
    for node in cut.seeded_nodes():
        stream = streams.setdefault((node.name, node.attr["seed2"].i), _Stream())
        is_outermost = cut.nodes.get(node.name) is node and not has_old_control_flow
        if is_outermost and {tf.resource, tf.variant}.isdisjoint(_types(op := graph.get_operation_by_name(node.name))):
            _replace(cut, op, stream)
            states[f"{node.name}/stream/state:0"] = stream.state
        else:  # in a loop or a branch, later steps get a stream of their own
            node.attr["seed2"].i += stream.uses << 32
            stream.uses += 1
    return {name: state for name, state in states.items() if state is not None}


def _types(op: tf.Operation) -> list[tf.DType]:
    return [tensor.dtype for tensor in (*op.inputs, *op.outputs)]


def _replace(cut: Cut, op: tf.Operation, stream: _Stream) -> None:
    if stream.stand_in is None:
        if op.type in _STATELESS:
            stream.state = tf.Variable([0, op.get_attr("seed2"), op.get_attr("seed")], False, dtype=tf.int64)
        draw = _from_state(op) if op.type in _STATELESS else _from_one_kernel(op)
        with tf.Graph().as_default() as stream.stand_in, stream.stand_in.name_scope(f"{op.name}/stream/"):
            tf.identity_n(draw(*(tf.compat.v1.placeholder(t.dtype, t.shape) for t in op.inputs)))
    *parts, result = stream.stand_in.as_graph_def().node
    inputs, count = cut.nodes[op.name].input, len(op.inputs)
    for part, source in zip(parts, inputs[:count], strict=False):
        part.op, part.input[:] = "Identity", [source, *inputs[count:]]
        part.attr["T"].type = part.attr["dtype"].type
        del part.attr["dtype"], part.attr["shape"]
    result.name = op.name
    cut.nodes.update({part.name: part for part in (*parts, result) if part.op != "Placeholder"})


def _from_state(op: tf.Operation) -> Callable[..., Any]:
    """The stateless twin of the operation gives the same numbers, from a counter that a variable holds."""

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
