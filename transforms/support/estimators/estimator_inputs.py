"""Input functions over arrays and data frames."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf


def check_shuffle(shuffle: Any) -> None:
    if not isinstance(shuffle, bool):
        raise ValueError("Set shuffle to True or False.")


def batches_of_rows(columns: list[Any], size: int, epochs: int | None, shuffle: Any, threads: int) -> Any:
    """Batches run on from one epoch into the next. Each thread used to give all the epochs, so they multiply."""
    lengths = {len(column) for column in columns}
    if len(lengths) != 1 or 0 in lengths:
        raise ValueError(f"Features and labels need one length above zero, and have {sorted(lengths)}.")
    rows = tf.data.Dataset.range(length := lengths.pop())
    rows = (rows.shuffle(length) if shuffle else rows).repeat(epochs and epochs * threads)
    return rows.batch(size, drop_remainder=epochs is None)


def frames_as_arrays(x: Any, y: Any) -> tuple[Any, Any]:
    def arrays(table: Any) -> Any:
        return {key: np.array(table[key]) for key in table.columns} if hasattr(table, "columns") else np.array(table)

    if y is not None and not np.array_equal(x.index, y.index):
        raise ValueError("Features and labels have different indexes.")
    return arrays(x), None if y is None else arrays(y)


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
        with tf.init_scope():  # keeps the data out of the step's graph
            columns = tf.nest.map_structure(lambda column: tf.constant(np.asarray(column)), x if y is None else (x, y))
            batches = batches_of_rows(tf.nest.flatten(columns), batch_size, num_epochs, shuffle, num_threads)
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
    return numpy_input_fn(*frames_as_arrays(x, y), batch_size, num_epochs, shuffle, queue_capacity, num_threads)
