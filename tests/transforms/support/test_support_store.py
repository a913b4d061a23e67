"""What the store promises beyond TF1's names: tracing, Keras ownership and running a builder again."""

import keras
import numpy as np
import pytest
import support_disk
import tensorflow as tf
from support_harness import assert_same, describe, read_json

from tfmigrate.transforms.support.scores import losses
from tfmigrate.transforms.support.state import initializers, regularizers
from tfmigrate.transforms.support.state.updates import Update
from tfmigrate.transforms.support.training import optimizers


def test_creating_variables_does_not_trace_twice_even_in_later_traces_and_bodies(store):
    traces = []

    @tf.function(autograph=False)
    def step(x):
        traces.append(x.shape)
        weight = store.new(tf.random.normal(x.shape))
        scale = tf.cond(x[0] > 0, lambda: store.get("in_branch", initializer=2.0) * 1, lambda: 0.0)
        _, total = tf.while_loop(lambda i, _: i < 2, lambda i, t: (i + 1, t + store.get("in_loop", [])), (0, 0.0))
        optimizers.Adam().minimize(tf.reduce_sum(weight * x) + total)
        return scale

    assert [float(step(tf.ones([size]))) for size in (1, 1, 2)] == [2.0, 2.0, 2.0]
    assert traces == [[1], [2]]
    assert [variable.name for variable in store.all()] == ["Variable:0", "in_branch:0", "in_loop:0", "Variable_1:0"]


def test_keras_sees_and_shares_the_variables(store):
    model = keras.Model()
    model.store = store
    before = len(model.trainable_variables)
    weight, count = store.get("a/w", [2]), store.new(0, False)
    assert len(model.trainable_variables) == before + 1
    assert model.trainable_variables[-1].value is weight
    assert model.non_trainable_variables[-1].value is count
    store.reset()
    assert len(model.trainable_variables) == before
    assert store.get("a/w", [3]) is not weight


def test_variables_can_be_created_while_keras_works_out_shapes(store):
    class Block(keras.layers.Layer):
        def __init__(self):
            super().__init__()
            self.dense = keras.layers.Dense(1)

        def call(self, x):
            return self.dense(x) * store.get("gain", initializer=3.0)

    assert Block()(keras.Input([2])).shape == (None, 1)
    assert store.trainable_variables[-1].value is store.get("gain")


def test_initialize_draws_again_in_creation_order_and_resets_optimizers(store):
    made = {}

    @tf.function(autograph=False)
    def build():
        noise = tf.random.normal([4])
        made.update(first=store.new(noise), twin=store.new(noise), fixed=store.new([1.0]), got=store.get("got", [4]))
        made["copy"] = store.new(made["first"] * 2)

    build.get_concrete_function()
    optimizer = store.add_optimizer(optimizers.RMSProp(0.1))
    optimizer.apply_gradients([(tf.constant([5.0]), made["fixed"])])
    before = {name: variable.numpy() for name, variable in made.items()}
    for initialize in (store.initialize, tf.function(lambda: store.initialize(store.all()[::-1]), autograph=False)):
        initialize()
        assert (made["first"].numpy() != before["first"]).all() and (made["got"].numpy() != before["got"]).all()
        np.testing.assert_array_equal(made["twin"], made["first"])
        np.testing.assert_array_equal(made["copy"], made["first"] * 2)
        assert made["fixed"].numpy() == optimizer.get_slot(made["fixed"], "rms").numpy() == 1


def test_a_callable_is_bound_at_once(store):
    made = [store.new(lambda: tf.fill([1], float(index))) for index in range(2)]  # noqa: B023
    store.initialize()
    assert [variable.numpy()[0] for variable in made] == [0, 1]


def test_variables_differ_under_a_global_seed_and_with_one_keras_initializer(store):
    tf.random.set_seed(1)
    shared = keras.initializers.GlorotUniform()
    made = [store.new(lambda: tf.random.normal([3])) for _ in range(2)]
    made += [store.get(name, [3], initializer=shared) for name in "ab"]
    tf.random.set_seed(None)
    assert len({tuple(variable.numpy()) for variable in made}) == 4


def test_seeded_initial_values_are_those_of_tf1(store):
    made = []
    tf.function(lambda: made.extend(support_disk.seeded_variables()), autograph=False)()
    for variable, expected in zip(made, read_json("files")["seeded"], strict=True):
        assert_same(describe(variable), expected)


def test_an_initial_value_that_needs_an_input_is_refused(store):
    with pytest.raises(ValueError, match="cannot depend on the input `x`"):
        tf.function(lambda x: store.new(x + 1), autograph=False)(tf.ones([1]))


def test_bad_requests_name_the_variable(store):
    store.get("w", [2])
    with pytest.raises(ValueError, match="Variable w has shape"):
        store.get("w", [3])
    with pytest.raises(ValueError, match="Variable other does not exist"):
        store.get("other")
    with pytest.raises(NotImplementedError, match="partitioner"):
        store.get("split", [2], partitioner=len)


def test_a_repeatable_builder_finds_its_variables_again(store):
    @store.repeatable
    @store.collecting()
    def build():
        with store.scope(None, "layer"):
            weight = store.get("w", [1], regularizer=regularizers.l2_regularizer(1.0))
        store.add_to_collection("mine", weight)
        return [weight.name, store.new(1.0).name]

    first = build()
    assert store.new(2.0).name == "Variable_1:0"
    with store.scope("elsewhere"):
        assert build() == first
    assert store.new(3.0).name == "Variable_2:0"
    assert len(store.collection("mine")) == len(store.collection("regularization_losses")) == 1


def test_tensors_and_updates_belong_to_the_innermost_run(store):
    update = Update(print)
    store.add_to_collection("update_ops", Update(print))
    losses.mean_squared_error([1.0], [2.0])
    with store.collecting() as outer:
        with store.scope("tower"):
            store.add_to_collection("update_ops", update)
        with store.collecting() as inner:
            loss = losses.mean_squared_error([1.0], [3.0])
            assert store.collection("update_ops") == []
        assert store.collection("update_ops", "tower") == [update]
        assert store.collection("update_ops", "other") == []
    assert outer == {"update_ops": [update]} and inner == {"losses": [loss]}
    assert store.collection("losses") == store.collection("update_ops") == []


def test_regularization_follows_the_variable(store):
    weight = store.get("w", initializer=[2.0], regularizer=regularizers.l2_regularizer(1.0))
    weight.assign([4.0])
    assert float(losses.get_regularization_loss()) == 8


def test_initializers_serve_keras_layers():
    shared = initializers.xavier_initializer()
    first, second = (keras.layers.Dense(2, kernel_initializer=shared) for _ in range(2))
    first.build((None, 2)), second.build((None, 2))
    assert (first.kernel.numpy() != second.kernel.numpy()).all()
    assert shared.clone().get_config() == shared.get_config()


def test_a_builder_that_runs_again_gets_its_keras_layers_back(store):
    @store.repeatable
    def build():
        dropped = store.adopt(keras.layers.Dropout, 0.5)(tf.ones([1, 2]))
        return [store.adopt(keras.layers.Dense, 2)(dropped) for _ in range(2)]

    first = tf.function(build, autograph=False)()
    assert all((old == new).numpy().all() for old, new in zip(first, build(), strict=True))
    assert [item.name for item in store.all()[::2]] == ["dense/kernel:0", "dense_1/kernel:0"]
    store.initialize()
    assert (first[0] != build()[0]).numpy().all()
