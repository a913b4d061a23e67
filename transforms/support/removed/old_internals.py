"""Private names of TF 1.15 that projects use."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf
from tensorflow.python.client._pywrap_events_writer import EventsWriter
from tensorflow.python.framework import ops


def like_rnncell(cell: Any) -> bool:
    return callable(cell) and all(hasattr(cell, name) for name in ("output_size", "state_size", "zero_state"))


def RegisterShape(op_type: str) -> Callable[[Any], Any]:
    """Shapes now come only from an op's own library."""
    return lambda function: function


def RegisterGradient(op_type: str) -> Any:
    """For an op that had no gradient then. The program's takes the place of today's."""
    ops._gradient_registry._registry.pop(op_type, None)
    return tf.RegisterGradient(op_type)
