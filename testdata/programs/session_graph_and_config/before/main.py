"""An explicit graph, a seed and session options."""
import numpy as np
import tensorflow as tf

data = np.random.RandomState(4).randn(10, 3).astype(np.float32)

graph = tf.Graph()
with graph.as_default():
    tf.set_random_seed(7)
    with tf.name_scope("input"):
        x = tf.placeholder(tf.float32, [10, 3], name="x")
    with tf.device("/cpu:0"):
        code = tf.Variable(tf.random_uniform([3, 2], -1.0, 1.0))
    rebuilt = tf.matmul(tf.matmul(x, code), code, transpose_b=True)
    error = tf.reduce_mean(tf.squared_difference(rebuilt, x))
    optimizer = tf.train.AdagradOptimizer(0.2).minimize(error)

config = tf.ConfigProto(allow_soft_placement=True)
config.gpu_options.allow_growth = True
with tf.Session(graph=graph, config=config) as session:
    tf.global_variables_initializer().run()
    for step in range(5):
        print("%.5f" % session.run([optimizer, error], feed_dict={x: data})[1])
