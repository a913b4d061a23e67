"""The base class of tests that build a record and run its steps."""

import contextlib
from collections.abc import Iterator
from typing import Any

import tensorflow as tf

from .trace_steps import Weights, current_record, default_weights, recording, switching_to


class TestCase(tf.test.TestCase):
    """Each test runs under an empty record of its own."""

    _weights: Weights | None = None

    def run(self, result: Any = None) -> Any:
        with recording():
            return super().run(result)

    def setUp(self) -> None:
        with switching_to(None):
            super().setUp()  # resets the default graph
        tf.compat.v1.set_random_seed(87654321)  # as TensorFlow's class did for that graph

    def new_weights(self, graph: tf.Graph | None = None, config: Any = None, *_: Any, **__: Any) -> Weights:
        return Weights(graph, config)

    @contextlib.contextmanager
    def cached_weights(
        self, graph: tf.Graph | None = None, config: Any = None, *_: Any, **__: Any
    ) -> Iterator[Weights]:
        """The same weights throughout one test."""
        record = graph or current_record()
        if self._weights is None or self._weights.graph is not record:
            self._weights = Weights(record, config)
            self.addCleanup(self._weights.close)
        with record.as_default(), self._weights.as_default():
            yield self._weights

    def evaluate(self, tensors: Any) -> Any:
        if tf.executing_eagerly():
            return super().evaluate(tensors)
        if owner := default_weights():
            return owner.evaluate(tensors)
        with self.cached_weights() as owner:
            return owner.evaluate(tensors)

    def test_session(self) -> None:
        """Test runners take TensorFlow's method of this name for a test."""
        self.skipTest("Not a test.")
