"""The layers of slim and `contrib.layers`, on the weight store. Unlike those of Keras, they default to ReLU."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import tensorflow as tf

from ..state.initializers import xavier_initializer
from ..state.updates import apply_updates
from ..state.weight_store import store
from . import layer_ops
from .arg_scopes import add_arg_scope as add_arg_scope
from .arg_scopes import arg_scope as arg_scope
from .averages import moving_statistics, renormalize
from .model_variables import model_variable

_XAVIER = xavier_initializer()


def collect_named_outputs(collections: Any, alias: str, outputs: Any) -> Any:
    """Adds an end point to collections, under a name for `convert_collection_to_dict`."""
    if collections:
        outputs.aliases = [*getattr(outputs, "aliases", ()), alias.rstrip("/")]
        store.add_to_collections(collections, outputs)
    return outputs


def convert_collection_to_dict(collection: str, clear_collection: bool = False) -> dict[str, Any]:
    outputs = store.collection(collection)
    if clear_collection:
        store.clear_collection(collection)
    return {alias: item for item in outputs for alias in getattr(item, "aliases", None) or [item.name.split(":")[0]]}


def _weight(
    name: str, shape: Any, dtype: Any, initializer: Any, regularizer: Any, trainable: bool, collections: Any
) -> Any:
    """`collections` is a list, or a dict with a list for each kind of weight."""
    if isinstance(collections, dict):
        collections = collections.get("weights" if name.endswith("weights") else name)
    count = len(store.all())
    variable = model_variable(name, shape, dtype, initializer, trainable=trainable, collections=collections)
    if regularizer and len(store.all()) > count:  # on top of the scope's regularizer
        store.regularize(variable, regularizer)
    return variable


def _affine(
    default_scope: str,
    inputs: Any,
    linear_map: Callable[..., Any],
    data_format: str | None,
    activation_fn: Any = tf.nn.relu,
    normalizer_fn: Any = None,
    normalizer_params: dict[str, Any] | None = None,
    weights_initializer: Any = _XAVIER,
    weights_regularizer: Any = None,
    biases_initializer: Any = tf.zeros_initializer,
    biases_regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
) -> Any:
    """A linear map, then a normalizer or else a bias, then an activation."""
    inputs, axis = tf.convert_to_tensor(inputs), layer_ops.channel_axis(data_format)
    common = (trainable, variables_collections)

    def kernel(shape: list[int], name: str = "weights", initializer: Any = None) -> Any:
        return _weight(name, shape, inputs.dtype, initializer or weights_initializer, weights_regularizer, *common)

    with store.scope(scope, default_scope, reuse=reuse) as opened:
        outputs = linear_map(inputs, inputs.shape[axis], kernel)
        if normalizer_fn:
            outputs = normalizer_fn(outputs, **(normalizer_params or {}))
        elif biases_initializer is not None:
            bias = _weight("biases", outputs.shape[axis], inputs.dtype, biases_initializer, biases_regularizer, *common)
            outputs = layer_ops.add_bias(outputs, bias, data_format)
        return _finish(outputs, activation_fn, outputs_collections, opened)


def _finish(outputs: Any, activation_fn: Any, collections: Any, scope: Any) -> Any:
    return collect_named_outputs(collections, scope.name, activation_fn(outputs) if activation_fn else outputs)


@add_arg_scope
def fully_connected(inputs: Any, num_outputs: int, *args: Any, **options: Any) -> Any:
    def linear_map(inputs: Any, channels: int, kernel: Any) -> Any:
        return layer_ops.project(inputs, kernel([channels, num_outputs]))

    return _affine("fully_connected", inputs, linear_map, None, *args, **options)


def linear(*args: Any, **options: Any) -> Any:
    return fully_connected(*args, **{"activation_fn": None, **options})


def relu(*args: Any, **options: Any) -> Any:
    return fully_connected(*args, **{"activation_fn": tf.nn.relu, **options})


def relu6(*args: Any, **options: Any) -> Any:
    return fully_connected(*args, **{"activation_fn": tf.nn.relu6, **options})


def elu(*args: Any, **options: Any) -> Any:
    return fully_connected(*args, **{"activation_fn": tf.nn.elu, **options})


def _convolution(
    inputs: Any,
    num_outputs: int,
    kernel_size: Any,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str | None = None,
    rate: Any = 1,
    *args: Any,
    **options: Any,
) -> Any:
    def linear_map(inputs: Any, channels: int, kernel: Any) -> Any:
        weights = kernel([*layer_ops.per_axis(kernel_size, inputs.shape.rank - 2), channels, num_outputs])
        return layer_ops.convolve(inputs, weights, stride, padding, data_format, rate)

    return _affine("Conv", inputs, linear_map, data_format, *args, **options)


@add_arg_scope
def convolution(*args: Any, conv_dims: Any = None, **options: Any) -> Any:
    return _convolution(*args, **options)


@add_arg_scope
def conv1d(*args: Any, **options: Any) -> Any:
    return _convolution(*args, **options)


@add_arg_scope
def conv2d(*args: Any, **options: Any) -> Any:
    return _convolution(*args, **options)


@add_arg_scope
def conv3d(*args: Any, **options: Any) -> Any:
    return _convolution(*args, **options)


def _transposed(
    inputs: Any,
    num_outputs: int,
    kernel_size: Any,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str | None = None,
    *args: Any,
    **options: Any,
) -> Any:
    rank = len(inputs.shape) - 2

    def linear_map(inputs: Any, channels: int, kernel: Any) -> Any:
        weights = kernel([*layer_ops.per_axis(kernel_size, rank), num_outputs, channels])
        return layer_ops.convolve_transposed(inputs, weights, stride, padding, data_format)

    return _affine(f"Conv{rank}d_transpose", inputs, linear_map, data_format, *args, **options)


@add_arg_scope
def conv2d_transpose(*args: Any, **options: Any) -> Any:
    return _transposed(*args, **options)


@add_arg_scope
def conv3d_transpose(*args: Any, **options: Any) -> Any:
    return _transposed(*args, **options)


@add_arg_scope
def separable_conv2d(
    inputs: Any,
    num_outputs: int | None,
    kernel_size: Any,
    depth_multiplier: int = 1,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str = "NHWC",
    rate: Any = 1,
    *args: Any,
    pointwise_initializer: Any = None,
    **options: Any,
) -> Any:
    """Without `num_outputs`, there is no pointwise step."""

    def linear_map(inputs: Any, channels: int, kernel: Any) -> Any:
        weights = kernel([*layer_ops.per_axis(kernel_size, 2), channels, depth_multiplier], "depthwise_weights")
        outputs = layer_ops.convolve_each_channel(inputs, weights, stride, padding, data_format, rate)
        if num_outputs is None:
            return outputs
        weights = kernel([1, 1, channels * depth_multiplier, num_outputs], "pointwise_weights", pointwise_initializer)
        return layer_ops.convolve(outputs, weights, 1, "VALID", data_format, 1)

    return _affine("SeparableConv2d", inputs, linear_map, data_format, *args, **options)


@add_arg_scope
def conv2d_in_plane(
    inputs: Any, kernel_size: Any, stride: Any = 1, padding: str = "SAME", *args: Any, **options: Any
) -> Any:
    """One filter for all channels."""

    def linear_map(inputs: Any, channels: int, kernel: Any) -> Any:
        weights = tf.tile(kernel([*layer_ops.per_axis(kernel_size, 2), 1, 1]), [1, 1, int(channels), 1])
        return layer_ops.convolve_each_channel(inputs, weights, stride, padding, None, 1)

    return _affine("ConvInPlane", inputs, linear_map, None, *args, **options)


@add_arg_scope
def bias_add(
    inputs: Any,
    activation_fn: Any = None,
    initializer: Any = tf.zeros_initializer,
    regularizer: Any = None,
    *,
    data_format: str = "NHWC",
    **options: Any,
) -> Any:
    options.update(biases_initializer=initializer, biases_regularizer=regularizer)
    return _affine("BiasAdd", inputs, lambda inputs, *_: inputs, data_format, activation_fn, **options)


def _norm_weights(
    shape: Any, dtype: Any, wanted: dict[str, bool], initializers: Any, regularizers: Any, trainable: bool, keys: Any
) -> dict[str, Any]:
    weights = {}
    for name in filter(wanted.get, wanted):
        default = tf.ones_initializer if name.endswith(("gamma", "variance", "stddev")) else tf.zeros_initializer
        initializer, regularizer = (initializers or {}).get(name, default), (regularizers or {}).get(name)
        weights[name] = _weight(name, shape, dtype, initializer, regularizer, trainable and "_" not in name, keys)
    return weights


@add_arg_scope
def batch_norm(
    inputs: Any,
    decay: Any = 0.999,
    center: bool = True,
    scale: bool = False,
    epsilon: float = 0.001,
    activation_fn: Any = None,
    param_initializers: Any = None,
    param_regularizers: Any = None,
    updates_collections: Any = "update_ops",
    is_training: Any = True,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    batch_weights: Any = None,
    fused: bool | None = None,
    data_format: str = "NHWC",
    zero_debias_moving_mean: bool = False,
    scope: Any = None,
    renorm: bool = False,
    renorm_clipping: Any = None,
    renorm_decay: float = 0.99,
    adjustment: Any = None,
) -> Any:
    """With `updates_collections=None`, the moving statistics change at once."""
    inputs, axis = tf.convert_to_tensor(inputs), layer_ops.channel_axis(data_format)
    fused = (fused is None or fused) and inputs.shape.rank in (2, 4) and inputs.dtype != tf.float64
    fused = fused and batch_weights is None and not renorm and adjustment is None
    # In these cases TensorFlow 1 handed over to `tf.layers`, which has another order and can freeze the statistics.
    as_layer = (
        updates_collections == "update_ops" and not zero_debias_moving_mean and not (fused and inputs.shape.rank == 2)
    )
    as_layer = as_layer and batch_weights is None
    if renorm and not as_layer:
        raise ValueError("Renormalization takes no batch_weights, updates_collections or zero_debias_moving_mean.")
    wanted = {"gamma": scale, "beta": center} if as_layer else {"beta": center, "gamma": scale}
    wanted.update(moving_mean=True, moving_variance=True)
    wanted.update(moving_stddev=renorm, renorm_mean=renorm, renorm_stddev=renorm)
    settings = (param_initializers, param_regularizers if as_layer or fused else None, trainable, variables_collections)
    with store.scope(scope, "BatchNorm", reuse=reuse) as opened:
        weights = _norm_weights(inputs.shape[axis], tf.float32 if fused else inputs.dtype, wanted, *settings)
        moves = False if as_layer and not trainable else is_training
        if renorm:
            renewal = (renorm_clipping or {}, renorm_decay, decay, moves)
            outputs, updates = renormalize(inputs, axis, weights, epsilon, is_training, adjustment, *renewal)
        else:
            special = {"batch_weights": batch_weights, "adjustment": adjustment if as_layer else None}
            normalize: Any = layer_ops.normalize_batch_fused if fused else partial(layer_ops.normalize_batch, **special)
            outputs, mean, variance = normalize(inputs, axis, weights, epsilon, is_training)
            updates = moving_statistics(weights, mean, variance, decay, moves, zero_debias_moving_mean)
        if updates_collections is None:
            with tf.control_dependencies(apply_updates(updates)):
                outputs = tf.identity(outputs)
        else:
            for update in updates:
                store.collect(updates_collections, update)
        return _finish(outputs, activation_fn, outputs_collections, opened)


@add_arg_scope
def layer_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    activation_fn: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    begin_norm_axis: int = 1,
    begin_params_axis: int = -1,
    scope: Any = None,
) -> Any:
    """Normalizes over all axes but the first, where Keras takes only the last."""
    inputs, wanted = tf.convert_to_tensor(inputs), {"beta": center, "gamma": scale}
    shape, axes = inputs.shape[begin_params_axis:], range(inputs.shape.rank)[begin_norm_axis:]
    epsilon = 1e-3 if inputs.dtype == tf.float16 else 1e-12
    with store.scope(scope, "LayerNorm", reuse=reuse) as opened:
        weights = _norm_weights(shape, inputs.dtype, wanted, None, None, trainable, variables_collections)
        outputs = layer_ops.standardize(inputs, axes, weights.get("beta"), weights.get("gamma"), epsilon)
        return _finish(outputs, activation_fn, outputs_collections, opened)


@add_arg_scope
def instance_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    epsilon: float = 1e-6,
    activation_fn: Any = None,
    param_initializers: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    data_format: str = "NHWC",
    scope: Any = None,
) -> Any:
    inputs, wanted = tf.convert_to_tensor(inputs), {"beta": center, "gamma": scale}
    channels = layer_ops.channel_axis(data_format) % inputs.shape.rank
    axes = [axis for axis in range(1, inputs.shape.rank) if axis != channels]
    aligned = [-1] + [1] * (inputs.shape.rank - channels - 1)
    with store.scope(scope, "InstanceNorm", reuse=reuse) as opened:
        settings = (param_initializers, None, trainable, variables_collections)
        weights = _norm_weights(inputs.shape[channels], inputs.dtype, wanted, *settings)
        beta, gamma = (tf.reshape(weights[name], aligned) if name in weights else None for name in wanted)
        outputs = layer_ops.standardize(inputs, axes, beta, gamma, epsilon)
        return _finish(outputs, activation_fn, outputs_collections, opened)


@add_arg_scope
def group_norm(
    inputs: Any,
    groups: int = 32,
    channels_axis: int = -1,
    reduction_axes: Iterable[int] = (-3, -2),
    center: bool = True,
    scale: bool = True,
    epsilon: float = 1e-6,
    activation_fn: Any = None,
    param_initializers: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
    mean_close_to_zero: bool = False,
) -> Any:
    inputs, wanted = tf.convert_to_tensor(inputs), {"beta": center, "gamma": scale}
    rank = inputs.shape.rank
    channels = channels_axis % rank
    axes = [channels + 1, *(axis % rank + (axis % rank > channels) for axis in reduction_axes)]
    aligned = [groups, -1] + [1] * (rank - channels - 1)
    with store.scope(scope, "GroupNorm", reuse=reuse) as opened:
        settings = (param_initializers, None, trainable, variables_collections)
        weights = _norm_weights(inputs.shape[channels], inputs.dtype, wanted, *settings)
        beta, gamma = (tf.reshape(weights[name], aligned) if name in weights else None for name in wanted)
        outputs = layer_ops.standardize(layer_ops.in_groups(inputs, channels, groups), axes, beta, gamma, epsilon)
        outputs = tf.ensure_shape(tf.reshape(outputs, tf.shape(inputs)), inputs.shape)
        return _finish(outputs, activation_fn, outputs_collections, opened)


@add_arg_scope
def maxout(inputs: Any, num_units: int, axis: int = -1, scope: Any = None) -> Any:
    """The groups are runs of neighbours in memory, which lie along `axis` only if that is the last."""
    inputs = tf.convert_to_tensor(inputs)
    shape = layer_ops.sizes_of(inputs)
    shape[axis], pieces = num_units, shape[axis] // num_units
    return tf.reduce_max(tf.reshape(inputs, [*shape, pieces]), -1)


def embed_sequence(
    ids: Any,
    vocab_size: int | None = None,
    embed_dim: int | None = None,
    unique: bool = False,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    scope: Any = None,
    reuse: Any = None,
) -> Any:
    with store.scope(scope, "EmbedSequence", reuse=reuse):
        table = model_variable("embeddings", [vocab_size, embed_dim], tf.float32, initializer, regularizer, trainable)
        if not unique:
            return tf.gather(table, ids)
        rows, positions = tf.unique(tf.reshape(ids, [-1]))
        return tf.gather(tf.gather(table, rows), tf.reshape(positions, tf.shape(ids)))


def _pool(
    default_scope: str,
    function: Any,
    inputs: Any,
    kernel_size: Any,
    stride: Any = 2,
    padding: str = "VALID",
    data_format: str | None = None,
    outputs_collections: Any = None,
    scope: str | None = None,
) -> Any:
    with store.name_scope(scope, default_scope) as name:
        outputs = layer_ops.pool(function, inputs, kernel_size, stride, padding, data_format)
        return collect_named_outputs(outputs_collections, name, outputs)


@add_arg_scope
def max_pool2d(*args: Any, **options: Any) -> Any:
    return _pool("MaxPool2D", tf.nn.max_pool, *args, **options)


@add_arg_scope
def avg_pool2d(*args: Any, **options: Any) -> Any:
    return _pool("AvgPool2D", tf.nn.avg_pool, *args, **options)


@add_arg_scope
def max_pool3d(*args: Any, **options: Any) -> Any:
    return _pool("MaxPool3D", tf.nn.max_pool, *args, **options)


@add_arg_scope
def avg_pool3d(*args: Any, **options: Any) -> Any:
    return _pool("AvgPool3D", tf.nn.avg_pool, *args, **options)


@add_arg_scope
def dropout(
    inputs: Any,
    keep_prob: Any = 0.5,
    noise_shape: Any = None,
    is_training: Any = True,
    outputs_collections: Any = None,
    scope: Any = None,
    seed: int | None = None,
) -> Any:
    with store.scope(scope, "Dropout") as opened:
        outputs = tf.identity(layer_ops.drop(inputs, 1 - keep_prob, noise_shape, seed, is_training))
        return _finish(outputs, None, outputs_collections, opened)


@add_arg_scope
def flatten(inputs: Any, outputs_collections: Any = None, scope: str | None = None) -> Any:
    with store.name_scope(scope, "Flatten") as name:
        return collect_named_outputs(outputs_collections, name, layer_ops.flatten(inputs))


@add_arg_scope
def one_hot_encoding(
    labels: Any,
    num_classes: int,
    on_value: Any = 1.0,
    off_value: Any = 0.0,
    outputs_collections: Any = None,
    scope: str | None = None,
) -> Any:
    with store.name_scope(scope, "OneHotEncoding") as name:
        return collect_named_outputs(outputs_collections, name, tf.one_hot(labels, num_classes, on_value, off_value))


@add_arg_scope
def softmax(logits: Any, scope: Any = None) -> Any:
    """The ops have the names that frozen graphs know them by."""
    logits = tf.convert_to_tensor(logits)
    with store.scope(scope, "softmax"):
        outputs = tf.reshape(tf.nn.softmax(tf.reshape(logits, [-1, logits.shape[-1]])), tf.shape(logits))
    outputs.set_shape(logits.shape)
    return outputs


@add_arg_scope
def unit_norm(inputs: Any, dim: Any, epsilon: float = 1e-7, scope: Any = None) -> Any:
    return inputs / tf.sqrt(epsilon + tf.reduce_sum(tf.square(inputs), dim, keepdims=True))


def _chain(default_scope: str, inputs: Any, layer: Any, argument_lists: Iterable[Any], options: dict[str, Any]) -> Any:
    scope = options.pop("scope", None)
    function = getattr(layer, "func", layer)
    name = getattr(function, "__name__", default_scope.lower())
    if function.__module__ == __name__:  # checkpoints have the long names of these functions
        name = re.sub(r"conv(?=\dd)", "convolution", name)
    with store.scope(scope, default_scope):
        for number, arguments in enumerate(argument_lists, 1):
            inputs = layer(inputs, *arguments, scope=f"{scope or name}_{number}", **options)
    return inputs


def repeat(inputs: Any, repetitions: int, layer: Any, *args: Any, **kwargs: Any) -> Any:
    """Applies a layer several times, each with weights of its own."""
    return _chain("Repeat", inputs, layer, [args] * repetitions, kwargs)


def stack(inputs: Any, layer: Any, stack_args: Iterable[Any], **kwargs: Any) -> Any:
    """Applies a layer once for each argument, or tuple of arguments."""
    argument_lists = [item if isinstance(item, list | tuple) else [item] for item in stack_args]
    return _chain("Stack", inputs, layer, argument_lists, kwargs)
