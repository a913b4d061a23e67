"""Placement by a function. TensorFlow 1 asked it about each operation, and TensorFlow 2 takes only a name."""

from typing import Any

import tensorflow as tf


def _sample(choose: Any = None) -> Any:
    """An ordinary operation, in a graph that nothing else uses."""
    graph = tf.Graph()
    with graph.as_default(), graph.device(choose):
        return tf.no_op()


def device(device_name_or_function: Any) -> Any:
    """Puts the whole block, with its variables, where the function puts an ordinary operation."""
    given = device_name_or_function
    return tf.device(_sample(given).device if callable(given) else given)


NodeDef = type(_sample().node_def)
