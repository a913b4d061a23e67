"""Has a Keras layer keep its weights in the weight store, and behave as it did in a TensorFlow 1 graph."""

import contextlib
import functools
import inspect
import random
import re
from collections.abc import Iterator
from typing import Any

import keras
import tensorflow as tf

from ..networks import layer_ops
from ..networks.averages import moving_statistics
from ..state import initial_values
from ..state.scopes import snake_case
from ..state.variables import Weight, creating_eagerly
from ..state.weight_store import store
from . import keras_arguments, keras_backend

_WITH_WEIGHTS = re.compile(r"Dense|.*Conv.*|Embedding|.*Normalization|PReLU|LSTM.*|GRU.*|.*RNN.*|Bidirectional")
# The layers that are being constructed or built. Those that they make are theirs to keep.
_makers: list[Any] = []
_default_training = [False]


def adopt(kind: Any, args: Any, options: dict[str, Any]) -> Any:
    """A new layer of this class. A builder that runs again gets the layer of its first run, if that has weights."""
    if _makers or kind is Sequential or (_is_stock(kind) and not _WITH_WEIGHTS.fullmatch(kind.__name__)):
        return _new(kind, args, options)
    key = store.space.naming.unique("keras layer")
    if key not in store.space.layers:
        store.space.layers[key] = _new(kind, args, options)
        return store.space.layers[key]
    layer = store.space.layers[key]
    _take_name(kind, layer.given_name)
    if _is_stock(kind) and "activation" in vars(layer):  # the function may hold tensors of this trace
        layer.activation = keras_arguments.translated(kind, args, options).get("activation", layer.activation)
    return layer


def set_learning_phase(value: Any) -> None:
    """What `training` is for a layer that is not told."""
    _default_training[0] = bool(value)


def variables_of(layer: Any, trainable: bool | None = None) -> list[Any]:
    """The `tf.Variable`s of a layer, or those of one sort. A model lists them layer by layer."""
    if trainable is not None:
        return [weight.value for weight in (layer.trainable_weights if trainable else layer.non_trainable_weights)]
    inner = layer.layers if isinstance(layer, Sequential | keras.Model) else ()
    found = [variable for each in inner for variable in variables_of(each)]
    return list(dict.fromkeys([*found, *variables_of(layer, True), *variables_of(layer, False)]))


def _new(kind: Any, args: Any, options: dict[str, Any]) -> Any:
    if kind is Sequential:
        stack = Sequential(*args, **options)
        return _adapted(stack, args[1] if len(args) > 1 else options.get("name"), None)
    if not _is_stock(kind):
        # The layer outlives this trace, and may keep its constants.
        args, options = [_lasting(item) for item in args], {key: _lasting(item) for key, item in options.items()}
        with creating_eagerly(), _weights_in_store(kind), _making(kind):
            layer = kind(*args, **options)
        _track_plain_variables(layer)
        is_numbered = re.fullmatch(rf"{snake_case(kind.__name__)}(_\d+)?", layer.name)
        return _adapted(layer, None if is_numbered else layer.name, options.get("dtype"))
    given = keras_arguments.translated(kind, args, options)
    name = given.pop("name", None)
    # Keras checks these, which it cannot do for a tensor.
    late = {key: given[key] for key in ("rate", "noise_shape") if key in given and kind is keras.layers.Dropout}
    given.update({key: 0.0 if key == "rate" else None for key in late})
    with creating_eagerly(), _weights_in_store(kind), _copyable(given.get("layer")):
        layer = kind(**given)
    vars(layer).update(late, declared_input=keras_arguments.declared_input(kind, options))
    return _adapted(layer, name, given.get("dtype"))


def _lasting(value: Any) -> Any:
    return initial_values.value_now(value) if tf.is_symbolic_tensor(value) else value


def _copyable(layer: Any) -> Any:
    """A wrapper copies its layer through a description, which holds only the names of functions and classes."""
    parts = [part if inspect.isfunction(part) else type(part) for part in vars(getattr(layer, "cell", Any)).values()]
    return keras.saving.custom_object_scope({part.__name__: part for part in parts if not _is_stock(part)})


@contextlib.contextmanager
def _making(maker: Any) -> Iterator[None]:
    _makers.append(maker)
    try:
        yield
    finally:
        _makers.pop()


