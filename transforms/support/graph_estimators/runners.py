"""The one place that decides what runs the fetches of a graph."""

from typing import Any

import tensorflow as tf


def open_runner(master: str = "", config: Any = None) -> Any:
    """For the default graph. It has `run(fetches, feed_dict, options, run_metadata)`, `graph` and `close()`."""
    return tf.compat.v1.Session(master, config=config)
