"""The private linear map of the cells, in a program that uses nothing else of contrib."""
import tensorflow as tf
from tensorflow.contrib.rnn.python.ops import core_rnn_cell

x = tf.placeholder(tf.float32, [None, 2])
with tf.variable_scope("map", initializer=tf.constant_initializer(0.5)):
    y = core_rnn_cell._linear([x, x], 3, True)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(y, {x: [[1.0, 2.0]]}), [variable.name for variable in tf.global_variables()])
