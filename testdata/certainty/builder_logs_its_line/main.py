import numpy as np
import tensorflow as tf

np.random.seed(0)
import logging

seen = []


class Keeper(logging.Handler):
    def emit(self, record):
        seen.append((record.filename, record.getMessage()))


log = logging.getLogger("model")
log.addHandler(Keeper())


def layer(inputs):
    log.warning("width %d", inputs.get_shape().as_list()[1])
    return tf.layers.dense(inputs, 2, kernel_initializer=tf.ones_initializer())


x = tf.placeholder(tf.float32, [None, 3])
out = layer(layer(x))
total = tf.reduce_sum(out)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
print(sess.run(out, {x: np.ones((1, 3))}), sess.run(total, {x: np.ones((1, 3))}), seen)
