"""Checkpoints, meta graphs and exports. TensorFlow's own code writes and reads them, so the formats are TF1's."""

from typing import Any

import tensorflow as tf

from .trace_steps import current_record, runner, weights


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
    own.__dict__.update(vars(saver), record=current_record())
    return own
