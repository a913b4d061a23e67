"""Uses TensorFlow's private modules for things that have public names."""
import tensorflow as tf
from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.util import nest

ops.reset_default_graph()
x = tf.placeholder(tf.float32, [2, 2])
w = tf.Variable([[1.0], [2.0]])
parts = nest.flatten({"product": math_ops.matmul(x, w), "plain": x})
joined = math_ops.tanh(array_ops.concat(parts, 1))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(joined, {x: [[0.1, 0.2], [0.3, -0.4]]}))
