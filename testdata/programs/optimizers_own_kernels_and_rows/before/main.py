import numpy as np
import tensorflow as tf
from tensorflow.python.ops import state_ops
from tensorflow.python.training import optimizer, training_ops


class Fading(optimizer.Optimizer):
    def __init__(self, rate):
        super(Fading, self).__init__(False, "Fading")
        self._rate, self._fade = rate, None

    def _create_slots(self, var_list):
        if self._fade is None or self._fade.graph is not var_list[0].graph:
            self._fade = tf.Variable(1.0, trainable=False, name="fade")
        for var in var_list:
            self._zeros_slot(var, "m", self._name)

    def _apply_dense(self, grad, var):
        return training_ops.apply_momentum(var, self.get_slot(var, "m"), self._rate * self._fade, grad, 0.5).op

    def _apply_sparse(self, grad, var):
        return self._move_rows(grad, var, lambda x, i, v: state_ops.scatter_add(x, i, v, use_locking=False))

    def _move_rows(self, grad, var, add):
        m = self.get_slot(var, "m")
        halved = state_ops.assign(m, m / 2)
        with tf.control_dependencies([halved]):
            m_t = add(m, grad.indices, grad.values)
        return tf.group(state_ops.assign_sub(var, self._rate * self._fade * m_t), m_t)

    def _finish(self, update_ops, name_scope):
        with tf.control_dependencies(update_ops):
            faded = self._fade.assign(self._fade * 0.9)
        return tf.group(*update_ops + [faded], name=name_scope)


ids = tf.placeholder(tf.int32, [None])
table = tf.get_variable("table", [4, 2])
output = tf.layers.dense(tf.gather(table, ids), 1)
loss = tf.reduce_mean(tf.square(output - 3))
with tf.control_dependencies([tf.assert_positive(loss),
                              tf.assert_non_negative(ids)]
                             if loss.dtype.is_floating else []):
    shown = tf.identity(loss)
fading = Fading(0.05)
train = fading.minimize(loss)
shrink = fading.minimize(tf.reduce_mean(tf.square(output)))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for batch in ([0, 1, 1], [2, 3], [0, 3]):
        sess.run(train, {ids: batch})
        sess.run(shrink, {ids: batch[:1]})
        print(sess.run(shown, {ids: np.arange(4)}))
    print([v.name for v in tf.global_variables()])
