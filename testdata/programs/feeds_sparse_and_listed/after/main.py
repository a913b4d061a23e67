"""A sparse placeholder, a list of placeholders, and one of unknown shape."""
import numpy as np
import tensorflow as tf

from tf_support import trace

with trace.recording():
    adjacency = trace.sparse_input(tf.float32)
    views = [trace.input(tf.float32, [3, 2]) for _ in range(2)]
    weight = trace.input(tf.float32)
    kernel = tf.Variable([[0.5], [-1.0]])
    mixed = tf.sparse.sparse_dense_matmul(adjacency, tf.matmul(tf.add_n(views), kernel))
    loss = tf.reduce_mean(weight * tf.square(mixed - 1))
    train = tf.compat.v1.train.GradientDescentOptimizer(0.05).minimize(loss)

random = np.random.RandomState(23)
edges = (np.array([[0, 1], [1, 2], [2, 0]]), np.array([1.0, 0.5, 2.0]), (3, 3))
with trace.Weights():
    trace.initialize()
    train_step = trace.function(dict, [loss, train])
    for importance in (1, [[1.0], [0.0], [2.0]], 0.5):
        feed = {view: random.randn(3, 2) for view in views}
        feed[adjacency] = edges
        feed[weight] = importance
        print("%.5f" % train_step.numpy(feed)[0])