def _take_name(kind: Any, given: str | None) -> str:
    """Layers without a name are numbered for each graph, where Keras now counts through the whole process."""
    stem = snake_case(kind.__name__)
    return given or store.space.naming.unique(f"layer names/{stem}").removeprefix("layer names/")


def _is_stock(kind: Any) -> bool:
    return str(kind.__module__).startswith("keras.")


def _adapted(layer: Any, given_name: str | None, dtype: Any) -> Any:
    kind = type(layer)
    name = _take_name(kind, given_name)
    layer.name, layer.given_name = name.replace("/", "."), given_name
    parameters = list(inspect.signature(kind.call).parameters)[1:]
    takes_dtype = dtype is None and kind is not keras.layers.Embedding

    def call_in_scope(self: Any, *args: Any, **kwargs: Any) -> Any:
        nonlocal takes_dtype
        if not args and "inputs" in kwargs:
            args = (kwargs.pop("inputs"),)
        if "training" in parameters[1 : len(args)]:  # Keras would pass it a second time
            place = parameters.index("training")
            args, kwargs = args[:place], {**dict(zip(parameters[place:], args[place:], strict=False)), **kwargs}
        first: Any = next(iter(tf.nest.flatten((args, kwargs))), None)
        if takes_dtype and getattr(first, "dtype", None) in ("float16", "float64"):
            for each in self._flatten_layers():
                each.dtype_policy = tf.as_dtype(first.dtype).name
        takes_dtype = False
        if isinstance(self, keras.layers.RNN | keras.layers.Bidirectional):
            kwargs["training"] = False  # they drop nothing, and would test a tensor in Python
        elif _default_training[0] and self._call_has_training_arg:
            told = (kwargs.get("training"), self._get_call_context().get_value("training"))
            kwargs["training"] = next((value for value in told if value is not None), True)
        with store.name_scope(name), _weights_in_store(kind):
            if not self.built and not _is_stock(kind):
                _build_own(self, kind, args[0] if args else first)
            return kind.__call__(self, *args, **kwargs)

    members: dict[str, Any] = {"__call__": call_in_scope, "__module__": kind.__module__}
    if not hasattr(kind, "apply"):
        members["apply"] = call_in_scope
    if kind in _CALLS:
        members["call"] = _CALLS[kind]
    if kind is keras.layers.TimeDistributed:
        layer.built = True  # the inner layer is built by its own call
    layer.autocast = kind is keras.layers.Dense
    layer._allow_non_tensor_positional_args = True
    if isinstance(layer, keras.layers.Bidirectional):
        for half in (layer.forward_layer, layer.backward_layer):
            half.build = _in_name_scope(half.name, half.build)
    layer.build = _weights_in_store(kind)(layer.build)
    object.__setattr__(layer, "__class__", type(kind.__name__, (kind,), members))
    return layer


def _build_own(layer: Any, kind: Any, inputs: Any) -> None:
    """Keras would pass tuples for shapes, or run `call` one more time to build the inner layers."""
    if not _is_stock(kind.build):
        with creating_eagerly(), _making(layer):
            kind.build(layer, tf.nest.map_structure(lambda x: tf.TensorShape(getattr(x, "shape", None)), inputs))
    _track_plain_variables(layer)
    layer.built = True


def _track_plain_variables(layer: Any) -> None:
    """Keras no longer counts a `tf.Variable` in an attribute among the layer's weights."""
    for key, held in list(vars(layer).items()):
        for item in () if key.startswith("_tracke") else tf.nest.flatten(held):
            if isinstance(item, tf.Variable):
                layer._tracker.unlock()
                layer._track_variable(Weight.of(item))


class Sequential(keras.layers.Layer):
    """Calls its layers in turn. If the first declares its input, each is built as it is added."""

    def __init__(self, layers: Any = None, name: str | None = None) -> None:
        super().__init__(name=name)
        self.layers: list[Any] = []
        self.declared_input = self.next_input = None
        for layer in layers or ():
            self.add(layer)

    def add(self, layer: Any) -> None:
        if not self.layers:
            self.declared_input = self.next_input = getattr(layer, "declared_input", None)
        self.layers.append(layer)
        if self.next_input is not None:
            traced = tf.function(lambda inputs: layer(inputs), autograph=False).get_concrete_function(self.next_input)
            self.next_input = tf.nest.map_structure(_spec_of, traced.structured_outputs)

    def call(self, inputs: Any, training: Any = None) -> Any:
        for layer in self.layers:
            inputs = layer(inputs)
        return inputs


