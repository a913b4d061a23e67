"""Moving statistics that change only through UPDATE_OPS."""
import numpy as np
import tensorflow as tf

from tf_support import calls, collected, layers, optimizers, updates
from tf_support.weight_store import store

random = np.random.RandomState(10)
x_spec = tf.TensorSpec([None, 3], tf.float32)
is_training_spec = tf.TensorSpec([], tf.bool)
optimizer = optimizers.GradientDescent(0.1)


@store.repeatable
def forward(x, is_training):
    hidden = layers.dense(x, 4, use_bias=False)
    hidden = layers.batch_normalization(hidden, momentum=0.6, training=is_training)
    output = layers.dense(tf.tanh(hidden), 1)
    return tf.reduce_mean(tf.square(output - x[:, :1]))


@calls.step(x_spec, is_training_spec)
def loss(x, is_training):
    return forward(x, is_training)


@calls.step(x_spec, is_training_spec)
def train_step(x, is_training):
    loss = forward(x, is_training)
    updates.apply_updates(store.collection(collected.GraphKeys.UPDATE_OPS))
    optimizer.minimize(loss)


loss.get_concrete_function()  # creates the weights

for step in range(4):
    batch = 2 + random.randn(8, 3)
    train_step(batch, is_training=True)
    # This run uses the batch's statistics and must not record them.
    on_batch = loss(batch, is_training=True).numpy()
    print("%.5f %.5f" % (on_batch, loss(batch, is_training=False).numpy()))
