"""Keeps the draws of random ops apart.

Under a global seed, TensorFlow 2 numbers the ops anew in each step, branch and loop body, so two would draw alike.
"""

import hashlib
import itertools

import tensorflow as tf

# Far above the numbers that TensorFlow gives out itself.
_numbers = itertools.count(1_000_000)


def distinct(seed: int | None = None) -> int | None:
    """The seed for one op: the given one, or one that no other op has."""
    if seed is not None or tf.executing_eagerly() or tf.constant(0).graph.seed is None:
        return seed
    return next(_numbers)


def restart(seed: int | None) -> None:
    """Sets the global seed, so that a model which is built again draws as it did the last time."""
    global _numbers
    _numbers = itertools.count(1_000_000)
    tf.random.set_seed(seed)


def own_stream() -> None:
    """Gives the step that is being traced a seed that no other step has."""
    if not tf.executing_eagerly():
        tf.random.set_seed(derived(tf.constant(0).graph.seed, f"step {next(_numbers)}"))


def derived(seed: int | None, purpose: str) -> int | None:
    """Another seed for each purpose, if there is one at all."""
    digest = hashlib.md5(f"{seed}{purpose}".encode(), usedforsecurity=False).digest()
    return None if seed is None else int.from_bytes(digest[:4], "big") % 2**31
