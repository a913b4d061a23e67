"""The adapter through which TensorFlow's own `compat.v1` code, such as a Saver or a hook, runs steps."""

from typing import Any

import tensorflow as tf


class Runner(tf.compat.v1.Session.__mro__[-2]):
    """Runs steps for TensorFlow's savers and hooks. They insist on its base class, which has no behaviour."""

    def __init__(self, owner: Any, outer: Any = None) -> None:
        self.owner, self.outer = owner, outer

    @property
    def graph(self) -> tf.Graph:
        return self.owner.graph

    def run(self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        return self.owner.store.execute(fetches, feed_dict.items() if feed_dict else (), True)

    def make_callable(self, fetches: Any, feed_list: Any = None) -> Any:
        return lambda *values: self.run(fetches, dict(zip(feed_list or (), values, strict=True)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.owner, name)  # the program's hooks are handed this, and take it for the weights
