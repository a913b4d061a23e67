"""The model stores a list that the host fills, in an order that a file without TensorFlow decides."""
import numpy as np
import tensorflow as tf

from ordering import lightest_first

from tf_support import calls, optimizers, updates
from tf_support.weight_store import store


class Chain:
    def __init__(self, inputs, masks):
        self.masks = masks
        self.weights = store.new(np.linspace(-1, 1, 40), dtype=tf.float32)
        hidden = inputs
        for level in range(2):
            hidden = tf.tanh(hidden * self.weights) * self.masks[level]
        self.loss = tf.reduce_sum((hidden - 1) ** 2)
        self.update = store.add_optimizer(optimizers.Adam(0.1)).deferred_minimize(self.loss)


masks = []
for level in range(2):
    masks.append(lightest_first([(7 * node + level) % 3 for node in range(40)]))
    print("level", level, masks[-1][:5])
for level in range(len(masks)):
    masks[level] = masks[level] / 40

x_spec = tf.TensorSpec([40], tf.float32)


@store.repeatable
def build_model(x):
    return Chain(x, masks)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def compute_loss(x):
    model = build_model(x)
    return model.loss


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    model = build_model(x)
    updates.apply_updates(model.update)


compute_loss.get_concrete_function()  # creates the weights

for _ in range(3):
    train_step(np.ones(40))
    print(compute_loss(np.ones(40)).numpy())
