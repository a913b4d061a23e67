"""Comments, long texts, semicolons and definitions between the statements of a script."""
import numpy as np
import tensorflow as tf

scale = 2.0; x = tf.placeholder(tf.float32, [None])  # the input
HELP = """one
  two"""
parts = []
nn = tf.nn


def double(value, bias=tf.constant(1.0)):
    parts.append(value * scale + bias)


class Settings:
    rate = tf.constant(0.5)


# The model.
double(x)
y = parts[0] + nn.dropout(x, 1.0)


def evaluate(values):
    return sess.run(y, feed_dict={x: values})


z = sum(parts) * Settings.rate
sess = tf.Session()
for turn in range(2):
    if turn: print(sess.run(z, {x: [turn]}))
    elif sess.run(y, {x: [1]}) > 0:
        out = sess.run([y,  # first
                        z],
                       feed_dict={
                           # why
                           x: np.array([1,
                                        2]),  # rows
                       })
        print(out[0], out[1], f"{sess.run(z, {x: [3]})[0]:.1f}")
print(evaluate([4]), repr(HELP))
