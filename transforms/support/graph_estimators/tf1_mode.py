"""For a TF1 program that turns eager execution on, which a later import must not turn off again."""

import functools

import tensorflow as tf
from tensorflow.python.framework import ops


@functools.cache
def start() -> None:
    """Only the first call has an effect."""
    tf.compat.v1.disable_v2_behavior()
    ops.EagerTensor.__hash__ = object.__hash__  # they are equal only to themselves again
