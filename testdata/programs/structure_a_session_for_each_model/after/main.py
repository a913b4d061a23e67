"""Each model opens a Session and initializes everything in it, which leaves the other model's weights alone."""
from helpers import *
from settings import flags
import tensorflow as tf

from tf_support import calls, feeds, optimizers
from tf_support.weight_store import store


class Model:
    def __init__(self, name):
        with store.scope(name):
            self.x_spec = tf.TensorSpec([None, 2], tf.float32)
            self.optimizer = optimizers.GradientDescent(flags().rate)

        @calls.direct
        @tf.function(input_signature=[self.x_spec], autograph=False)
        def train_step(x):
            with store.scope(name):
                loss = tf.reduce_mean(project(x) ** 2)
                self.optimizer.minimize(loss)
            return loss, None

        self.train_step = train_step
        train_step.get_concrete_function()  # creates the weights

    def fit(self):
        return feeds.to_numpy(self.train_step([[1.0, 2.0], [3.0, -1.0]]))[0]


first = Model("first")
print(first.fit(), first.fit())
second = Model("second")
print(first.fit(), second.fit())
