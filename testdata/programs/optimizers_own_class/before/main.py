import numpy as np
import tensorflow as tf


class SignMomentum(tf.train.Optimizer):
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
        m_t = tf.assign(m, 0.5 * m + tf.sign(grad))
        return tf.group(tf.assign_sub(var, self._rate_t * m_t), m_t)


x = tf.placeholder(tf.float32, [None, 2])
rate = tf.placeholder(tf.float32, [])
loss = tf.reduce_mean(tf.square(tf.layers.dense(x, 1) - 3))
train = SignMomentum(rate).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for i in range(3):
        sess.run(train, {x: np.eye(2), rate: 0.1 / (i + 1)})
        print(sess.run(loss, {x: np.eye(2)}))
    names = [v.name for v in tf.trainable_variables()]
    for name, value in zip(names, sess.run(names)):
        print(name, value.sum())
