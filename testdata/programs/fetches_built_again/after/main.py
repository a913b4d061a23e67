import numpy as np
import tensorflow as tf
from tf_support import weight_store  # noqa: F401 (importing it switches the store on)

from tf_support import calls, cells, optimizers, rnn
from tf_support.weight_store import store


class Predictor:
    def __init__(self):
        self.x_spec = tf.TensorSpec([None, 3, 1], tf.float32)
        self.optimizer = optimizers.Adam(0.1)
        self.train_step.get_concrete_function()  # creates the weights

    @calls.step(tf.TensorSpec([None, 3, 1], tf.float32))
    def train_step(self, x):
        self.x = x
        cost = tf.reduce_mean(tf.square(self.model() - 1))
        self.optimizer.minimize(cost)
        return cost

    def model(self):
        cell = cells.GRUCell(2, reuse=store.current_scope().reuse)
        _, state = rnn.dynamic_rnn(cell, self.x, dtype=tf.float32)
        return state - 0.5


predictor, data = Predictor(), np.ones((2, 3, 1))
for _ in range(2):
    print(predictor.train_step(data).numpy())
store.current_scope().reuse_variables()


@calls.step(predictor.x_spec)
def model_tensor(x):
    predictor.x = x
    return predictor.model()


model_tensor.get_concrete_function()  # creates the weights

print(model_tensor(data).numpy().sum())