def _spec_of(tensor: Any) -> Any:
    return tf.TensorSpec(tensor.shape, tensor.dtype)


def _merging(kind: Any) -> Any:
    return lambda inputs, *args, **options: adopt(kind, args, options)(inputs)


add = _merging(keras.layers.Add)
average = _merging(keras.layers.Average)
concatenate = _merging(keras.layers.Concatenate)
maximum = _merging(keras.layers.Maximum)
minimum = _merging(keras.layers.Minimum)
multiply = _merging(keras.layers.Multiply)
subtract = _merging(keras.layers.Subtract)


def _in_name_scope(name: str, build: Any) -> Any:
    @functools.wraps(build)
    def scoped(*args: Any, **kwargs: Any) -> Any:
        with store.name_scope(name):
            return build(*args, **kwargs)

    return scoped


@contextlib.contextmanager
def _weights_in_store(kind: Any) -> Iterator[None]:
    """Meanwhile every Keras layer adds its weights to the store, and Keras's own leave Python's `random` alone."""
    outer, stream = keras.layers.Layer.add_weight, random.getstate()
    keras.layers.Layer.add_weight = _add_weight
    try:
        yield
    finally:
        keras.layers.Layer.add_weight = outer
        if _is_stock(kind):
            random.setstate(stream)


def _add_weight(
    layer: Any,
    *args: Any,
    name: str | None = None,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool | None = None,
    constraint: Any = None,
    **unused: Any,
) -> Any:
    for value in args:
        name, shape = (value, shape) if isinstance(value, str) else (name, value)
    dtype = tf.as_dtype(dtype or layer.variable_dtype)
    initializer = initializer or ("glorot_uniform" if dtype.is_floating else "zeros")
    draw = initial_values.from_initializer(initializer, [int(size) for size in shape or ()], dtype)
    # A frozen layer's weights were still among the graph's trainable variables.
    variable = store.create(
        store.unique_name(name or "Variable"), draw, trainable, None, constraint=keras.constraints.get(constraint)
    )
    weight = Weight.of(variable)
    weight.regularizer = keras.regularizers.get(regularizer)
    layer._tracker.unlock()
    layer._track_variable(weight)
    return weight if _is_stock(type(layer)) else variable


def _drop(layer: Any, inputs: Any, training: Any = False) -> Any:
    return layer_ops.drop(inputs, layer.rate, layer.noise_shape, layer.seed, training)


def _normalize(layer: Any, inputs: Any, training: Any = False, mask: Any = None) -> Any:
    """The moving statistics change only when `layer.updates` are applied. They are not in "update_ops"."""
    names = ("gamma", "beta", "moving_mean", "moving_variance")
    weights = {name: getattr(layer, name).value for name in names if getattr(layer, name) is not None}
    normalize = layer_ops.normalizer_for(inputs, layer.axis)
    outputs, mean, variance = normalize(inputs, layer.axis, weights, layer.epsilon, training)
    vars(layer)["updates"] = moving_statistics(weights, mean, variance, layer.momentum, layer.trainable and training)
    return outputs


def _at_each_time(layer: Any, inputs: Any, training: Any = None, mask: Any = None) -> Any:
    """All times go through the inner layer as one batch."""
    batch, times, *rest = layer_ops.sizes_of(inputs)
    outputs = layer.layer(tf.reshape(inputs, [-1, *rest]))
    return tf.reshape(outputs, [batch, times, *layer_ops.sizes_of(outputs)[1:]])


_CALLS = {
    keras.layers.BatchNormalization: _normalize,
    keras.layers.Dropout: _drop,
    keras.layers.ELU: lambda layer, inputs: keras_backend.elu(inputs, layer.alpha),
    keras.layers.ReLU: lambda layer, x: keras_backend.relu(x, layer.negative_slope, layer.max_value, layer.threshold),
    keras.layers.TimeDistributed: _at_each_time,
}
