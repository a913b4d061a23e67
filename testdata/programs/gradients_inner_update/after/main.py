"""Meta-learning: the outer gradient goes through an inner gradient step."""
import numpy as np
import tensorflow as tf
import keras
from tf_support import calls


def forward(inputs, weights):
    return tf.matmul(tf.tanh(tf.matmul(inputs, weights["first"])), weights["second"])


def error(inputs, slope, weights):
    return tf.reduce_mean(tf.square(forward(inputs, weights) - slope * inputs))


support_spec = tf.TensorSpec([None, 1], tf.float32)
query_spec = tf.TensorSpec([None, 1], tf.float32)
slope_spec = tf.TensorSpec([], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.weights_ = {"first": keras.Variable([[0.5, -0.3]]), "second": keras.Variable([[0.2], [0.7]])}


model = Model()

names = sorted(model.weights_)
optimizer = keras.optimizers.Adam(0.05, epsilon=1e-8)


@calls.step(support_spec, query_spec, slope_spec)
def train_step(support, query, slope):
    with tf.GradientTape() as tape:
        gradients = tf.gradients(error(support, slope, model.weights_), [model.weights_[name] for name in names])
        adapted = {name: model.weights_[name] - 0.1 * gradient for name, gradient in zip(names, gradients)}
        meta_loss = error(query, slope, adapted)
    optimizer.apply(tape.gradient(meta_loss, model.trainable_variables), model.trainable_variables)
    return meta_loss


random = np.random.RandomState(21)
for _ in range(4):
    task = {"support": random.randn(5, 1), "query": random.randn(5, 1), "slope": random.uniform(1, 2)}
    print("%.5f" % train_step(**task).numpy())
