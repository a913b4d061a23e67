"""Checkpoints, meta graphs and exports. TensorFlow's own code writes and reads them, so the formats are TF1's."""

from typing import Any

import tensorflow as tf

from .trace_steps import Weights, current_record, weights

# What TensorFlow's savers and queue runners insist on being handed. It has no behaviour.
_Interface: Any = tf.compat.v1.Session.__mro__[-2]


class Runner(_Interface):
    """Lets TensorFlow's own `compat.v1` code, such as a Saver or a hook, run steps on some weights."""

    def __init__(self, owner: Weights) -> None:
        self.owner = owner

    @property
    def graph(self) -> tf.Graph:
        return self.owner.graph

    def run(self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        return self.owner.store.execute(fetches, feed_dict.items() if feed_dict else (), True)

    def make_callable(self, fetches: Any, feed_list: Any = ()) -> Any:
        return lambda *values: self.owner.store.execute(fetches, zip(feed_list or (), values, strict=True), True)

    def __getattr__(self, name: str) -> Any:
        """That code hands this object back to the program's hooks, which take it for the weights."""
        return getattr(self.owner, name)


def runner(owner: Any = None) -> Runner:
    """What to give a `compat.v1` function that works on variables."""
    owner = owner or weights()
    return Runner(owner) if isinstance(owner, Weights) else owner


class Saver(tf.compat.v1.train.Saver):
    """`save` and `restore` work on the default weights, unless others are given as their first argument."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.record = current_record()
        with self.record.as_default():
            super().__init__(*args, **kwargs)

    def save(self, *args: Any, **kwargs: Any) -> Any:
        return self._on_weights(super().save, *args, **kwargs)

    def restore(self, *args: Any, **kwargs: Any) -> Any:
        return self._on_weights(super().restore, *args, **kwargs)

    def _on_weights(self, method: Any, *args: Any, sess: Any = None, **kwargs: Any) -> Any:
        if args and hasattr(args[0], "graph"):
            sess, args = args[0], args[1:]
        owner = runner(sess or weights(self.record))
        with owner.graph.as_default():
            return method(owner, *args, **kwargs)


def import_meta_graph(*args: Any, **kwargs: Any) -> Saver | None:
    """Adds a saved graph to the record, and returns the Saver of its variables."""
    with current_record().as_default():
        saver = tf.compat.v1.train.import_meta_graph(*args, **kwargs)
    if saver is None:
        return None
    own = Saver.__new__(Saver)
    vars(own).update(vars(saver), record=current_record())
    return own
