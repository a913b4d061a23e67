import tensorflow as tf

from tf_support import calls, optimizers
from tf_support.weight_store import store


class Regressor(object):
    """Subclasses say what the network is."""

    def __init__(self, features):
        self.inputs_spec = tf.TensorSpec([None, features], tf.float32)
        self.targets_spec = tf.TensorSpec([None, 1], tf.float32)
        self.build()

    def network(self, inputs):
        raise NotImplementedError

    def build(self):
        self.optimizer = optimizers.GradientDescent(0.1)
        self.train_step.get_concrete_function()  # creates the weights
        self.outputs.get_concrete_function()  # traced now, before what it reads can change

    @store.repeatable
    def compute_outputs(self, inputs):
        return self.network(inputs)

    @calls.step(lambda self: [self.inputs_spec])
    def outputs(self, inputs):
        return self.compute_outputs(inputs)

    @calls.step(lambda self: [self.inputs_spec, self.targets_spec])
    def train_step(self, inputs, targets):
        outputs = self.compute_outputs(inputs)
        loss = tf.reduce_mean(tf.square(outputs - targets))
        self.optimizer.minimize(loss)
        return loss

    def fit(self, inputs, targets):
        return self.train_step(inputs, targets).numpy()

    def predict(self, inputs):
        return self.outputs(inputs).numpy()
