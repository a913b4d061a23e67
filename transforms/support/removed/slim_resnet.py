"""What both versions of slim's residual networks are made of."""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..networks import slim
from ..networks.arg_scopes import add_arg_scope, arg_scope
from ..state import graph_store
from ..state.initializers import variance_scaling_initializer
from ..state.regularizers import l2_regularizer

# The number of units in the second and the third block, by the depth of the network.
_UNITS = {50: (4, 6), 101: (4, 23), 152: (8, 36), 200: (24, 36)}


class Block(NamedTuple):
    """`args` has the keywords of each call of `unit_fn`."""

    scope: str
    unit_fn: Callable[..., Any]
    args: Any


def block_of(unit: Callable[..., Any], scope: str, base_depth: int, num_units: int, stride: int) -> Block:
    strides = [1] * (num_units - 1) + [stride]
    return Block(scope, unit, [{"depth": 4 * base_depth, "depth_bottleneck": base_depth, "stride": s} for s in strides])


def subsample(inputs: Any, factor: int, scope: Any = None) -> Any:
    return inputs if factor == 1 else slim.max_pool2d(inputs, 1, stride=factor, scope=scope)


def conv2d_same(inputs: Any, num_outputs: int, kernel_size: int, stride: int, rate: int = 1, scope: Any = None) -> Any:
    """Pads as for a stride of 1, whatever the size of the inputs."""
    if stride > 1:
        reach = (kernel_size - 1) * rate
        inputs = tf.pad(inputs, [[0, 0], *[[reach // 2, reach - reach // 2]] * 2, [0, 0]])
    padding = "VALID" if stride > 1 else "SAME"
    return slim.conv2d(inputs, num_outputs, kernel_size, stride=stride, rate=rate, padding=padding, scope=scope)


def branches(inputs: Any, source: Any, sizes: tuple[int, ...], plain: dict[str, Any]) -> tuple[Any, Any]:
    """The shortcut and the residual of a bottleneck. `plain` is for the convolutions whose outputs are added."""
    depth, narrow, stride, rate = sizes
    if inputs.shape[-1] == depth:
        shortcut = subsample(inputs, stride, "shortcut")
    else:
        shortcut = slim.conv2d(source, depth, 1, stride=stride, scope="shortcut", **plain)
    outputs = conv2d_same(slim.conv2d(source, narrow, 1, stride=1, scope="conv1"), narrow, 3, stride, rate, "conv2")
    return shortcut, slim.conv2d(outputs, depth, 1, stride=1, scope="conv3", **plain)


@add_arg_scope
def stack_blocks_dense(net: Any, blocks: Any, output_stride: Any = None, outputs_collections: Any = None) -> Any:
    """Once the inputs have shrunk by `output_stride`, strides turn into dilation."""
    shrunk, rate = 1, 1
    for block in blocks:
        with v1.variable_scope(block.scope, "block") as opened:
            for number, unit in enumerate(block.args, 1):
                dilates, stride = shrunk == output_stride, unit.get("stride", 1)
                with v1.variable_scope(f"unit_{number}"):
                    net = block.unit_fn(net, rate=rate, **({**unit, "stride": 1} if dilates else unit))
                shrunk, rate = (shrunk, rate * stride) if dilates else (shrunk * stride, rate)
            net = slim.collect_named_outputs(outputs_collections, opened.name, net)
    if output_stride not in (None, shrunk):
        raise ValueError(f"These blocks cannot have an output stride of {output_stride}.")
    return net


def resnet_arg_scope(
    weight_decay: float = 0.0001,
    batch_norm_decay: float = 0.997,
    batch_norm_epsilon: float = 1e-5,
    batch_norm_scale: bool = True,
) -> Any:
    norm: dict[str, Any] = {"decay": batch_norm_decay, "epsilon": batch_norm_epsilon, "scale": batch_norm_scale}
    norm["updates_collections"] = v1.GraphKeys.UPDATE_OPS
    weights = {
        "weights_regularizer": l2_regularizer(weight_decay),
        "weights_initializer": variance_scaling_initializer(),
    }
    with (
        arg_scope(
            [slim.conv2d], activation_fn=tf.nn.relu, normalizer_fn=slim.batch_norm, normalizer_params=norm, **weights
        ),
        arg_scope([slim.batch_norm], **norm),
        arg_scope([slim.max_pool2d], padding="SAME") as defaults,
    ):
        return defaults


def network_of(unit: Callable[..., Any], version: int) -> Callable[..., Any]:
    """The second version normalizes before each convolution, and so once more at the end."""
    plain: dict[str, Any] = {"activation_fn": None, "normalizer_fn": None}

    def network(
        inputs: Any,
        blocks: Any,
        num_classes: int | None = None,
        is_training: Any = True,
        global_pool: bool = True,
        output_stride: Any = None,
        include_root_block: bool = True,
        reuse: Any = None,
        scope: Any = None,
    ) -> tuple[Any, dict[str, Any]]:
        """The outputs, and the end points by name."""
        with (
            v1.variable_scope(scope, f"resnet_v{version}", reuse=reuse) as opened,
            arg_scope([slim.conv2d, unit, stack_blocks_dense], outputs_collections=(key := end_points_key(opened))),
            arg_scope([slim.batch_norm], is_training=is_training),
        ):
            net = inputs
            if include_root_block:
                with arg_scope([slim.conv2d], **(plain if version == 2 else {})):
                    net = conv2d_same(net, 64, 7, 2, scope="conv1")
                net, output_stride = (
                    slim.max_pool2d(net, 3, stride=2, scope="pool1"),
                    output_stride and output_stride / 4,
                )
            net = stack_blocks_dense(net, blocks, output_stride)
            if version == 2:
                net = slim.batch_norm(net, activation_fn=tf.nn.relu, scope="postnorm")
            if global_pool:
                net = tf.reduce_mean(net, [1, 2], keepdims=True, name="pool5")
            if num_classes is None:
                return net, slim.convert_collection_to_dict(key)
            net = slim.conv2d(net, num_classes, 1, scope="logits", **plain)
            return net, {**slim.convert_collection_to_dict(key), "predictions": slim.softmax(net, scope="predictions")}

    return network


def end_points_key(scope: Any) -> str:
    return f"{scope.original_name_scope}_end_points"


def of_depth(unit: Callable[..., Any], version: int, depth: int) -> Callable[..., Any]:
    def standard(
        inputs: Any,
        num_classes: int | None = None,
        is_training: Any = True,
        global_pool: bool = True,
        output_stride: Any = None,
        reuse: Any = None,
        scope: Any = f"resnet_v{version}_{depth}",
    ) -> Any:
        counts = enumerate((3, *_UNITS[depth], 3), 1)
        blocks = [block_of(unit, f"block{n}", 32 << n, count, 1 if n == 4 else 2) for n, count in counts]
        settings = (num_classes, is_training, global_pool, output_stride, True, reuse, scope)
        return network_of(unit, version)(inputs, blocks, *settings)

    vars(standard)["default_image_size"] = 224
    return standard
