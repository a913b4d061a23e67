import tensorflow as tf

from tf_support import calls, feeds, optimizers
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
        self.compute_outputs = store.repeatable(self.compute_outputs)
        self.outputs = calls.direct(tf.function(self.outputs, input_signature=[self.inputs_spec], autograph=False))
        self.train_step = calls.direct(tf.function(self.train_step, input_signature=[
            self.inputs_spec,
            self.targets_spec,
        ], autograph=False))
        self.train_step.get_concrete_function()  # creates the weights
        self.outputs.get_concrete_function()  # traced now, before what it reads can change

    def compute_outputs(self, inputs):
        return self.network(inputs)

    def outputs(self, inputs):
        return self.compute_outputs(inputs)

    def train_step(self, inputs, targets):
        outputs = self.compute_outputs(inputs)
        loss = tf.reduce_mean(tf.square(outputs - targets))
        self.optimizer.minimize(loss)
        return loss, None

    def fit(self, inputs, targets):
        return feeds.to_numpy(self.train_step(inputs, targets))[0]

    def predict(self, inputs):
        return self.outputs(inputs).numpy()
