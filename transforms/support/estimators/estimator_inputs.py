"""Input functions over arrays and data frames."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf


def numpy_input_fn(
    x: Any,
    y: Any = None,
    batch_size: int = 128,
    num_epochs: int | None = 1,
    shuffle: bool | None = None,
    queue_capacity: int | None = 1000,
    num_threads: int = 1,
) -> Callable[[], Any]:
    """Batches run on from one epoch into the next. Each thread used to give all the epochs, so they multiply."""
    if not isinstance(shuffle, bool):
        raise ValueError("Set shuffle to True or False.")

    def input_fn() -> Any:
        with tf.init_scope():  # keeps the data out of the step's graph
            columns = tf.nest.map_structure(lambda column: tf.constant(np.asarray(column)), x if y is None else (x, y))
            sizes = {len(column) for column in tf.nest.flatten(columns)}
            if len(sizes) != 1 or 0 in sizes:
                raise ValueError(f"Features and labels need one length above zero, and have {sorted(sizes)}.")
            rows = tf.data.Dataset.range(size := sizes.pop())
            rows = (rows.shuffle(size) if shuffle else rows).repeat(num_epochs and num_epochs * num_threads)
            batches = rows.batch(batch_size, drop_remainder=num_epochs is None)
            return batches.map(lambda rows: tf.nest.map_structure(lambda column: tf.gather(column, rows), columns))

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
    def arrays(table: Any) -> Any:
        return {key: np.array(table[key]) for key in table.columns} if hasattr(table, "columns") else np.array(table)

    if y is not None and not np.array_equal(x.index, y.index):
        raise ValueError("Features and labels have different indexes.")
    labels = None if y is None else arrays(y)
    return numpy_input_fn(arrays(x), labels, batch_size, num_epochs, shuffle, queue_capacity, num_threads)
