import numpy as np
import tensorflow.compat.v1 as tf

from tf_support import contrib
from tf_support.contrib import slim

tf.disable_v2_behavior()

x = tf.constant(np.sin(np.arange(12.0)).reshape(4, 3), tf.float32)
with slim.arg_scope([slim.fully_connected], weights_initializer=tf.constant_initializer([0.3, -0.2])):
    hidden = slim.fully_connected(x, 2, normalizer_fn=slim.batch_norm, scope="hidden")
    loss = tf.reduce_mean(contrib.layers.fully_connected(hidden, 1, None, scope="out") ** 2)
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.train.MonitoredSession() as session:
    results = {"losses": [(session.run(loss), session.run(step))[0] for _ in range(3)], "state": session.run(tf.global_variables())}
print([variable.name for variable in tf.global_variables()])
