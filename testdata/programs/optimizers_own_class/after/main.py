import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, layers, own_optimizers, updates
from tf_support.weight_store import store


class SignMomentum(own_optimizers.Optimizer):
    def __init__(self, rate):
        super(SignMomentum, self).__init__(False, "SignMomentum")
        self._rate = rate

    def _prepare(self):
        self._rate_t = tf.convert_to_tensor(self._rate)

    def _create_slots(self, var_list):
        for var in var_list:
            self._zeros_slot(var, "m", self._name)

    def _apply_dense(self, grad, var):
        m = self.get_slot(var, "m")
        m_t = m.assign(0.5 * m + tf.sign(grad))
        return [var.assign_sub(self._rate_t * m_t), m_t]


x_spec = tf.TensorSpec([None, 2], tf.float32)
rate_spec = tf.TensorSpec([], tf.float32)


@store.repeatable
def compute_loss(x):
    return tf.reduce_mean(tf.square(layers.dense(x, 1) - 3))


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def loss(x):
    return compute_loss(x)


@calls.direct
@tf.function(input_signature=[x_spec, rate_spec], autograph=False)
def train_step(x, rate):
    loss = compute_loss(x)
    train = SignMomentum(rate).minimize(loss)
    updates.apply_updates(train)


train_step.get_concrete_function()  # creates the weights

for i in range(3):
    train_step(np.eye(2), 0.1 / (i + 1))
    print(loss(np.eye(2)).numpy())
names = [v.name for v in store.trainable()]
for name, value in zip(names, feeds.to_numpy([v for name in names for v in store.all() if v.name == name])):
    print(name, value.sum())
