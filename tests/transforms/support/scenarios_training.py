"""Optimizers, schedules, moving averages and losses."""

import numpy as np
import tensorflow as tf
from support_harness import any_batch, assign, cases, data, group, minimize, scenario, trained, unknown, v1

train = v1.train


@cases(
    {
        "descent": [lambda rate, step: train.GradientDescentOptimizer(rate)],
        "momentum": [lambda rate, step: train.MomentumOptimizer(rate, 0.9)],
        "nesterov": [lambda rate, step: train.MomentumOptimizer(lambda: rate, unknown(0.8), use_nesterov=True)],
        "adam": [lambda rate, step: train.AdamOptimizer(rate)],
        "adam_options": [lambda rate, step: train.AdamOptimizer(0.1, 0.5, 0.9, 1e-2, name="Fast")],
        "rmsprop": [lambda rate, step: train.RMSPropOptimizer(rate)],
        "rmsprop_centered": [lambda rate, step: train.RMSPropOptimizer(rate, 0.8, 0.5, 1e-3, centered=True)],
        "adagrad": [lambda rate, step: train.AdagradOptimizer(rate, 0.3)],
        "adadelta": [lambda rate, step: train.AdadeltaOptimizer(1, 0.9, 1e-3)],
        "ftrl": [lambda rate, step: train.FtrlOptimizer(rate, -0.4, 0.2, 0.01, 0.02, accum_name="sum")],
        "ftrl_shrinkage": [lambda rate, step: train.FtrlOptimizer(rate, l2_shrinkage_regularization_strength=0.1)],
        "proximal": [lambda rate, step: train.ProximalGradientDescentOptimizer(rate, 0.1, 0.2), False],
        "proximal_adagrad": [lambda rate, step: train.ProximalAdagradOptimizer(rate, 0.2, 0.1, 0.2), False],
        "lazy_adam": [lambda rate, step: v1.contrib.opt.LazyAdamOptimizer(rate), False],
        "nadam": [lambda rate, step: v1.contrib.opt.NadamOptimizer(rate), False],
        "dual_averaging": [lambda rate, step: train.AdagradDAOptimizer(rate, step, 0.2, 0.01, 0.02)],
    }
)
def optimizer(make, also_float64=True):
    step = v1.Variable(0, trainable=False, dtype=tf.int64)
    dense, table = v1.Variable(data(2, 2), name="dense"), v1.Variable(data(3, 2), name="table")
    v1.Variable(1.0, name="unused")
    # The rows change from step to step, and one comes twice.
    rows = tf.gather(table, tf.stack([step % 2, step % 2, 2]))
    loss = tf.reduce_sum(tf.sin(tf.matmul(rows, dense)))
    if also_float64:
        loss += tf.cast(tf.reduce_sum(tf.sin(v1.Variable(data(2, dtype="float64"), name="wide"))), tf.float32)
    rate = train.exponential_decay(0.2, step, 1, 0.5)
    return {"outputs": loss, "updates": [minimize(make(rate, step), loss, global_step=step)]}


@scenario
def several_optimizers():
    a, b = v1.Variable(data(2), name="a"), v1.get_variable("b", [2])
    loss_a, loss_b = tf.reduce_sum(tf.sin(a)), tf.reduce_sum(tf.cos(b))
    shared = train.AdamOptimizer(0.1)
    updates = [minimize(shared, loss_a, var_list=[a]), minimize(shared, loss_b, var_list=[b])]
    minimize(train.AdamOptimizer(0.1), loss_a)
    with v1.name_scope("train"):
        minimize(train.AdamOptimizer(0.1), loss_a)
    with v1.variable_scope("outer"):
        minimize(train.AdamOptimizer(0.1), loss_b)
        minimize(train.AdamOptimizer(0.1), loss_b)
    return {"outputs": [shared.get_slot(a, "m").name, shared.get_slot_names()], "updates": updates}


@scenario
def schedules():
    steps = [tf.constant(step, tf.int64) for step in (0, 3, 4, 11)]
    functions = [
        lambda step: train.exponential_decay(0.1, step, 4, 0.5, staircase=True),
        lambda step: train.natural_exp_decay(0.1, step, 4, 0.5),
        lambda step: train.inverse_time_decay(0.1, step, 4, 0.5, True),
        lambda step: train.piecewise_constant(step, [3, 10], [1.0, 0.5, 0.1]),
        lambda step: train.polynomial_decay(0.1, step, 4, 0.01, 2.0),
        lambda step: train.polynomial_decay(0.1, step, 4, cycle=True),
        lambda step: train.cosine_decay(0.1, step, 5, 0.1),
        lambda step: train.cosine_decay_restarts(0.1, step, 2, m_mul=0.5, alpha=0.1),
        lambda step: train.cosine_decay_restarts(0.1, step, 3, t_mul=1.0),
        lambda step: train.linear_cosine_decay(0.1, step, 5, 0.7, 0.1),
        lambda step: train.noisy_linear_cosine_decay(0.1, step, 5),
    ]
    return [tf.stack([function(step) for step in steps]) for function in functions]


