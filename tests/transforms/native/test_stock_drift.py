"""Measures the figures that `--stock-keras` quotes. The support classes stand for TF1, whose kernels they run."""

import ast

import keras
import numpy as np
import pytest
import tensorflow as tf

from tfmigrate.analysis.tensorflow.names.support_names import LIBRARY_NAMES
from tfmigrate.transforms.native.stock import drift, optimizers, recurrent
from tfmigrate.transforms.support.sequences import cells
from tfmigrate.transforms.support.training import optimizers as support

STEPS, RATE = 30, 0.05


def distances(optimizer, situation):
    """How far each entry of a table moves. A step looks up some rows, a few of them twice."""
    random = np.random.default_rng(0)
    start, target = random.normal(size=(2, 12, 4)).astype("float32")
    table = tf.Variable(start)
    for step in range(STEPS):
        rows = random.integers(10, size=6)
        if situation == "scheduled":
            optimizer.learning_rate = RATE * 0.9**step
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.square(tf.gather(table, rows) - target[rows])) / len(rows)
        gradient = tape.gradient(loss, table)
        optimizer.apply([gradient if situation == "sparse" else tf.convert_to_tensor(gradient)], [table])
    return table.numpy() - start


def measured(name, situation):
    stock, momentum = optimizers.STOCK[name], {"momentum": 0.9} if "Momentum" in name else {}
    old = getattr(support, LIBRARY_NAMES[f"tensorflow.{name}"].partition(".")[2])(RATE, **momentum)
    defaults = {parameter: ast.literal_eval(value) for parameter, value in stock.defaults.items()}
    new = getattr(keras.optimizers, stock.name)(RATE, **momentum, **defaults)
    expected, found = distances(old, situation), distances(new, situation)
    return 100 * np.abs(found - expected).max() / np.abs(expected).max()


@pytest.mark.parametrize(("name", "situation"), [(name, key) for name in optimizers.STOCK for key in drift.DRIFT[name]])
def test_optimizer_drifts_as_quoted(name, situation):
    assert measured(name, situation) == pytest.approx(drift.DRIFT[name][situation], rel=0.05, abs=0.01)


@pytest.mark.parametrize(("name", "stock"), recurrent.STOCK.items())
def test_first_weights_spread_as_quoted(name, stock):
    keras.utils.set_random_seed(0)
    old, new = getattr(cells, name.rpartition(".")[2])(128), getattr(keras.layers, stock)(128)
    old(tf.zeros([1, 28]), old.zero_state(1, tf.float32))
    new.build((1, 1, 28))
    kernels = np.concatenate([weight.numpy().ravel() for weight in old.variables if len(weight.shape) == 2])
    found = kernels.std(), new.cell.kernel.numpy().std(), new.cell.recurrent_kernel.numpy().std()
    assert found == pytest.approx(recurrent.SPREADS[stock], abs=0.003)
