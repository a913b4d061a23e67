import sys

import numpy as np
import tensorflow as tf

from tf_support import layers, optimizers, tracing

weighted, classify = "weighted" in sys.argv, "classify" in sys.argv
x_spec = tf.TensorSpec([None, 3], tf.float32)
share_spec = tf.TensorSpec([], tf.float32)
targets_spec = tf.TensorSpec([None], tf.int64) if classify else tf.TensorSpec([None, 2], tf.float32)

optimizer = optimizers.GradientDescent(0.3)


@tracing.with_inputs([x_spec, share_spec, targets_spec])
def train_step(x, share, targets_input=None):
    logits = layers.dense(x, 2)
    if classify:
        errors = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=targets_input, logits=logits)
    else:
        errors = tf.square(logits - targets_input)
    if weighted:
        scale = share
    else:
        scale = 0.5
    loss = scale * tf.reduce_mean(errors)
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

rng = np.random.RandomState(0)
xs, ys = rng.rand(5, 3), rng.randint(2, size=5) if classify else rng.rand(5, 2)
for step in range(3):
    value = train_step(xs, 0.2 + step, ys).numpy()
    print(value)
