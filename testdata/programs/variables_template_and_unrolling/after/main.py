"""Shares weights through a template, and over time through reuse_variables()."""
import numpy as np
import tensorflow as tf

from tf_support import calls, optimizers, weight_store
from tf_support.weight_store import store


def encode(inputs):
    return tf.tanh(tf.matmul(inputs, store.get("projection", [2, 3])))


encoder = weight_store.make_template("encoder", encode)
sequence_spec = tf.TensorSpec([None, 3, 2], tf.float32)
optimizer = optimizers.Adadelta(50.0)


@calls.step(sequence_spec)
def train_step(sequence):
    state = tf.zeros([tf.shape(sequence)[0], 3])
    with store.scope("recurrence"):
        for time in range(3):
            if time > 0:
                store.current_scope().reuse_variables()
            memory = store.get("memory", [3, 3])
            state = tf.tanh(tf.matmul(state, memory) + encoder(sequence[:, time]))
    loss = tf.reduce_mean(tf.square(state - 0.3))
    optimizer.minimize(loss)
    return loss


train_step.get_concrete_function()  # creates the weights

batch = np.random.RandomState(19).randn(4, 3, 2)
for _ in range(4):
    print("%.5f" % train_step(batch).numpy())
print(len(store.trainable()))
