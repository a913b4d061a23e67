"""`tf.contrib.layers`."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..networks import layer_ops
from ..networks.arg_scopes import add_arg_scope
from ..networks.model_variables import model_variable
from ..networks.slim import (
    avg_pool2d,
    avg_pool3d,
    batch_norm,
    bias_add,
    collect_named_outputs,
    conv1d,
    conv2d,
    conv2d_in_plane,
    conv2d_transpose,
    conv3d,
    conv3d_transpose,
    convolution,
    dropout,
    elu,
    embed_sequence,
    flatten,
    fully_connected,
    group_norm,
    instance_norm,
    layer_norm,
    linear,
    max_pool2d,
    max_pool3d,
    maxout,
    one_hot_encoding,
    relu,
    relu6,
    repeat,
    separable_conv2d,
    softmax,
    stack,
    unit_norm,
)
from ..state import graph_store
from ..state.initializers import variance_scaling_initializer, xavier_initializer
from ..state.regularizers import (
    apply_regularization,
    l1_l2_regularizer,
    l1_regularizer,
    l2_regularizer,
    sum_regularizer,
)
from . import layer_utils as utils
from .graph_train_ops import OPTIMIZER_CLS_NAMES, OPTIMIZER_SUMMARIES, optimize_loss

convolution1d = conv1d
convolution2d = conv2d
convolution2d_in_plane = conv2d_in_plane
convolution2d_transpose = conv2d_transpose
convolution3d = conv3d
convolution3d_transpose = conv3d_transpose
separable_convolution2d = separable_conv2d
xavier_initializer_conv2d = xavier_initializer


@add_arg_scope
def pool(
    inputs: Any,
    kernel_size: Any,
    pooling_type: str,
    padding: str = "VALID",
    data_format: str | None = None,
    dilation_rate: Any = 1,
    stride: Any = 1,
    outputs_collections: Any = None,
    scope: Any = None,
) -> Any:
    with v1.name_scope(scope, f"{pooling_type.lower()}_pool") as name:
        inputs = tf.convert_to_tensor(inputs)
        window, rates, strides = (
            layer_ops.per_axis(n, inputs.shape.rank - 2) for n in (kernel_size, dilation_rate, stride)
        )
        outputs = v1.nn.pool(inputs, window, pooling_type, padding, rates, strides, data_format=data_format)
        return collect_named_outputs(outputs_collections, name, outputs)


@add_arg_scope
def dense_to_sparse(tensor: Any, eos_token: Any = 0, outputs_collections: Any = None, scope: Any = None) -> Any:
    with v1.variable_scope(scope, "dense_to_sparse") as opened:
        places = tf.where(tf.not_equal(tensor, eos_token))
        outputs = tf.SparseTensor(places, tf.gather_nd(tensor, places), tf.shape(tensor, tf.int64))
        return collect_named_outputs(outputs_collections, opened.name, outputs)


@add_arg_scope
def spatial_softmax(
    features: Any,
    temperature: Any = None,
    name: Any = None,
    variables_collections: Any = None,
    trainable: bool = True,
    data_format: str = "NHWC",
) -> Any:
    """For each channel, the expected row and column of its activation, from -1 to 1."""
    with v1.variable_scope(name, "spatial_softmax"):
        keys = utils.get_variable_collections(variables_collections, "temperature") if trainable else None
        start = v1.constant_initializer(1.0 if temperature is None else temperature)
        temperature = model_variable("temperature", (), tf.float32, start, None, trainable, keys)
        maps = features if data_format == "NCHW" else tf.transpose(features, [0, 3, 1, 2])
        _, channels, height, width = layer_ops.sizes_of(maps)
        grid = tf.meshgrid(tf.linspace(-1.0, 1.0, height), tf.linspace(-1.0, 1.0, width), indexing="ij")
        weights = tf.nn.softmax(tf.reshape(maps, [-1, height * width]) / temperature)
        return tf.reshape(weights @ tf.reshape(tf.stack(grid, -1), [-1, 2]), [-1, 2 * channels])


def scale_gradient(inputs: Any, gradient_multiplier: Any) -> Any:
    return tf.custom_gradient(lambda values: (tf.identity(values), lambda slope: slope * gradient_multiplier))(
        tf.convert_to_tensor(inputs)
    )


def embedding_lookup_unique(params: Any, ids: Any, partition_strategy: str = "mod", name: Any = None) -> Any:
    rows, positions = tf.unique(tf.reshape(ids, [-1]))
    found = v1.nn.embedding_lookup(params, rows, partition_strategy)
    return tf.gather(found, tf.reshape(positions, layer_ops.sizes_of(tf.convert_to_tensor(ids))), name=name)


def summarize_tensor(tensor: Any, tag: str | None = None) -> Any:
    if tensor.dtype.base_dtype in (tf.string, tf.bool):
        return None
    return (v1.summary.scalar if tensor.shape.rank == 0 else v1.summary.histogram)(
        tag or f"{tensor.op.name}_summary", tensor
    )


def summarize_activation(op: Any) -> Any:
    if op.op.type in ("Relu", "Softplus", "Relu6"):
        v1.summary.scalar(f"{op.op.name}/zeros", tf.reduce_mean(tf.cast(op.op.inputs[0] < 0, tf.float32)))
    if op.op.type == "Relu6":
        v1.summary.scalar(f"{op.op.name}/sixes", tf.reduce_mean(tf.cast(op.op.inputs[0] > 6, tf.float32)))
    return v1.summary.histogram(f"{op.op.name}/activation", op)


def summarize_tensors(tensors: Iterable[Any], summarizer: Callable[[Any], Any] = summarize_tensor) -> list[Any]:
    return list(map(summarizer, tensors))


def summarize_collection(collection: str, name_filter: Any = None, summarizer: Any = summarize_tensor) -> list[Any]:
    return [summarizer(item) for item in v1.get_collection(collection) if re.match(name_filter or "", item.op.name)]


def summarize_variables(name_filter: Any = None, summarizer: Any = summarize_tensor) -> list[Any]:
    return summarize_collection(v1.GraphKeys.GLOBAL_VARIABLES, name_filter, summarizer)


def summarize_weights(name_filter: Any = None, summarizer: Any = summarize_tensor) -> list[Any]:
    return summarize_collection(v1.GraphKeys.WEIGHTS, name_filter, summarizer)


def summarize_activations(name_filter: Any = None, summarizer: Any = summarize_activation) -> list[Any]:
    return summarize_collection(v1.GraphKeys.ACTIVATIONS, name_filter, summarizer)
