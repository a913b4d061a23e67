"""`tf.contrib.data`: what did not move to `tf.data.experimental` under its name."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1


def batch_and_drop_remainder(batch_size: Any) -> Callable[[Any], Any]:
    return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


def padded_batch_and_drop_remainder(
    batch_size: Any, padded_shapes: Any, padding_values: Any = None
) -> Callable[[Any], Any]:
    return lambda dataset: dataset.padded_batch(batch_size, padded_shapes, padding_values, drop_remainder=True)


def sloppy_interleave(map_func: Any, cycle_length: Any, block_length: Any = 1) -> Any:
    return v1.data.experimental.parallel_interleave(map_func, cycle_length, block_length, sloppy=True)


def sliding_window_batch(
    window_size: int, stride: Any = None, window_shift: Any = None, window_stride: Any = 1
) -> Callable[[Any], Any]:
    def joined(*parts: Any) -> Any:
        return tf.data.Dataset.zip(parts if len(parts) > 1 else parts[0]).batch(window_size, drop_remainder=True)

    shift = next((given for given in (window_shift, stride) if given is not None), 1)
    return lambda dataset: dataset.window(window_size, shift, window_stride, True).flat_map(joined)
