"""Slim's residual networks that normalize before each convolution."""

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
    with v1.variable_scope(scope, "bottleneck_v2") as opened:
        source = slim.batch_norm(inputs, activation_fn=tf.nn.relu, scope="preact")
        plain = {"activation_fn": None, "normalizer_fn": None}
        shortcut, outputs = branches(inputs, source, (depth, depth_bottleneck, stride, rate), plain)
        return slim.collect_named_outputs(outputs_collections, opened.name, shortcut + outputs)


def resnet_v2_block(scope: str, base_depth: int, num_units: int, stride: int) -> Block:
    return block_of(bottleneck, scope, base_depth, num_units, stride)


resnet_v2 = network_of(bottleneck, 2)
resnet_v2_50 = of_depth(bottleneck, 2, 50)
resnet_v2_101 = of_depth(bottleneck, 2, 101)
resnet_v2_152 = of_depth(bottleneck, 2, 152)
resnet_v2_200 = of_depth(bottleneck, 2, 200)
