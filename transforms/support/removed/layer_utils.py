"""`tf.contrib.layers.utils`."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..networks.layer_ops import per_axis
from ..networks.slim import collect_named_outputs, convert_collection_to_dict
from ..state import graph_store


def constant_value(value_or_tensor_or_var: Any, dtype: Any = None) -> Any:
    value = value_or_tensor_or_var
    return None if isinstance(value, tf.Variable) else tf.get_static_value(value)


def static_cond(pred: Any, fn1: Callable[[], Any], fn2: Callable[[], Any]) -> Any:
    return fn1() if pred else fn2()


def smart_cond(pred: Any, fn1: Callable[[], Any], fn2: Callable[[], Any], name: Any = None) -> Any:
    known = constant_value(pred)
    return v1.cond(pred, fn1, fn2, name=name) if known is None else static_cond(known, fn1, fn2)


def get_variable_collections(variables_collections: Any, name: str) -> Any:
    return variables_collections.get(name) if isinstance(variables_collections, dict) else variables_collections


def channel_dimension(shape: Any, data_format: str, min_rank: int = 1) -> int:
    size = shape.with_rank_at_least(min_rank).as_list()[1 if data_format == "channels_first" else -1]
    if size is None:
        raise ValueError(f"The number of channels must be known, and the shape is {shape}.")
    return int(size)


def last_dimension(shape: Any, min_rank: int = 1) -> int:
    return channel_dimension(shape, "channels_last", min_rank)


def two_element_tuple(int_or_tuple: Any) -> tuple[int, ...]:
    return n_positive_integers(2, int_or_tuple)


def n_positive_integers(n: int, value: Any) -> tuple[int, ...]:
    return tuple(per_axis(value, n))
