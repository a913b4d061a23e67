"""`tf.compat.v1` has no layers and cells of its own. These calls give it those of tf-keras, or else stand-ins."""

import functools
import importlib.util
import types
from typing import Any

import tensorflow as tf

from ..networks import layers
from ..sequences import cell_wrappers, cells
from ..state import graph_store  # noqa: F401
from . import graph_keras


class _Module(types.SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"`{name}` has no stand-in. Install tf-keras.")


def _from_tf_keras(path: str, members: list[Any], **more: Any) -> Any:
    """TensorFlow would take the module only if the whole process had chosen Keras 2."""
    if importlib.util.find_spec("tf_keras") is None:
        return _Module(**{member.__name__: member for member in members}, **more)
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
    members = [
        *(layers.dense, layers.conv1d, layers.conv2d, layers.conv3d, layers.conv2d_transpose, layers.conv3d_transpose),
        *(layers.separable_conv1d, layers.separable_conv2d, layers.batch_normalization, layers.dropout, layers.flatten),
        *(layers.Dense, layers.Conv1D, layers.Conv2D, layers.Conv3D, layers.Conv2DTranspose, layers.Conv3DTranspose),
        *(layers.SeparableConv1D, layers.SeparableConv2D, layers.BatchNormalization, layers.Dropout, layers.Flatten),
        *(layers.Layer, layers.InputSpec),
    ]
    pooling: dict[str, Any] = {}
    for rank in "123":
        pooling |= {f"max_pooling{rank}d": layers.max_pooling, f"average_pooling{rank}d": layers.average_pooling}
        pooling |= {f"MaxPooling{rank}D": layers.MaxPooling, f"AveragePooling{rank}D": layers.AveragePooling}
    tf.compat.v1.layers = _from_tf_keras(".__internal__.legacy.layers", members, **pooling)


def for_cells() -> None:
    members = [
        *(cells.RNNCell, cells.BasicRNNCell, cells.GRUCell, cells.BasicLSTMCell, cells.LSTMCell, cells.LSTMStateTuple),
        *(cell_wrappers.MultiRNNCell, cell_wrappers.DropoutWrapper, cell_wrappers.ResidualWrapper),
        cell_wrappers.DeviceWrapper,
    ]
    tf.compat.v1.nn.rnn_cell = _from_tf_keras(".__internal__.legacy.rnn_cell", members)
    cells.RNNCell.state_tuple = tf.compat.v1.nn.rnn_cell.LSTMStateTuple


def for_keras() -> None:
    members = [
        *(graph_keras.Layer, graph_keras.Dense, graph_keras.Dropout),
        *(graph_keras.BatchNormalization, graph_keras.LayerNormalization),
    ]
    stock = _Module(**{member.__name__: member for member in members})
    models = _Module(Sequential=graph_keras.Sequential)
    tf.compat.v1.keras = _from_tf_keras("", [graph_keras.Sequential], layers=stock, models=models)
