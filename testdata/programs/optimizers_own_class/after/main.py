import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()


class SignMomentum(trace.OwnDenseUpdate, tf.compat.v1.train.Optimizer):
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
        m_t = tf.compat.v1.assign(m, 0.5 * m + tf.sign(grad))
        return tf.group(tf.compat.v1.assign_sub(var, self._rate_t * m_t), m_t)


with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    rate = trace.input(tf.float32, [])
    loss = tf.reduce_mean(tf.square(tf.compat.v1.layers.dense(x, 1) - 3))
    train = SignMomentum(rate).minimize(loss)

with trace.Weights():
    trace.initialize()
    train_step = trace.function([x, rate], train)
    loss_step = trace.function([x], loss)
    for i in range(3):
        train_step(np.eye(2), 0.1 / (i + 1))
        print(loss_step.numpy(np.eye(2)))
    names = [v.name for v in tf.compat.v1.trainable_variables()]
    names_step = trace.function([], names)
    for name, value in zip(names, names_step.numpy()):
        print(name, value.sum())
