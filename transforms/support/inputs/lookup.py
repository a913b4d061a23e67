"""Lookup tables that can be made in any trace. They are filled at once, and kept in the store under numbered names."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from ..state.initial_values import value_now
from ..state.updates import Update
from ..state.variables import reject
from ..state.weight_store import store

TextFileIndex = tf.lookup.TextFileIndex


class Table:
    def __init__(self, create: Callable[[], Any]) -> None:
        name = store.unique_name("lookup table")
        if name not in store.space.tables:
            with tf.init_scope():
                store.space.tables[name] = create()
        self._table = store.space.tables[name]
        self.key_dtype, self.value_dtype = self._table.key_dtype, self._table.value_dtype
        self.init = self.initializer = Update(lambda: None)

    def lookup(self, keys: Any, name: Any = None) -> Any:
        keys = keys if isinstance(keys, tf.SparseTensor) else tf.convert_to_tensor(keys, dtype_hint=self.key_dtype)
        return self._table.lookup(tf.cast(keys, self.key_dtype) if keys.dtype.is_integer else keys)

    def size(self, name: Any = None) -> Any:
        return self._table.size()

    def export(self, name: Any = None) -> Any:
        return self._table.export()


def KeyValueTensorInitializer(
    keys: Any, values: Any, key_dtype: Any = None, value_dtype: Any = None, name: Any = None
) -> Any:
    keys, values = value_now(keys, key_dtype), value_now(values, value_dtype)
    with tf.init_scope():
        return tf.lookup.KeyValueTensorInitializer(keys, values)


def HashTable(initializer: Any, default_value: Any, shared_name: Any = None, name: Any = None) -> Table:
    default = value_now(default_value, initializer.value_dtype)
    return Table(lambda: tf.lookup.StaticHashTable(initializer, default))


def StaticVocabularyTable(
    initializer: Any, num_oov_buckets: int, lookup_key_dtype: Any = None, name: Any = None
) -> Table:
    return Table(lambda: tf.lookup.StaticVocabularyTable(initializer, num_oov_buckets))


def _to_index(initializer: Any, buckets: int, default: int) -> Table:
    return StaticVocabularyTable(initializer, buckets) if buckets else HashTable(initializer, default)


def index_table_from_file(
    vocabulary_file: Any = None,
    num_oov_buckets: int = 0,
    vocab_size: int | None = None,
    default_value: int = -1,
    hasher_spec: Any = None,
    key_dtype: Any = tf.string,
    name: Any = None,
    key_column_index: int = TextFileIndex.WHOLE_LINE,
    value_column_index: int = TextFileIndex.LINE_NUMBER,
    delimiter: str = "\t",
) -> Table:
    reject(hasher_spec=hasher_spec)
    columns = (tf.int64 if key_dtype.is_integer else key_dtype, key_column_index, tf.int64, value_column_index)
    return _to_index(
        TextFileInitializer(vocabulary_file, *columns, vocab_size, delimiter), num_oov_buckets, default_value
    )


def index_table_from_tensor(
    mapping: Any = None,
    num_oov_buckets: int = 0,
    default_value: int = -1,
    hasher_spec: Any = None,
    dtype: Any = tf.string,
    name: Any = None,
    *,
    vocabulary_list: Any = None,
) -> Table:
    reject(hasher_spec=hasher_spec)
    keys = value_now(vocabulary_list if mapping is None else mapping)
    keys = tf.cast(keys, tf.int64) if keys.dtype.is_integer else keys
    initializer = KeyValueTensorInitializer(keys, np.arange(keys.shape[0]), value_dtype=tf.int64)
    return _to_index(initializer, num_oov_buckets, default_value)


def index_to_string_table_from_file(
    vocabulary_file: Any,
    vocab_size: int | None = None,
    default_value: str = "UNK",
    name: Any = None,
    key_column_index: int = TextFileIndex.LINE_NUMBER,
    value_column_index: int = TextFileIndex.WHOLE_LINE,
    delimiter: str = "\t",
) -> Table:
    columns = (tf.int64, key_column_index, tf.string, value_column_index)
    return HashTable(TextFileInitializer(vocabulary_file, *columns, vocab_size, delimiter), default_value)


def index_to_string_table_from_tensor(
    mapping: Any = None, default_value: str = "UNK", name: Any = None, *, vocabulary_list: Any = None
) -> Table:
    words = value_now(vocabulary_list if mapping is None else mapping, tf.string)
    return HashTable(KeyValueTensorInitializer(np.arange(words.shape[0]), words, tf.int64), default_value)


def string_to_index(tensor: Any, mapping: Any, default_value: int = -1, name: Any = None) -> Any:
    return index_table_from_tensor(mapping, default_value=default_value).lookup(tensor)


def index_to_string(tensor: Any, mapping: Any, default_value: str = "UNK", name: Any = None) -> Any:
    return index_to_string_table_from_tensor(mapping, default_value).lookup(tensor)


def TextFileInitializer(filename: Any, *layout: Any, **options: Any) -> Any:
    path = value_now(filename).numpy().decode() if tf.is_tensor(filename) else filename
    with tf.init_scope():
        return tf.lookup.TextFileInitializer(path, *layout, **options)
