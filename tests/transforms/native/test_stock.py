"""`--stock-keras`: each program is migrated with and without it, and both are run."""

import pytest
from api_cases import run_programs

from tfmigrate import pipeline

OPENING = """import numpy as np
import tensorflow as tf
data = np.linspace(-1, 1, 48, dtype="float32").reshape(4, 3, 4)
x = tf.placeholder(tf.float32, [None, 3, 4])
"""
OWNED = """w = tf.Variable(tf.ones([4]))
loss = tf.reduce_mean(tf.square(x * w - 0.5))
"""
# This needs the store, and a second trace would make a second layer.
STORED = """step = tf.train.get_or_create_global_step()
y = tf.contrib.layers.layer_norm(tf.layers.dense(x, 2, kernel_initializer=tf.constant_initializer([1, 2, 3])))
loss = tf.reduce_mean(tf.square(y - 0.5))
"""
LOOP = """
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        print(sess.run([loss, train], {x: data})[0])
"""
MINIMIZE = "\ntrain = tf.train.{}.minimize(loss)"
CLIPPED = """optimizer = tf.train.AdagradOptimizer(1)
pairs = optimizer.compute_gradients(loss)  # all of them
train = optimizer.apply_gradients([(tf.clip_by_norm(g, 0.1), v) for g, v in pairs], step)
loss += tf.cast(step, tf.float32)
"""
DECAYING = """rate = tf.train.exponential_decay(0.1, step, 1, 0.5)
train = tf.train.AdamOptimizer(rate, 0.5, name="adam").minimize(loss, global_step=step)
"""
RECURRENT = """tf.set_random_seed(1)
cell = tf.nn.rnn_cell.{}
outputs, state = tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)
loss = tf.reduce_mean(tf.square(tf.subtract({}, 0.5)))
train = tf.train.GradientDescentOptimizer(0.3).minimize(loss)
"""
POOLED = OWNED.replace("x * w", "tf.layers.flatten(tf.layers.max_pooling1d(x * w, 2, strides=1, padding='SAME'))")
DRAWN = "loss = tf.reduce_mean(tf.square(tf.layers.dense(x, 9, kernel_initializer=tf.random_normal_initializer())))"
ADAM = MINIMIZE.format("AdamOptimizer(0.1)")

# The stock class that each program gets.
SAME_NUMBERS = {
    "SGD(0.1, momentum=0.5, nesterov=True)": OWNED + MINIMIZE.format("MomentumOptimizer(0.1, 0.5, use_nesterov=True)"),
    "Adadelta(float(9), epsilon=1e-8)": OWNED + MINIMIZE.format("AdadeltaOptimizer(9)"),
    "Ftrl(0.1)": STORED + MINIMIZE.format("FtrlOptimizer(0.1)"),
    "Adagrad(float(1))": STORED + CLIPPED,
    "Adam(beta_1=0.5, epsilon=1e-8)": STORED + DECAYING,
    "MaxPooling1D(2, strides=1, padding='SAME')": POOLED + ADAM,
}
OTHER_NUMBERS = {
    "RMSprop(0.01, rho=0.8, epsilon=1e-10)": OWNED + MINIMIZE.format("RMSPropOptimizer(0.01, 0.8)"),
    "LSTM(5, return_sequences=True": RECURRENT.format("BasicLSTMCell(5, state_is_tuple=True)", "outputs"),
    "GRU(units=5, reset_after=False": RECURRENT.format("GRUCell(num_units=5)", "state"),
    "RandomNormal(stddev=1.0)": DRAWN + ADAM,
}
SHARED = """optimizer = tf.train.RMSPropOptimizer(0.1)
train = optimizer.minimize(loss)
other = optimizer.minimize(-loss)
"""
KEPT = {
    "exactly one list": OWNED + SHARED,
    "no such optimizer": OWNED + MINIMIZE.format("ProximalAdagradOptimizer(0.1)"),
    "more variables": STORED + ADAM + "\nlater = tf.Variable(1.0)",
    "final state is read": RECURRENT.format("LSTMCell(5)", "state.c"),
    "settings that Keras's layer lacks": RECURRENT.format("LSTMCell(5, use_peepholes=True)", "outputs"),
}
PROGRAMS = SAME_NUMBERS | OTHER_NUMBERS


def migrated(code, stock_keras=True):
    [program] = pipeline.migrate({"main.py": OPENING + code + LOOP}, pipeline.Options(stock_keras))
    assert program.status == "native", [finding.cause for finding in program.findings]
    return program


def notes(program, code):
    return [finding for finding in program.findings if finding.code == code]


@pytest.fixture(scope="module")
def losses(tmp_path_factory):
    texts = {
        f"{name} {stock}": migrated(code, stock).texts["main.py"]
        for name, code in PROGRAMS.items()
        for stock in (False, True)
    }
    outcomes = run_programs(texts, tmp_path_factory.mktemp("stock"))
    assert [outcome["error"] for outcome in outcomes.values() if "error" in outcome] == []
    return {name: list(map(float, outcome["printed"])) for name, outcome in outcomes.items()}


@pytest.mark.parametrize("name", PROGRAMS)
def test_stock_class_stands_in_and_trains(name, losses):
    program, old, new = migrated(PROGRAMS[name]), losses[f"{name} False"], losses[f"{name} True"]
    assert f".{name}" in program.texts["main.py"] and not notes(program, "TFM602")
    assert new[-1] != new[0]
    assert (new == pytest.approx(old, rel=1e-4)) == (name in SAME_NUMBERS)
    moving = [note for note in notes(program, "TFM601") if "Only rounding" not in note.cause]
    assert bool(moving) == (name in OTHER_NUMBERS)
    lines = (OPENING + PROGRAMS[name]).split("\n")
    assert all(note.cause.split("`")[3] in lines[note.line - 1] for note in moving)


@pytest.mark.parametrize("reason", KEPT)
def test_support_class_stays_where_keras_cannot_stand_in(reason):
    [note] = notes(migrated(KEPT[reason]), "TFM602")
    assert reason in note.cause


@pytest.mark.parametrize(
    ("code", "effect"),
    [
        (OWNED.replace("x * w", "x * tf.gather(w, [0, 0, 1, 2])") + ADAM, "sparse gradient"),
        (STORED + DECAYING.replace("Adam", "Momentum"), "changing rate"),
        (OWNED + ADAM + "\nsaver = tf.train.Saver()", "Checkpoints no longer hold its state"),
    ],
)
def test_note_says_what_moves_here(code, effect):
    [note] = notes(migrated(code), "TFM601")
    assert effect in note.cause