@scenario
def moving_averages():
    weight, count = v1.Variable(data(2), name="w"), v1.Variable(3, False, name="count")
    average = train.ExponentialMovingAverage(0.9, count)
    result = trained(weight * 2)
    with v1.variable_scope("stats"):
        mean = tf.identity(data(3), name="mean")
        result["updates"].append(average.apply([weight, mean]))
    for name, debias in [("plain", False), ("debiased", True)]:
        target = v1.Variable([0.0, 0.0], False, name=name)
        assign = v1.python.training.moving_averages.assign_moving_average
        result["updates"].append(assign(target, data(2, seed=4), 0.8, debias))
    names = [average.average_name(weight), average.average(mean).name, v1.moving_average_variables()[0].name]
    result["outputs"] = names + sorted(average.variables_to_restore())
    return result


@cases(
    {
        "absolute": [lambda y, x, **more: v1.losses.absolute_difference(y, x, **more)],
        "squared": [lambda y, x, **more: v1.losses.mean_squared_error(y, x, **more)],
        "cosine": [lambda y, x, **more: v1.losses.cosine_distance(y, x, 1, **more)],
        "hinge": [lambda y, x, **more: v1.losses.hinge_loss(y, x, **more)],
        "huber": [lambda y, x, **more: v1.losses.huber_loss(y, x, delta=0.7, **more)],
        "log": [lambda y, x, **more: v1.losses.log_loss(y, tf.sigmoid(x), **more)],
        "sigmoid": [lambda y, x, **more: v1.losses.sigmoid_cross_entropy(y, x, label_smoothing=0.1, **more)],
        "softmax": [lambda y, x, **more: v1.losses.softmax_cross_entropy(y, x, label_smoothing=0.1, **more), [3]],
        "sparse": [lambda y, x, **more: v1.losses.sparse_softmax_cross_entropy([[1], [0], [1]], x, **more)],
        "float64": [lambda y, x, **more: v1.losses.compute_weighted_loss(tf.cast(x, tf.float64), **more)],
    }
)
def loss(function, weight_shape=(3, 1)):
    labels, logits = np.array([[0, 1], [1, 0], [0, 1]]), any_batch(v1.Variable(data(3, 2)) * 1.0)
    weights = np.reshape([2.0, 0.0, 0.5], weight_shape)
    kinds = v1.losses.Reduction
    reductions = [kinds.NONE, kinds.SUM, kinds.MEAN, kinds.SUM_OVER_BATCH_SIZE, kinds.SUM_BY_NONZERO_WEIGHTS]
    outputs = [function(labels, logits), function(labels, logits, weights=0.0), function(labels, logits, weights=2)]
    return trained(outputs + [function(labels, logits, weights=weights, reduction=kind) for kind in reductions])


@scenario
def total_loss():
    weight = v1.get_variable("w", [3, 4], regularizer=v1.contrib.layers.l1_regularizer(0.1))
    pairwise = v1.losses.mean_pairwise_squared_error(data(3, 4), weight, 0.05)
    v1.losses.mean_squared_error(data(3, 4), weight, loss_collection=None)
    v1.losses.add_loss(tf.reduce_sum(weight))
    return trained([pairwise, v1.losses.get_losses(), v1.losses.get_total_loss(), v1.losses.get_total_loss(False)])


class SignMomentum(v1.train.Optimizer):
    def __init__(self):
        super().__init__(False, "Sign")

    def _create_slots(self, var_list):
        self.rate = self._create_non_slot_variable(0.2, "rate", var_list[0])
        for variable in var_list:
            self._zeros_slot(variable, "m", self._name)
            self._get_or_make_slot(variable, tf.ones(variable.shape), "gain", self._name)

    def _apply_dense(self, grad, var):
        momentum = self.get_slot(var, "m").assign(0.5 * self.get_slot(var, "m") + grad)
        return tf.group(var.assign_sub(self.rate * self.get_slot(var, "gain") * tf.tanh(momentum)))

    def _apply_sparse(self, grad, var):
        return self._apply_dense(
            tf.convert_to_tensor(tf.IndexedSlices(grad.values**2, grad.indices, grad.dense_shape)), var
        )

    def _finish(self, update_ops, name_scope):
        with tf.control_dependencies(update_ops):
            return tf.group(self.rate.assign(self.rate * 0.5))


class DecayedDescent(v1.train.Optimizer):
    """Keeps its state by `get_variable`, and does not count the step."""

    def __init__(self):
        super().__init__(False, "Decayed")

    def apply_gradients(self, grads_and_vars, global_step=None, name=None):
        updates = []
        for grad, param in grads_and_vars:
            mean = v1.get_variable(
                f"{param.name[:-2]}/m", param.shape.as_list(), None, tf.zeros_initializer(), trainable=False
            )
            moved = 0.9 * mean + tf.multiply(0.1, grad)
            updates += [assign(param, param - moved - 0.01 * param), assign(mean, moved)]
        return group(*updates)


@cases({"slots": [SignMomentum], "whole": [DecayedDescent]})
def own_optimizer(kind):
    table, gain = v1.get_variable("table", [4, 2]), v1.Variable(2.0)
    loss = tf.reduce_sum(tf.sin(gain * tf.gather(table, [1, 3, 1])))
    return {"outputs": loss, "updates": [minimize(kind(), loss, v1.train.get_or_create_global_step())]}
