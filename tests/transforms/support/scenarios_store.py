"""Names, scopes, collections and initial values."""

import numpy as np
import tensorflow as tf
from support_harness import cases, data, scenario, trained, v1


def names(items):
    return [item.name for item in items] or ["none"]


@scenario
def name_scopes():
    v1.Variable(1.0), v1.Variable(2), v1.Variable(np.ones(2), name="w"), v1.Variable(4.0, False, name="W")
    v1.Variable(5.0, name="Variable_2"), v1.Variable(6.0)
    for _ in range(2):
        with v1.name_scope("block") as scope, v1.variable_scope("inner"):
            v1.Variable(7.0, name="v")
    with v1.name_scope(scope):
        v1.Variable(8.0, name="v")
        with v1.name_scope(None, "fallback"):
            v1.Variable(9.0)
        v1.get_variable("w", [2])
    for _ in range(2):
        with v1.variable_scope("twice"):
            v1.Variable(0.0, dtype=tf.float64, collections=["local_variables"], trainable=False)
    return [scope]


@scenario
def variable_scopes():
    seen = []

    def block():
        for _ in range(2):
            with v1.variable_scope(None, "layer") as scope:
                seen.extend([scope.name, scope.original_name_scope, str(scope.reuse is True)])
                v1.get_variable("w", [2, 3])

    with v1.variable_scope("net") as net:
        block()
    with v1.variable_scope("net", reuse=True):
        block()
    with v1.variable_scope("other"), v1.variable_scope(net, reuse=True):
        block()
        seen.append(v1.Variable(0.0).name)
    block()
    block()
    with v1.variable_scope("loop") as scope:
        for _ in range(2):
            seen.append(v1.get_variable("count", [], tf.int32, trainable=False).name)
            v1.get_variable_scope().reuse_variables()
        seen.append(v1.get_variable("count", dtype=tf.int32).name)
    with v1.variable_scope("auto", reuse=v1.AUTO_REUSE, auxiliary_name_scope=False):
        seen += names([v1.get_variable("w", 3), v1.get_variable("w", 3), v1.Variable(1.0)])
    with v1.variable_scope(""), v1.variable_scope("a/b"):
        v1.get_local_variable("w", [1])
    seen += [str(isinstance(scope, v1.VariableScope))]
    return seen + names(net.trainable_variables()) + names(scope.global_variables()) + names(v1.local_variables())


@scenario
def scope_defaults():
    penalty = v1.contrib.layers.l2_regularizer(0.1)
    with v1.variable_scope("a", initializer=v1.constant_initializer(0.5), regularizer=penalty):
        first = v1.get_variable("w", [2])
        with v1.variable_scope("b"):
            second = v1.get_variable("w", [2], initializer=tf.ones_initializer, regularizer=v1.no_regularizer)
            third = v1.get_variable("x", initializer=[1.0, 2.0], constraint=lambda x: tf.clip_by_value(x, 0.0, 1.5))
    with v1.variable_scope("wide", dtype=tf.float64):
        fourth = v1.get_variable("w", [2, 2])
    inner = v1.get_collection(v1.GraphKeys.REGULARIZATION_LOSSES, "a/b")
    return trained([first * second * third, fourth * 2, inner, v1.losses.get_regularization_losses()])


@scenario
def custom_getters():
    def scaled(factor):
        return lambda getter, name, *args, **kwargs: getter(name + str(factor), *args, **kwargs) * factor + 1

    with v1.variable_scope("a", custom_getter=scaled(2)), v1.variable_scope("b", custom_getter=scaled(3)):
        return trained(v1.get_variable("w", [2]))


@scenario
def computed_initial_values():
    spread = tf.sqrt(2.0 / tf.cast(tf.shape(data(3, 2))[0], tf.float32))
    first = v1.Variable(tf.random.truncated_normal([3, 2], stddev=spread))
    v1.Variable(tf.concat(tf.split(tf.identity(first) * 2, 2, axis=1), 0)[1:4])
    v1.Variable(lambda: tf.random.uniform([4], -1, 1))
    v1.Variable([spread, 2.0])
    v1.Variable(tf.cond(spread > 0, lambda: spread * 2, lambda: spread))
    v1.Variable(tf.map_fn(lambda row: row * spread, data(2, 2)))
    v1.Variable(first, trainable=False)
    v1.get_variable("tensor", initializer=tf.random.normal([5]) * spread)
    v1.get_variable("spread", [5], initializer=v1.random_normal_initializer(stddev=spread))
    v1.get_variable("own", [2], initializer=lambda shape, dtype, partition_info: np.full(shape, 3.0, "float32"))
    return []


