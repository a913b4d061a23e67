"""The layers and cells that `tf.compat.v1` gets where tf-keras is not installed."""

import types
from typing import Any

from ..networks import layers
from ..sequences import cell_wrappers, cells
from ..state import graph_store
from . import graph_keras


class _Module(types.SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"`{name}` has no stand-in. Install tf-keras.")


def _module(members: list[Any], **more: Any) -> Any:
    graph_store.enable()
    return _Module(**{member.__name__: member for member in members}, **more)


def layers_module() -> Any:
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
    return _module(members, **pooling)


def cells_module() -> Any:
    members = [
        *(cells.RNNCell, cells.BasicRNNCell, cells.GRUCell, cells.BasicLSTMCell, cells.LSTMCell, cells.LSTMStateTuple),
        *(cell_wrappers.MultiRNNCell, cell_wrappers.DropoutWrapper, cell_wrappers.ResidualWrapper),
        cell_wrappers.DeviceWrapper,
    ]
    return _module(members)


def keras_module() -> Any:
    members = [
        *(graph_keras.Layer, graph_keras.Dense, graph_keras.Dropout),
        *(graph_keras.BatchNormalization, graph_keras.LayerNormalization),
    ]
    return _module([graph_keras.Sequential], layers=_module(members), models=_module([graph_keras.Sequential]))
