"""`tf.contrib.learn.datasets`."""

import csv
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from ..inputs import mnist as mnist
from ..inputs.mnist import Datasets, load_dataset, maybe_download


class Dataset(NamedTuple):
    data: Any
    target: Any


def _load_csv(filename: Any, target_dtype: Any, features_dtype: Any, target_column: int, skipped: int) -> Dataset:
    with tf.io.gfile.GFile(filename) as file:
        rows = list(csv.reader(file))[skipped:]
    target = [row.pop(target_column) for row in rows]
    return Dataset(np.array(rows, features_dtype), np.array(target, target_dtype))


def load_csv_with_header(filename: Any, target_dtype: Any, features_dtype: Any, target_column: int = -1) -> Dataset:
    return _load_csv(filename, target_dtype, features_dtype, target_column, 1)


def load_csv_without_header(filename: Any, target_dtype: Any, features_dtype: Any, target_column: int = -1) -> Dataset:
    return _load_csv(filename, target_dtype, features_dtype, target_column, 0)
