"""The adapter through which TensorFlow's own `compat.v1` code, such as a Saver or a hook, runs steps."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

# What TensorFlow's savers and queue runners insist on being handed. It has no behaviour.
_Interface: Any = tf.compat.v1.Session.__mro__[-2]


class Runner(_Interface):
    def __init__(self, find_weights: Callable[[], Any]) -> None:
        self.find_weights = find_weights

    @property
    def graph(self) -> tf.Graph:
        return self.find_weights().graph

    def run(self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        return self.find_weights().store.execute(fetches, feed_dict.items() if feed_dict else (), True)

    def make_callable(self, fetches: Any, feed_list: Any = None) -> Any:
        return lambda *values: self.run(fetches, dict(zip(feed_list or (), values, strict=True)))

    def lent(self) -> Any:
        """A block in which that code finds this adapter when it is given none."""
        return tf.compat.v1.Session.as_default(self)

    def __getattr__(self, name: str) -> Any:
        """That code hands the adapter back to the program's hooks, which take it for the weights."""
        return getattr(self.find_weights(), name)
