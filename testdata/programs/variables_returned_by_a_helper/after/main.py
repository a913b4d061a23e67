"""A helper returns its variables with its output, and one network is copied into another."""
import numpy as np
import tensorflow as tf

from tf_support import calls, collected, layers, optimizers
from tf_support.weight_store import store


class Net(object):
    def __init__(self, name, source=None):
        self.x_spec = tf.TensorSpec([None, 2], tf.float32)

        @calls.direct
        @tf.function(input_signature=[self.x_spec], autograph=False)
        def compute_out(x):
            self.x = x
            out, self.weights = self._layers(name)
            return out

        self.compute_out = compute_out
        compute_out.get_concrete_function()  # creates the weights

        self.optimizer = optimizers.GradientDescent(0.2)

        @calls.direct
        @tf.function(input_signature=[self.x_spec], autograph=False)
        def train_step(x):
            self.x = x
            out, self.weights = self._layers(name)
            self.optimizer.minimize(tf.reduce_mean(tf.square(out - 1)))

        self.train_step = train_step
        train_step.get_concrete_function()  # traced now, before what it reads can change

        self.pull = None
        if source is not None:
            self.pull = True  # the steps compute it

            @calls.direct
            @tf.function(autograph=False)
            def run_pull():
                pull = [own.assign(other) for own, other in zip(self.weights, source.weights)]

            self.run_pull = run_pull

    def _layers(self, name):
        with store.scope(name):
            out = layers.dense(layers.dense(self.x, 3, tf.tanh), 1)
        return out, store.collection(collected.GraphKeys.TRAINABLE_VARIABLES, name)


online = Net("online")
target = Net("target", online)
data = np.random.RandomState(39).randn(4, 2)
for step in range(4):
    online.train_step(data)
    if step % 2 and target.pull is not None:
        target.run_pull()
    print("%.5f %.5f" % (target.compute_out(data).numpy()[0, 0], online.weights[0].numpy()[0, 0]))
