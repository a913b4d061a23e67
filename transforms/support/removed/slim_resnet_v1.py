"""Slim's residual networks that normalize after each convolution."""

from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..networks import slim
from ..networks.arg_scopes import add_arg_scope
from .slim_resnet import Block, block_of, branches, network_of, of_depth, resnet_arg_scope


@add_arg_scope
def bottleneck(
    inputs: Any,
    depth: int,
    depth_bottleneck: int,
    stride: int,
    rate: int = 1,
    outputs_collections: Any = None,
    scope: Any = None,
) -> Any:
    with v1.variable_scope(scope, "bottleneck_v1") as opened:
        source, plain = inputs, {"activation_fn": None}
        shortcut, outputs = branches(inputs, source, (depth, depth_bottleneck, stride, rate), plain)
        return slim.collect_named_outputs(outputs_collections, opened.name, tf.nn.relu(shortcut + outputs))


def resnet_v1_block(scope: str, base_depth: int, num_units: int, stride: int) -> Block:
    return block_of(bottleneck, scope, base_depth, num_units, stride)


resnet_v1 = network_of(bottleneck, 1)
resnet_v1_50 = of_depth(bottleneck, 1, 50)
resnet_v1_101 = of_depth(bottleneck, 1, 101)
resnet_v1_152 = of_depth(bottleneck, 1, 152)
resnet_v1_200 = of_depth(bottleneck, 1, 200)
