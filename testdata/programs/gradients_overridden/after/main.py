import numpy as np
import tensorflow as tf

from tf_support import calls, ops, optimizers
from tf_support.weight_store import store


@tf.RegisterGradient("Triangle")
def triangle(op, gradient):
    return gradient * tf.maximum(0.0, 1 - tf.abs(op.inputs[0]))


def spike(x, graph=None):
    with ops.gradient_override_map({"Sign": "Triangle"}):
        return tf.sign(x)


def error(a, b):
    if type(a) is np.ndarray:
        return np.mean(np.square(a - b))
    return tf.reduce_mean(tf.square(a - b))


x_spec = tf.TensorSpec([2], tf.float32)
weights = store.new([0.3, -0.2])
optimizer = optimizers.GradientDescent(0.1)


@calls.always_traced
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    with ops.gradient_override_map({"Round": "Identity"}):
        offset = tf.round(weights * 3) / 3
    loss = error(spike(x * weights) + offset, 0.5)
    optimizer.minimize(loss)


for step in range(3):
    train_step([1.1, 0.7])
    print(error(weights.numpy(), 0.5))