@scenario
def collections():
    weight = v1.Variable(2.0, name="w")
    step = v1.train.get_or_create_global_step()
    for _ in range(2):
        v1.add_to_collection("mine", weight)
    v1.add_to_collection("sizes", 3)
    with v1.name_scope("tower"):
        v1.add_to_collections(["terms", "more"], weight * 3)
        path = v1.contrib.framework.get_name_scope()
    v1.add_to_collection("terms", weight * 4)
    found = [v1.get_collection(*query) for query in [("sizes",), ("terms",), ("terms", "tower"), ("more",)]]
    variables = v1.get_collection("mine") + v1.global_variables("g.*l") + v1.model_variables()
    return [found, path, names(variables), str(v1.train.get_global_step() is step)]


@scenario
def templates():
    def scale(x, size):
        with v1.variable_scope(None, "part"):
            return x * v1.get_variable("w", [size])

    first, second = v1.make_template("scale", scale, size=2), v1.make_template("scale", scale, size=2)
    early = v1.make_template("early", scale, create_scope_now_=True)
    with v1.variable_scope("a"):
        outputs = [first(data(2)), second(data(2)), early(data(3), 3)]
    with v1.variable_scope("b"):
        return trained(outputs + [first(data(2, seed=1))])


@cases(
    {
        "constant": [lambda: v1.constant_initializer(0.1)],
        "uniform": [lambda: v1.random_uniform_initializer()],
        "uniform_range": [lambda: v1.initializers.random_uniform(-2, 3)],
        "normal": [lambda: v1.random_normal_initializer()],
        "truncated": [lambda: v1.truncated_normal_initializer(1.0, 0.1)],
        "scaling": [lambda: v1.variance_scaling_initializer()],
        "scaling_out": [lambda: v1.variance_scaling_initializer(3.0, "fan_out", "untruncated_normal")],
        "glorot_uniform": [lambda: v1.glorot_uniform_initializer],
        "glorot_normal": [lambda: v1.glorot_normal_initializer()],
        "unit_scaling": [lambda: v1.uniform_unit_scaling_initializer(1.4)],
        "he_normal": [lambda: v1.initializers.he_normal()],
        "he_uniform": [lambda: v1.initializers.he_uniform()],
        "lecun_normal": [lambda: v1.initializers.lecun_normal()],
        "lecun_uniform": [lambda: v1.initializers.lecun_uniform()],
        "xavier": [lambda: v1.contrib.layers.xavier_initializer()],
        "xavier_normal": [lambda: v1.contrib.layers.xavier_initializer_conv2d(False)],
        "contrib_scaling": [lambda: v1.contrib.layers.variance_scaling_initializer()],
        "contrib_scaling_out": [lambda: v1.contrib.slim.variance_scaling_initializer(1.5, "FAN_OUT", True)],
    }
)
def initializer(make):
    for index, shape in enumerate([[], [3], [2, 5], [2, 3, 4, 5]]):
        v1.get_variable(f"w{index}", shape, initializer=make())
    v1.get_variable("wide", [3], tf.float64, make())
    return []


@scenario
def matrix_initializers():
    v1.get_variable("tall", [2, 3, 2], initializer=v1.orthogonal_initializer(2.0))
    v1.get_variable("flat", [2, 5], initializer=v1.orthogonal_initializer())
    v1.get_variable("eye", [2, 3], initializer=v1.initializers.identity(0.5))
    v1.get_variable("padded", [2, 3], initializer=v1.constant_initializer([1, 2, 3, 4]))
    v1.get_variable("reshaped", [3, 2], initializer=v1.constant_initializer(np.arange(6.0).reshape(2, 3)))
    return v1.random_normal_initializer(0.0, 0.1)([2, 2])


@scenario
def regularizers():
    layers, weights = v1.contrib.layers, v1.Variable(data(3, 2))
    both = layers.sum_regularizer([layers.l1_regularizer(0.1), None, layers.l2_regularizer(0.0)])
    total = layers.apply_regularization(layers.l2_regularizer(0.3), [weights, weights * 2])
    return trained([both(weights), layers.l1_l2_regularizer(0.2, 0.4)(weights), total])
