import numpy as np
import tensorflow as tf

from tf_support import calls, layers, own_optimizers, updates
from tf_support.weight_store import store


class Fading(own_optimizers.Optimizer):
    def __init__(self, rate):
        super(Fading, self).__init__(False, "Fading")
        self._rate, self._fade = rate, None

    def _create_slots(self, var_list):
        if self._fade is None or self._fade.namespace is not var_list[0].namespace:
            self._fade = store.new(1.0, trainable=False, name="fade")
        for var in var_list:
            self._zeros_slot(var, "m", self._name)

    def _apply_dense(self, grad, var):
        return tf.raw_ops.ResourceApplyMomentum(var=var.handle, accum=self.get_slot(var, "m").handle, lr=self._rate * self._fade, grad=grad, momentum=0.5)

    def _apply_sparse(self, grad, var):
        return self._move_rows(grad, var, lambda x, i, v: updates.scatter_add(x, i, v))

    def _move_rows(self, grad, var, add):
        m = self.get_slot(var, "m")
        halved = m.assign(m / 2)
        m_t = add(m, grad.indices, grad.values)
        return [var.assign_sub(self._rate * self._fade * m_t), m_t]

    def _finish(self, update_ops, name_scope):
        faded = self._fade.assign(self._fade * 0.9)
        return [*update_ops + [faded]]


ids_spec = tf.TensorSpec([None], tf.int32)
table = store.get("table", [4, 2])
fading = Fading(0.05)


@store.repeatable
def compute_output(ids):
    return layers.dense(tf.gather(table, ids), 1)


@store.repeatable
def compute_train(loss):
    return fading.minimize(loss)


@store.repeatable
def compute_shrink(output):
    return fading.minimize(tf.reduce_mean(tf.square(output)))


@calls.step(ids_spec)
def shown(ids):
    output = compute_output(ids)
    loss = tf.reduce_mean(tf.square(output - 3))
    ([tf.debugging.assert_positive(loss),
                                  tf.debugging.assert_non_negative(ids)]
                                 if loss.dtype.is_floating else [])
    return tf.identity(loss)


@calls.step(ids_spec)
def train(ids):
    output = compute_output(ids)
    loss = tf.reduce_mean(tf.square(output - 3))
    train = compute_train(loss)
    updates.apply_updates(train)


@calls.step(ids_spec)
def shrink(ids):
    output = compute_output(ids)
    shrink = compute_shrink(output)
    updates.apply_updates(shrink)


@calls.step(ids_spec)
def create_weights(ids):
    output = compute_output(ids)
    loss = tf.reduce_mean(tf.square(output - 3))
    train = compute_train(loss)
    compute_shrink(output)


create_weights.get_concrete_function()  # creates the weights

for batch in ([0, 1, 1], [2, 3], [0, 3]):
    train(batch)
    shrink(batch[:1])
    print(shown(np.arange(4)).numpy())
print([v.name for v in store.all()])
