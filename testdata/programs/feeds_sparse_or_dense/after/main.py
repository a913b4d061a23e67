import sys

import numpy as np
import tensorflow as tf
import keras
from tf_support import calls

sparse = sys.argv[1] == "sparse"
if sparse:
    links_spec = tf.SparseTensorSpec(None, tf.float32)
else:
    links_spec = tf.TensorSpec([2, 2], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.weights_ = keras.Variable([[1.0], [2.0]])


model = Model()
optimizer = keras.optimizers.SGD(0.1)


@calls.step(links_spec)
def train_step(links):
    with tf.GradientTape() as tape:
        spread = tf.sparse.sparse_dense_matmul(links, model.weights_.value) if sparse else tf.matmul(links, model.weights_)
        loss = tf.reduce_sum(tf.square(spread))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


given = ([[0, 1], [1, 0]], [0.5, 1.5], [2, 2]) if sparse else np.array([[0.1, 0.2], [0.3, 0.4]])
for step in range(3):
    print(train_step(given).numpy())
