"""A step that is called directly does what its concrete function does."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from tfmigrate.transforms.support.steps import calls, feeds
from tfmigrate.transforms.support.training import optimizers

ROWS = tf.TensorSpec([None, 2])


def step_of(function, *specs):
    return calls.direct(tf.function(function, input_signature=specs, autograph=False))


def test_arguments_are_converted_and_results_keep_their_structure():
    step = step_of(lambda x, n: {"sum": tf.reduce_sum(x), "more": [n + 1, None]}, ROWS, tf.TensorSpec([], tf.int64))
    for rows in (1, 3):
        result = step(np.ones((rows, 2), np.float64), n=4)
        assert result == {"sum": 2 * rows, "more": [5, None]}
        assert (result["sum"].dtype, result["more"][0].dtype) == (tf.float32, tf.int64)


@pytest.mark.parametrize("wrong", [np.ones((2, 3)), np.ones(2), tf.ones((1, 2), tf.float64), None])
def test_an_argument_that_does_not_fit_makes_no_update(wrong):
    count = tf.Variable(0)
    step = step_of(lambda x: count.assign_add(1), ROWS)
    step(np.ones((1, 2)))
    for _ in range(2):
        with pytest.raises((TypeError, ValueError, tf.errors.InvalidArgumentError)):
            step(wrong)
    assert count.numpy() == 1


def test_a_member_of_another_shape_is_refused_as_a_feed_did():
    step = step_of(lambda pair: pair[0] - pair[1], [ROWS, ROWS])
    with pytest.raises(ValueError, match=r"shape \(None, 2\), but got one of shape \(2,\)"):
        step([np.ones((2, 2)), np.ones(2)])


def test_a_models_containers_come_back_as_plain_ones():
    model = keras.Model()
    model.parameters = {"all": [tf.Variable(1.0)]}
    values = feeds.to_numpy(model.parameters)
    assert (values, type(values), type(values["all"])) == ({"all": [1.0]}, dict, list)


def test_a_tape_sees_through_a_step():
    weight, x = tf.Variable(3.0), tf.constant([[1.0, 2.0]])
    step = step_of(lambda x: tf.reduce_sum(weight * x), ROWS)
    with tf.GradientTape() as tape:
        tape.watch(x)
        total = step(x)
    assert [gradient.numpy().tolist() for gradient in tape.gradient(total, [weight, x])] == [3.0, [[3.0, 3.0]]]


def test_members_of_a_structure_keep_their_places():
    step = step_of(lambda pair, x: pair[0] - pair[1] + 10 * x, [ROWS, ROWS], ROWS)
    assert step([[[5, 5]], [[1, 2]]], [[1, 1]]).numpy().tolist() == [[14, 13]]


def test_a_seeded_stream_goes_on_whichever_way_the_step_is_called():
    def draws(call):
        tf.random.set_seed(1)
        step = step_of(lambda x: x + tf.random.uniform([], seed=2), tf.TensorSpec([]))
        return [float(call(step, turn)) for turn in range(4)]

    def concrete(step, _):
        return step.get_concrete_function()(tf.constant(0.0))

    try:
        assert draws(lambda step, turn: step(0.0) if turn % 2 else concrete(step, turn)) == draws(concrete)
    finally:
        tf.random.set_seed(None)


def test_each_object_has_its_own_step_with_its_own_specs():
    class Scaler:
        def __init__(self, width):
            self.x_spec, self.width = tf.TensorSpec([width]), width

        @calls.step(lambda self: [self.x_spec])
        def scale(self, x):
            return x * self.width

        @calls.step(ROWS)
        def shift(self, rows):
            return rows + self.width

    two, three = Scaler(2), Scaler(3)
    assert (two.scale([1, 2]).numpy().tolist(), three.scale(x=[1, 1, 0]).numpy().tolist()) == ([2, 4], [3, 3, 0])
    assert three.shift([[0, 1]]).numpy().tolist() == [[3, 4]]
    with pytest.raises(ValueError, match="shape"):
        two.scale([1, 2, 3])


def test_a_function_inside_another_is_no_method():
    @calls.step(ROWS)
    def total(rows):
        return tf.reduce_sum(rows)

    assert total([[1, 2]]) == 3


def test_a_summary_in_a_step_is_written_or_refused(tmp_path):
    writer = tf.summary.create_file_writer(str(tmp_path))

    def with_its_writer(x):
        with writer.as_default():
            return tf.summary.scalar("x", x, step=0)

    def bare(x):
        return tf.summary.scalar("x", x, step=0)

    assert step_of(with_its_writer, tf.TensorSpec([]))(1.0)
    with writer.as_default():
        assert step_of(bare, tf.TensorSpec([]))(1.0)
    with pytest.raises(RuntimeError, match="with writer.as_default"):
        step_of(bare, tf.TensorSpec([])).get_concrete_function()


def test_a_layer_outside_the_store_is_refused_unless_the_step_trains_it(store):
    weight, layer = store.get("w", initializer=2.0), keras.layers.Dense(1)
    layer.build((None, 2))

    def training(own):
        def train(x):
            loss = tf.reduce_sum(weight * layer(x))
            optimizers.GradientDescent(0.5).minimize(loss, var_list=[*store.trainable(), *own])

        return step_of(train, ROWS)

    with pytest.raises(RuntimeError, match="kernel:0 is not in the weight store.*store.adopt"):
        training([])(np.ones((1, 2)))
    assert weight.numpy() == 2
    training(layer.trainable_variables)(np.ones((1, 2)))
    assert layer.bias.numpy() == -1
