import sys

import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers, tracing
from tf_support.weight_store import store

WEIGHTED = len(sys.argv) > 1

x_spec = tf.TensorSpec([None, 2], tf.float32)
w = store.get("w", initializer=[[0.5], [-1.0]])
weight_spec = None
if WEIGHTED:
    weight_spec = tf.TensorSpec([], tf.float32)
optimizer = optimizers.GradientDescent(0.01)


def forward(x, weight):
    errors = tf.square(tf.matmul(x, w) - 1.0)
    if WEIGHTED:
        if weight is not None:
            loss = tf.reduce_mean(weight * errors)
        else:
            loss = None
    else:
        loss = tf.reduce_sum(errors)
    if loss is not None:
        total = loss + 0.1 * tf.nn.l2_loss(w)
    else:
        total = None
    return loss, total


@tracing.with_inputs([x_spec, weight_spec])
def train_step(x, weight=None):
    loss, total = forward(x, weight)
    if total is not None:
        optimizer.minimize(total)
    return loss


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train(x):
    weight = None  # not fed to this step
    loss, total = forward(x, weight)
    if total is not None:
        optimizer.minimize(total)


rows = np.arange(6).reshape(3, 2)
for _ in range(3):
    if WEIGHTED:
        train_step(rows, weight=0.5)
    else:
        train(rows)
    print(w.numpy().ravel())
