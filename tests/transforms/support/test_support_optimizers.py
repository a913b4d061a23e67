"""The optimizers as Keras programs use them. Their arithmetic is in the scenarios."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from tfmigrate.transforms.support.training import optimizers


def test_the_rate_may_be_a_variable_or_come_with_the_call(no_store):
    weight, rate = keras.Variable([0.0]), keras.Variable(1.0, trainable=False)
    optimizer = optimizers.GradientDescent(rate)
    pairs = [(tf.constant([1.0]), weight), (None, keras.Variable(0.0))]
    step = tf.function(lambda **given: optimizer.apply_gradients(pairs, **given), autograph=False)
    step()
    rate.assign(10.0)
    step()
    step(learning_rate=tf.constant(100.0))
    assert weight.numpy() == -111


def test_no_gradient_at_all_is_an_error():
    with pytest.raises(ValueError, match="No gradients"):
        optimizers.Adam().apply_gradients([(None, tf.Variable(0.0))])


def test_keras_fit_takes_the_same_steps_as_minimize(no_store):
    x, y = np.ones((2, 1), "float32"), np.full((2, 1), 3, "float32")
    model = keras.Sequential([keras.Input([1]), keras.layers.Dense(1, use_bias=False, kernel_initializer="ones")])
    model.compile(optimizers.RMSProp(0.1), "mse")
    model.fit(x, y, epochs=2, verbose=0)
    weight, optimizer = tf.Variable(1.0), optimizers.RMSProp(0.1)
    for _ in range(2):
        optimizer.minimize(lambda: (weight - 3) ** 2)
    assert float(weight) > 1
    np.testing.assert_allclose(model.weights[0].numpy().item(), weight.numpy(), rtol=1e-6)
