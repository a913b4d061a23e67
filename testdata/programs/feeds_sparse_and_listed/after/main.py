"""A sparse placeholder, a list of placeholders, and one of unknown shape."""
import numpy as np
import tensorflow as tf
import keras

from tf_support import calls, feeds

adjacency_spec = tf.SparseTensorSpec(None, tf.float32)
views = [tf.TensorSpec([3, 2], tf.float32) for _ in range(2)]
weight_spec = tf.TensorSpec(None, tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.kernel = keras.Variable([[0.5], [-1.0]])


model = Model()
optimizer = keras.optimizers.SGD(0.05)


@calls.step(adjacency_spec, views, weight_spec)
def train_step(adjacency, views_input, weight):
    with tf.GradientTape() as tape:
        mixed = tf.sparse.sparse_dense_matmul(adjacency, tf.matmul(tf.add_n(views_input), model.kernel))
        loss = tf.reduce_mean(weight * tf.square(mixed - 1))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


random = np.random.RandomState(23)
edges = (np.array([[0, 1], [1, 2], [2, 0]]), np.array([1.0, 0.5, 2.0]), (3, 3))
for importance in (1, [[1.0], [0.0], [2.0]], 0.5):
    feed = {id(view): random.randn(3, 2) for view in views}
    feed["adjacency"] = edges
    feed["weight"] = importance
    print("%.5f" % train_step(**feeds.with_members(train_step, feed)).numpy())
