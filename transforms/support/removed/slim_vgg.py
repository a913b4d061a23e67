"""Slim's VGG networks."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..networks import slim
from ..networks.arg_scopes import arg_scope
from ..state import graph_store
from ..state.regularizers import l2_regularizer
from .slim_resnet import end_points_key


def vgg_arg_scope(weight_decay: float = 0.0005) -> Any:
    common = {"activation_fn": tf.nn.relu, "biases_initializer": v1.zeros_initializer()}
    with (
        arg_scope([slim.conv2d, slim.fully_connected], weights_regularizer=l2_regularizer(weight_decay), **common),
        arg_scope([slim.conv2d], padding="SAME") as defaults,
    ):
        return defaults


def _network(name: str, counts: tuple[int, ...]) -> Callable[..., Any]:
    """`counts` has the number of convolutions before each pooling."""

    def network(
        inputs: Any,
        num_classes: int = 1000,
        is_training: Any = True,
        dropout_keep_prob: Any = 0.5,
        spatial_squeeze: bool = True,
        scope: Any = name,
    ) -> tuple[Any, dict[str, Any]]:
        """The logits, and the end points by name."""
        with (
            v1.variable_scope(scope, name) as opened,
            arg_scope([slim.conv2d, slim.max_pool2d], outputs_collections=(key := end_points_key(opened))),
        ):
            net = inputs
            for stage, count in enumerate(counts, 1):
                net = slim.repeat(net, count, slim.conv2d, min(32 << stage, 512), 3, scope=f"conv{stage}")
                net = slim.max_pool2d(net, 2, scope=f"pool{stage}")
            for stage, size in ((6, 7), (7, 1)):
                net = slim.conv2d(net, 4096, size, padding="VALID", scope=f"fc{stage}")
                net = slim.dropout(net, dropout_keep_prob, is_training=is_training, scope=f"dropout{stage}")
            net = slim.conv2d(net, num_classes, 1, activation_fn=None, normalizer_fn=None, scope="fc8")
            end_points = slim.convert_collection_to_dict(key)
            if spatial_squeeze:
                net = end_points[f"{opened.name}/fc8"] = tf.squeeze(net, [1, 2], "fc8/squeezed")
            return net, end_points

    vars(network)["default_image_size"] = 224
    return network


vgg_a = _network("vgg_a", (1, 1, 2, 2, 2))
vgg_16 = _network("vgg_16", (2, 2, 3, 3, 3))
vgg_19 = _network("vgg_19", (2, 2, 4, 4, 4))
