"""`tf.compat.v1` has no layers and cells of its own. These calls give it those of tf-keras, or else stand-ins."""

import functools
import importlib.util
import sys
from typing import Any

import tensorflow as tf

_MAY_LACK_TF_KERAS = True


def _from_tf_keras(path: str) -> Any:
    """TensorFlow would take the module only if the whole process had chosen Keras 2."""
    _keep_old_defaults()
    return importlib.import_module(f"tf_keras.api._v1.keras{path}")


@functools.cache
def _keep_old_defaults() -> None:
    """tf-keras asks whether the process has turned TensorFlow 2 off. In a graph, it is to act as if it had.

    Its new initializers ignore the graph's seed, repeat their numbers and draw from Python's `random`.
    """
    old = importlib.import_module("tf_keras.api._v1.keras.initializers")
    initializers: Any = importlib.import_module("tf_keras.src.initializers")
    layer_utils: Any = importlib.import_module("tf_keras.src.engine.base_layer_utils")
    get, casts = initializers.get, layer_utils.v2_dtype_behavior_enabled
    is_eager = tf.compat.v1.executing_eagerly_outside_functions
    initializers.get = lambda name: get(getattr(old, name, name) if isinstance(name, str) and not is_eager() else name)
    backend: Any = importlib.import_module("tf_keras.src.backend")
    backend._get_available_gpus = lambda: tf.config.get_visible_devices("GPU")  # it would open a Session to ask
    layer_utils.v2_dtype_behavior_enabled = lambda: casts() and is_eager()


def for_layers() -> None:
    if _MAY_LACK_TF_KERAS and not importlib.util.find_spec("tf_keras"):
        from .substitutes import layers_module

        tf.compat.v1.layers = layers_module()
    else:
        tf.compat.v1.layers = _from_tf_keras(".__internal__.legacy.layers")


def for_cells() -> None:
    if _MAY_LACK_TF_KERAS and not importlib.util.find_spec("tf_keras"):
        from .substitutes import cells_module

        tf.compat.v1.nn.rnn_cell = cells_module()
    else:
        tf.compat.v1.nn.rnn_cell = _from_tf_keras(".__internal__.legacy.rnn_cell")
    if base := getattr(sys.modules.get(f"{__package__}.cells"), "RNNCell", None):  # of the cells of `contrib`
        base.state_tuple = tf.compat.v1.nn.rnn_cell.LSTMStateTuple


def for_keras() -> None:
    if _MAY_LACK_TF_KERAS and not importlib.util.find_spec("tf_keras"):
        from .substitutes import keras_module

        tf.compat.v1.keras = keras_module()
    else:
        tf.compat.v1.keras = _from_tf_keras("")
