"""`tf.estimator.inputs`. The arrays stay on the host, and so out of the graph's files."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..estimators.estimator_inputs import batches_of_rows, check_shuffle, frames_as_arrays


def numpy_input_fn(
    x: Any,
    y: Any = None,
    batch_size: int = 128,
    num_epochs: int | None = 1,
    shuffle: bool | None = None,
    queue_capacity: int | None = 1000,
    num_threads: int = 1,
) -> Callable[[], Any]:
    check_shuffle(shuffle)

    def input_fn() -> Any:
        given = x if y is None else (x, y)
        columns = [np.asarray(column) for column in tf.nest.flatten(given)]
        batches = batches_of_rows(columns, batch_size, num_epochs, shuffle, num_threads)
        rows = v1.data.make_one_shot_iterator(batches).get_next()
        types = [tf.as_dtype(column.dtype) for column in columns]
        taken = tf.nest.flatten(tf.numpy_function(lambda rows: [column[rows] for column in columns], [rows], types))
        for part, column in zip(taken, columns, strict=True):
            part.set_shape(rows.shape.concatenate(column.shape[1:]))
        return tf.nest.pack_sequence_as(given, taken)

    return input_fn


def pandas_input_fn(
    x: Any,
    y: Any = None,
    batch_size: int = 128,
    num_epochs: int | None = 1,
    shuffle: bool | None = None,
    queue_capacity: int | None = 1000,
    num_threads: int = 1,
    target_column: str = "target",
) -> Callable[[], Any]:
    return numpy_input_fn(*frames_as_arrays(x, y), batch_size, num_epochs, shuffle, queue_capacity, num_threads)
