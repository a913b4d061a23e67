"""Keeps random ops apart when a global seed is set.

TensorFlow 2 numbers the ops anew in each branch and loop body, so that two of them would draw the same values.
"""

import itertools

import tensorflow as tf

# Far above the numbers that TensorFlow gives out itself.
_numbers = itertools.count(1_000_000)


def distinct(seed: int | None = None) -> int | None:
    """The seed for one op: the given one, or one that no other op has."""
    if seed is not None or tf.executing_eagerly() or tf.constant(0).graph.seed is None:
        return seed
    return next(_numbers)
