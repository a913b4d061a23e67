"""A cell makes its weights when it is first applied, and a later statement clips them."""
import numpy as np
import tensorflow as tf

from tf_support import calls, cells, optimizers, rnn, tracing
from tf_support.weight_store import store


class Leaky(cells.RNNCell):
    state_size = output_size = 2

    def __init__(self):
        self.ready = False

    def __call__(self, inputs, state, scope=None):
        if not self.ready:
            self.ready = True
            self.leak = store.get("leak", initializer=[0.9, 0.2])
        state = self.leak * state + inputs
        return state, state

    def clipping(self):
        return [self.leak.assign(tf.clip_by_value(self.leak, 0.3, 0.6))]


class Model(object):
    def __init__(self):
        self.cell = Leaky()
        self.compute_outputs = tracing.once(self.compute_outputs)
        self.create_weights.get_concrete_function()  # creates the weights
        self.optimizer = optimizers.GradientDescent(0.05)

    def compute_outputs(self, x):
        outputs, _ = rnn.dynamic_rnn(self.cell, x, dtype=tf.float32)
        return outputs

    @tf.function(input_signature=[tf.TensorSpec([1, 3, 2], tf.float32)], autograph=False)
    def create_weights(self, x):
        self.compute_outputs(x)

    @calls.direct
    @tf.function(autograph=False)
    def clip(self):
        clip = self.cell.clipping()

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([1, 3, 2], tf.float32)], autograph=False)
    def train_step(self, x):
        outputs = self.compute_outputs(x)
        loss = tf.reduce_mean(tf.square(outputs - 2))
        self.optimizer.minimize(loss)
        return loss


model = Model()
for _ in range(3):
    loss = model.train_step(np.ones([1, 3, 2])).numpy()
    model.clip()
    print("%.5f" % loss)
