"""Reads collections before they are complete, and resets a scope together with its optimizer's state."""
import tensorflow as tf

from tf_support import calls, collected, initializers, layers, optimizers, updates
from tf_support.weight_store import store

x_spec = tf.TensorSpec([None, 2], tf.float32)
training_spec = tf.TensorSpec([], tf.bool)
start = initializers.Constant(0.3)
with store.scope("model"):
    optimizer = store.add_optimizer(optimizers.Momentum(0.1, 0.9))


def compute_loss(hidden, training):
    with store.scope("model"):
        hidden = layers.batch_normalization(hidden * 2 + 1, training=training, momentum=0.5, name="second")
        loss = tf.reduce_mean((layers.dense(hidden, 1, kernel_initializer=start, name="out") - 1) ** 2)
    return loss


@calls.direct
@tf.function(input_signature=[x_spec, training_spec], autograph=False)
@store.collecting()
def loss(x, training=False):
    with store.scope("model"):
        hidden = layers.batch_normalization(x, training=training, momentum=0.5, name="first")
    return compute_loss(hidden, training)


@calls.direct
@tf.function(input_signature=[x_spec, training_spec], autograph=False)
@store.collecting()
def train_step(x, training=False):
    with store.scope("model"):
        hidden = layers.batch_normalization(x, training=training, momentum=0.5, name="first")
        early_updates = store.collection(collected.GraphKeys.UPDATE_OPS)
    loss = compute_loss(hidden, training)
    with store.scope("model"):
        updates.apply_updates(early_updates)
        optimizer.minimize(loss)


train_step.get_concrete_function()  # creates the weights

reset = store.collection(collected.GraphKeys.GLOBAL_VARIABLES, "model")

rows = [[1.0, 2.0], [3.0, -1.0], [0.5, 0.25]]
for _ in range(2):
    for _ in range(2):
        train_step(rows, training=True)
    print(loss(rows).numpy())
    store.initialize(reset)
