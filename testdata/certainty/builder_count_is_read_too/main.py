import numpy as np
import tensorflow as tf

COUNT = {"layers": 0}


def next_number():
    COUNT["layers"] += 1
    return COUNT["layers"]


def shifted(inputs):
    return inputs + next_number() + 10 * COUNT["layers"]


x = tf.placeholder(tf.float32, [])
first = shifted(x)
second = shifted(first)
sess = tf.Session()
print(sess.run(second, {x: 1.0}), sess.run(first, {x: 1.0}))
