"""Iterators over `tf.data` datasets that can be made in any trace, and started again on another dataset."""

from typing import Any

import tensorflow as tf

from .initial_values import evaluate
from .updates import Update
from .variables import reject
from .weight_store import store


class Iterator:
    """Its position is kept in the store, so a builder that runs again goes on where the first one is."""

    def __init__(self, element_spec: Any, dataset: Any = None) -> None:
        parts = tf.nest.flatten(element_spec)
        reject(sparse_elements=not all(isinstance(part, tf.TensorSpec) for part in parts))
        self.element_spec, self._dataset = element_spec, dataset
        self._layout = {"output_types": [part.dtype for part in parts], "output_shapes": [part.shape for part in parts]}
        name = store.unique_name("Iterator")
        self.is_new = name not in store.space.iterators
        if self.is_new:
            with tf.init_scope():
                store.space.iterators[name] = tf.raw_ops.AnonymousIteratorV3(**self._layout)
        self._handle = store.space.iterators[name]

    @classmethod
    def from_structure(
        cls, output_types: Any, output_shapes: Any = None, shared_name: Any = None, output_classes: Any = None
    ) -> "Iterator":
        def specs(types: Any, shapes: Any) -> Any:
            if isinstance(types, dict):
                return {key: specs(types[key], shapes and shapes[key]) for key in types}
            if isinstance(types, tuple):
                parts = [specs(part, shapes and shapes[index]) for index, part in enumerate(types)]
                return tf.nest.pack_sequence_as(types, tf.nest.flatten(parts))
            return tf.TensorSpec(shapes, types)

        return cls(specs(output_types, output_shapes))

    @property
    def output_types(self) -> Any:
        return tf.nest.map_structure(lambda part: part.dtype, self.element_spec)

    @property
    def output_shapes(self) -> Any:
        return tf.nest.map_structure(lambda part: part.shape, self.element_spec)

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
        return tf.nest.pack_sequence_as(self.element_spec, parts)


def make_initializable_iterator(dataset: Any, shared_name: Any = None) -> Iterator:
    return Iterator(dataset.element_spec, dataset)


def make_one_shot_iterator(dataset: Any) -> Iterator:
    iterator = Iterator(dataset.element_spec, dataset)
    if iterator.is_new:
        iterator.start_now(dataset)
    return iterator
