"""Turns whatever may start a variable into a function that draws its value."""

import inspect
import random
import weakref
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from .initializers import from_keras
from .variables import unwrap

Draw = Callable[[], Any]

_ONLY_OP_SEEDED = 87654321  # the graph seed that TensorFlow fills in when only `seed=` is given
_random_results: "weakref.WeakKeyDictionary[Any, dict[str, Any]]" = weakref.WeakKeyDictionary()


def forget_draws() -> None:
    """Until this is called, variables that start from one random tensor get the same values."""
    _random_results.clear()


def from_value(value: Any, dtype: Any = None) -> Draw:
    """For an array, a tensor, a variable or a function of no arguments, which runs once, now."""
    value = unwrap(value)
    if isinstance(value, tf.Variable):
        return lambda: value.read_value()
    if callable(value):
        compute = tf.function(lambda: tf.convert_to_tensor(value(), dtype), autograph=False)
        traced = compute.get_concrete_function()
        return lambda: evaluate(traced.outputs[0])
    if any(map(tf.is_symbolic_tensor, tf.nest.flatten(value))):
        symbolic = tf.convert_to_tensor(value, dtype)
        return lambda: evaluate(symbolic)
    with tf.init_scope():
        constant = tf.convert_to_tensor(value, dtype)
    return lambda: constant


def from_initializer(initializer: Any, shape: list[int], dtype: Any) -> Draw:
    """For an initializer's name, class or instance, or a function of `(shape, dtype)`."""
    stream = random.getstate()  # Keras takes its seeds from there
    if isinstance(initializer, str):
        initializer = keras.initializers.get(initializer)
    if inspect.isclass(initializer):
        initializer = initializer()
    random.setstate(stream)
    initializer = from_keras(initializer)
    library = type(initializer).__module__
    if library.startswith("keras."):
        return lambda: initializer(shape, dtype=dtype.name)
    is_stock = library.startswith(("tensorflow.", f"{__package__}."))
    if is_stock and not any(map(tf.is_symbolic_tensor, vars(initializer).values())):
        return lambda: initializer(shape, dtype=dtype)
    extra = {"partition_info": None} if "partition_info" in inspect.signature(initializer).parameters else {}
    return from_value(lambda: initializer(shape, dtype=dtype, **extra), dtype)


def value_now(value: Any, dtype: Any = None) -> Any:
    """An eager tensor, even in a trace. The value may not depend on an input."""
    if not any(map(tf.is_symbolic_tensor, tf.nest.flatten(value))):
        with tf.init_scope():
            return tf.convert_to_tensor(value, dtype)
    tensor = tf.convert_to_tensor(value, dtype)
    with tf.init_scope():
        return evaluate(tensor)


def evaluate(tensor: Any) -> Any:
    """Computes a traced tensor that depends on no argument of its function, by running its operations again."""
    results: dict[Any, Any] = {}

    def value_of(item: Any) -> Any:
        if not tf.is_symbolic_tensor(item):
            return item
        if item.op not in results:
            results[item.op] = outputs_of(item.op)
        return results[item.op][item.value_index]

    def outputs_of(op: Any) -> Any:
        if not op.inputs and op.type != "Const":
            for outside, inside in op.graph.captures:
                if inside.op is op:
                    return [value_of(outside)]
            raise ValueError(f"The initial value of a variable cannot depend on the input `{op.name}`.")
        inputs = [value_of(item) for item in op.inputs]
        if not op.op_def.is_stateful or any(item.dtype == tf.resource for item in inputs):
            return _run(op, inputs)
        drawn = _random_results.setdefault(op.graph, {})
        if op.name not in drawn:
            drawn[op.name] = _run(op, inputs)
        return drawn[op.name]

    return value_of(tensor)


def _run(op: Any, inputs: list[Any]) -> Any:
    if op.type == "Const":
        return [tf.constant(tf.make_ndarray(op.get_attr("value")), op.outputs[0].dtype)]
    attributes = op.node_def.attr
    # An operation with a seed of its own starts its stream afresh only in a new function.
    seeded = "seed" in attributes and attributes["seed"].i == _ONLY_OP_SEEDED
    if seeded or not hasattr(tf.raw_ops, op.type) or any("func" in spec.type for spec in op.op_def.attr):
        return _run_in_function(op, inputs)
    function = getattr(tf.raw_ops, op.type)
    parameters = list(inspect.signature(function).parameters)
    arguments = {name: op.get_attr(name) for name in parameters[len(op.op_def.input_arg) :] if name in attributes}
    remaining = iter(inputs)
    for parameter, spec in zip(parameters, op.op_def.input_arg, strict=False):
        if spec.number_attr or spec.type_list_attr:
            count = op.get_attr(spec.number_attr) if spec.number_attr else len(op.get_attr(spec.type_list_attr))
            arguments[parameter] = [next(remaining) for _ in range(count)]
        else:
            arguments[parameter] = next(remaining)
    return tf.nest.flatten(function(**arguments))


def _run_in_function(op: Any, inputs: list[Any]) -> Any:
    functions = op.graph.as_graph_def()
    del functions.node[:]

    def copy() -> Any:
        tf.graph_util.import_graph_def(functions)
        graph = tf.constant(0).graph
        return list(graph.create_op(op.type, inputs, attrs=dict(op.node_def.attr)).outputs)

    return tf.function(copy, autograph=False)()
