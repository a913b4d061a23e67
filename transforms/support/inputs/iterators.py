"""Iterators over `tf.data` datasets that can be made in any trace, and started again on another dataset."""

from typing import Any

import tensorflow as tf

from ..state.initial_values import evaluate
from ..state.updates import Update
from ..state.variables import reject
from ..state.weight_store import store


class Iterator:
    """Its position is kept in the store, so a builder that runs again goes on where the first one is."""

    def __init__(self, element_spec: Any, dataset: Any = None, string_handle: Any = None) -> None:
        parts = tf.nest.flatten(element_spec)
        reject(ragged_elements=not all(isinstance(part, tf.TensorSpec | tf.SparseTensorSpec) for part in parts))
        self.element_spec, self._dataset = element_spec, dataset
        stored = [part if isinstance(part, tf.TensorSpec) else tf.TensorSpec(None, tf.variant) for part in parts]
        self._layout = {
            "output_types": [part.dtype for part in stored],
            "output_shapes": [part.shape for part in stored],
        }
        name = store.unique_name("Iterator")
        self.is_new = name not in store.space.iterators
        if string_handle is not None:
            self._handle = tf.raw_ops.IteratorFromStringHandleV2(string_handle=string_handle, **self._layout)
            return
        if self.is_new:
            with tf.init_scope():
                store.space.iterators[name] = tf.raw_ops.AnonymousIteratorV3(**self._layout)
        self._handle = store.space.iterators[name]

    @classmethod
    def from_structure(
        cls, output_types: Any, output_shapes: Any = None, shared_name: Any = None, output_classes: Any = None
    ) -> "Iterator":
        return cls(_specs(output_types, output_shapes, output_classes))

    @classmethod
    def from_string_handle(
        cls, string_handle: Any, output_types: Any, output_shapes: Any = None, output_classes: Any = None
    ) -> "Iterator":
        """Stands for whichever iterator's `string_handle()` the step is given."""
        return cls(_specs(output_types, output_shapes, output_classes), string_handle=string_handle)

    def string_handle(self, name: Any = None) -> Any:
        return tf.raw_ops.IteratorToStringHandle(resource_handle=self._handle)

    @property
    def output_classes(self) -> Any:
        return output_classes(self)

    @property
    def output_types(self) -> Any:
        return output_types(self)

    @property
    def output_shapes(self) -> Any:
        return output_shapes(self)

    @property
    def initializer(self) -> Update:
        return self.make_initializer(self._dataset)

    def make_initializer(self, dataset: Any, name: Any = None) -> Update:
        """The update that starts this iterator at the first element of a dataset."""
        return Update(self._start, tf.data.experimental.to_variant(dataset))

    def start_now(self, dataset: Any) -> None:
        """The same at once, even in a trace. The dataset may not depend on an input."""
        variant = tf.data.experimental.to_variant(dataset)
        with tf.init_scope():
            self._start(evaluate(variant))

    def _start(self, variant: Any) -> None:
        tf.raw_ops.MakeIterator(dataset=variant, iterator=self._handle)

    def get_next(self, name: Any = None) -> Any:
        """Raises `tf.errors.OutOfRangeError` at the end."""
        parts = tf.raw_ops.IteratorGetNext(iterator=self._handle, **self._layout)
        return tf.nest.pack_sequence_as(
            self.element_spec, list(map(_unpacked, parts, tf.nest.flatten(self.element_spec)))
        )


def _specs(types: Any, shapes: Any, classes: Any) -> Any:
    if not isinstance(types, dict | tuple):
        return (tf.SparseTensorSpec if classes is tf.SparseTensor else tf.TensorSpec)(shapes, types)
    keys = sorted(types) if isinstance(types, dict) else range(len(types))
    parts = [_specs(types[key], shapes and shapes[key], classes and classes[key]) for key in keys]
    return tf.nest.pack_sequence_as(types, tf.nest.flatten(parts))


def _unpacked(value: Any, spec: Any) -> Any:
    if isinstance(spec, tf.TensorSpec):
        return value
    indices, values, shape = tf.raw_ops.DeserializeSparse(serialized_sparse=value, dtype=spec.dtype)
    sparse = tf.SparseTensor(indices, values, tf.ensure_shape(shape, [spec.shape.rank]))
    sparse.set_shape(spec.shape)
    return sparse


def make_initializable_iterator(dataset: Any, shared_name: Any = None) -> Iterator:
    return Iterator(dataset.element_spec, dataset)


def make_one_shot_iterator(dataset: Any) -> Iterator:
    iterator = Iterator(dataset.element_spec, dataset)
    if iterator.is_new:
        iterator.start_now(dataset)
    return iterator


def output_types(dataset: Any) -> Any:
    return tf.nest.map_structure(lambda part: part.dtype, dataset.element_spec)


def output_shapes(dataset: Any) -> Any:
    return tf.nest.map_structure(lambda part: part.shape, dataset.element_spec)


def output_classes(dataset: Any) -> Any:
    return tf.nest.map_structure(lambda part: part.value_type, dataset.element_spec)
