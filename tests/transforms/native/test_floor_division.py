"""On TF 1.15, `x // 1` gave [1.5, -2.5] for a variable with those values, and [1, -3] for a feed or a constant."""

import pytest

from tfmigrate import pipeline
from tfmigrate.core.findings import Status

PROGRAM = """import tensorflow as tf
v = tf.Variable([1.5, -2.5])
x = tf.placeholder(tf.float32, [2])
y = {}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(y, {{x: [1.5, -2.5]}}))
"""


def blocked_lines(tensor):
    [program] = pipeline.migrate({"main.py": PROGRAM.format(tensor)}, pipeline.Options())
    return [finding.line for finding in program.findings if finding.status is not Status.NATIVE]


@pytest.mark.parametrize("tensor", ["v // 1", "(v * 2.2) // 1.0", "tf.floordiv(v, 1.0)", "tf.floor_div(v, y=1)"])
def test_a_floor_that_was_dropped_blocks(tensor):
    assert blocked_lines(tensor) == [4]


@pytest.mark.parametrize("tensor", ["x // 1", "v // 2", "tf.shape(v)[0] // 1", "tf.constant([1.5]) // 1"])
def test_a_floor_that_was_kept_is_native(tensor):
    assert blocked_lines(tensor) == []
