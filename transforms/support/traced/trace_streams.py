"""Gives each seeded operation one stream of numbers. On its own, it would start again in every step that holds it."""

import copy
import re
import uuid
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from .trace_cuts import Cut, is_seeded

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
        # In a branch or a loop, the functions that take its place. The last is the one to call.
        self.functions: list[Any] = []


def share_streams(graph: tf.Graph, cut: Cut, streams: dict[Any, _Stream]) -> dict[str, tf.Variable]:
    """Changes the cut's seeded operations, and returns the state that it now takes as inputs."""
    has_old_control_flow, states = any(node.op == "Switch" for node in cut.nodes.values()), {}
    if not any("Dataset" in node.op for node in cut.nodes.values()):  # their streams start again with each iterator
        _share_inner_streams(cut, streams)
    for node in cut.seeded_nodes():
        stream = streams.setdefault((node.name, node.attr["seed2"].i), _Stream())
        is_outermost = cut.nodes.get(node.name) is node and not has_old_control_flow
        if is_outermost and {tf.resource, tf.variant}.isdisjoint(_types(op := graph.get_operation_by_name(node.name))):
            _replace(cut, op, stream)
            states[f"{node.name}/stream/state:0"] = stream.state
        else:  # later steps get a stream of their own
            node.attr["seed2"].i += stream.uses << 32
            stream.uses += 1
    return {name: state for name, state in states.items() if state is not None}


def _share_inner_streams(cut: Cut, streams: dict[Any, _Stream]) -> None:
    library = cut.definition.library.function
    for function in list(library):
        origin = re.sub(r"(_rewritten\w*)?_\d+$", "", function.signature.name)
        for node in (node for node in function.node_def if node.op in _STATELESS and is_seeded(node)):
            stream = streams.setdefault((origin, node.name), _Stream())
            stream.functions = stream.functions or _drawing_functions(node)
            library.extend(stream.functions)
            node.op = stream.functions[-1].signature.name
            for key in [key for key in node.attr if not key.startswith("_")]:
                del node.attr[key]


def _drawing_functions(node: Any) -> list[Any]:
    """A branch or a loop takes no further input, so they find their counter by its name."""
    name, start = f"draw_{uuid.uuid4().hex}", [0, node.attr["seed2"].i, node.attr["seed"].i]
    dtype = tf.as_dtype(node.attr["Tout" if "Tout" in node.attr else "dtype"].type)

    def draw(*inputs: tf.Tensor) -> tf.Tensor:
        handle = tf.raw_ops.VarHandleOp(dtype=tf.int64, shape=[3], shared_name=name)

        def begin() -> bool:
            tf.raw_ops.AssignVariableOp(resource=handle, value=tf.constant(start, tf.int64))
            return True

        tf.cond(tf.raw_ops.VarIsInitializedOp(resource=handle), lambda: True, begin)
        return _from_state(node.op, dtype, handle, *inputs)

    shape, bounds = tf.zeros([1], node.attr["T"].type), [tf.constant(end, dtype) for end in (0, 1) if dtype.is_integer]
    specs = [tf.TensorSpec(None, each.dtype) for each in (shape, *bounds)]
    concrete = tf.function(draw, autograph=False).get_concrete_function(*specs)
    concrete(shape, *bounds)  # draws nothing, and starts the counter before the turns of a loop can race to
    outer = copy.deepcopy(concrete.function_def)
    outer.ret["output"] = outer.ret.pop(outer.signature.output_arg[0].name)
    outer.signature.name, outer.signature.output_arg[0].name = name, "output"  # as the operation called it
    return [*concrete.graph.as_graph_def().library.function, outer]


def _types(op: tf.Operation) -> list[tf.DType]:
    return [tensor.dtype for tensor in (*op.inputs, *op.outputs)]


def _replace(cut: Cut, op: tf.Operation, stream: _Stream) -> None:
    if stream.stand_in is None:

        def from_state(*inputs: tf.Tensor) -> list[tf.Tensor]:
            handle = tf.compat.v1.placeholder(tf.resource, name="state")
            return [_from_state(op.type, op.outputs[0].dtype, handle, *inputs)]

        if op.type in _STATELESS:
            stream.state = tf.Variable([0, op.get_attr("seed2"), op.get_attr("seed")], False, dtype=tf.int64)
        draw = from_state if op.type in _STATELESS else _from_one_kernel(op)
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


def _from_state(kind: str, dtype: tf.DType, handle: tf.Tensor, shape: tf.Tensor, *bounds: tf.Tensor) -> tf.Tensor:
    """The stateless twin of an operation gives the same numbers, from a counter that a variable holds."""
    count = tf.cast(tf.reduce_prod(shape), tf.uint64)
    state = tf.bitcast(tf.raw_ops.RngReadAndSkip(resource=handle, alg=_PHILOX, delta=count), tf.uint64)
    rest = dict(zip(["minval", "maxval"], bounds, strict=False)) or {"dtype": dtype}
    return _STATELESS[kind](shape=shape, key=state[2:], counter=state[:2], alg=_PHILOX, **rest)


def _from_one_kernel(op: tf.Operation) -> Callable[..., Any]:
    """The operation has no such twin, so every step calls back to one function that holds it."""

    def alone(*inputs: tf.Tensor) -> Any:
        graph = tf.compat.v1.get_default_graph()
        return graph.create_op(op.type, list(inputs), attrs=dict(op.node_def.attr)).outputs

    kernel = tf.compat.v1.wrap_function(alone, [tf.TensorSpec(None, tensor.dtype) for tensor in op.inputs])

    def draw(*inputs: tf.Tensor) -> Any:
        return tf.py_function(kernel, list(inputs), [tensor.dtype for tensor in op.outputs])

    return draw
