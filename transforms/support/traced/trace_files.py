"""Checkpoints, meta graphs and exports. TensorFlow's own code writes and reads them, so the formats are TF1's."""

import contextlib
import os
from typing import Any

import tensorflow as tf
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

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


def import_meta_graph(meta_graph_or_file: Any, *args: Any, **kwargs: Any) -> Saver | None:
    """Adds a saved graph to the record, and returns the Saver of its variables."""
    with current_record().as_default():
        saver = tf.compat.v1.train.import_meta_graph(_with_free_names(meta_graph_or_file), *args, **kwargs)
    if saver is None:
        return None
    own = Saver.__new__(Saver)
    own.__dict__.update(vars(saver), record=current_record())
    return own


def _with_free_names(saved: Any) -> Any:
    """A record may import its own file, and then has the names of the functions that its branches call."""
    taken = {function.signature.name for function in current_record().as_graph_def().library.function}
    if taken and isinstance(saved, str | os.PathLike) and tf.io.gfile.exists(saved):
        with contextlib.suppress(DecodeError), tf.io.gfile.GFile(saved, "rb") as file:
            saved = tf.compat.v1.MetaGraphDef.FromString(file.read())
    if taken and isinstance(saved, tf.compat.v1.MetaGraphDef):
        from .trace_functions import rename_functions

        saved = tf.compat.v1.MetaGraphDef.FromString(saved.SerializeToString())
        rename_functions(saved.graph_def, taken)
    return saved
