"""Small TensorFlow 1 helpers for files, logs and datasets."""

import functools
import logging
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

import tensorflow as tf

_calls: Counter[tuple[str, int]] = Counter()


def tf_record_iterator(path: Any, options: Any = None) -> Iterator[bytes]:
    compression = tf.io.TFRecordOptions.get_compression_type_string(options)
    with tf.init_scope():  # it may be called while a step is traced
        records = tf.data.TFRecordDataset(path, compression).as_numpy_iterator()
    while True:
        with tf.init_scope():
            record = next(records, None)
        if record is None:
            return
        yield record


@functools.cache
def get_temp_dir() -> str:
    return tempfile.mkdtemp()


def get_output_shapes(dataset_or_iterator: Any) -> Any:
    return tf.nest.map_structure(lambda spec: spec.shape, dataset_or_iterator.element_spec)


def get_output_types(dataset_or_iterator: Any) -> Any:
    return tf.nest.map_structure(lambda spec: spec.dtype, dataset_or_iterator.element_spec)


def get_output_classes(dataset_or_iterator: Any) -> Any:
    return tf.nest.map_structure(lambda spec: spec.value_type, dataset_or_iterator.element_spec)


def log_if(level: int, msg: Any, condition: Any, *args: Any) -> None:
    if condition:
        logging.getLogger("tensorflow").log(level, msg, *args)


def log_every_n(level: int, msg: Any, n: int, *args: Any) -> None:
    log_if(level, msg, _earlier_calls() % n == 0, *args)


def log_first_n(level: int, msg: Any, n: int, *args: Any) -> None:
    log_if(level, msg, _earlier_calls() < n, *args)


def _earlier_calls() -> int:
    """Counts for the line that called this function's caller."""
    frame = sys._getframe(2)
    line = frame.f_code.co_filename, frame.f_lineno
    _calls[line] += 1
    return _calls[line] - 1
