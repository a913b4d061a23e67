"""What a TensorFlow 2 program can do with the steps of a traced one that it imports."""

import shutil

import pytest
from traced_cases import DATA, rewrite, run

OPENING = """
import keras, numpy as np, tensorflow as tf
from critic import Critic
from tf_support import trace

np.random.seed(0)
critic = Critic(5)
assert tf.executing_eagerly() and (tf.constant(2) + 1).numpy() == 3
trace.initialize()
step, rows = critic.predict_step, np.random.randn(4, 3)
first, second = [variable.numpy() for variable in step.trainable_variables]
hidden = np.tanh(rows @ first)
wanted = hidden @ second
close = lambda a, b: np.testing.assert_allclose(a, b, rtol=1e-4, atol=1e-6)
"""
HOSTS = {
    "takes_arrays_lists_and_tensors": """
for given in rows, rows.tolist(), tf.constant(rows), tf.Variable(rows, dtype=tf.float32):
    close(step(given).numpy(), wanted)
""",
    "has_a_fixed_signature": """
assert [(spec.shape, spec.dtype) for spec in step.function.input_signature] == [([None, 3], tf.float32)]
for wrong, error in ((np.ones((4, 2)),), ValueError), ((rows, rows), TypeError):
    np.testing.assert_raises(error, step, *wrong)
""",
    "works_inside_a_tf_function": """
close(tf.function(lambda x: 2 * step(x))(tf.constant(rows)), 2 * wanted)

@tf.function
def fit_twice(x):
    critic.fit_step(x, x[:, :1])
    critic.fit_step(x, x[:, :1])
    return step(x)

inside = fit_twice(tf.constant(rows))
trace.initialize()
for _ in range(2):
    critic.fit(rows, rows[:, :1])
close(inside, critic.predict(rows))
assert abs(inside - wanted).numpy().max() > 1e-3
""",
    "works_under_a_tape_with_a_keras_optimizer": """
x = tf.constant(rows, tf.float32)
with tf.GradientTape() as tape:
    tape.watch(x)
    total = tf.reduce_sum(step(x))
to_x, *to_weights = tape.gradient(total, [x, *step.trainable_variables])
close(to_x, ((1 - hidden**2) * second.T) @ first.T)
close(to_weights[1], hidden.sum(0)[:, None])
keras.optimizers.SGD(0.5).apply(to_weights, step.trainable_variables)
close(trace.evaluate(critic.weights[1]), second - 0.5 * hidden.sum(0)[:, None])
""",
    "exports": """
tf.saved_model.save(step, "export")
loaded = tf.saved_model.load("export")
close(loaded.function(rows), wanted)
module = tf.Module()
module.predict = step
tf.saved_model.save(module, "served", signatures=step.get_concrete_function())
(served,) = tf.saved_model.load("served").signatures["serving_default"](tf.constant(rows, tf.float32)).values()
close(served, wanted)
""",
    "keras_owns_the_variables_under_their_old_names": """
weights = trace.weights()
assert isinstance(weights, keras.layers.Layer) and all(isinstance(v, keras.Variable) for v in weights.variables)
assert [v.path for v in weights.trainable_variables] == ["w1", "w2"]
assert [v.path for v in weights.non_trainable_variables] == ["w1/Momentum", "w2/Momentum"]
weights.trainable_variables[1].assign(2 * second)
close(critic.predict(rows), 2 * wanted)
""",
    "trains_a_keras_layer_that_is_added": """
with trace.recording():
    head = keras.layers.Dense(1, name="head")
    loss = tf.reduce_mean(tf.square(head(critic.features) - 1))
    train = trace.function([critic.state], tf.compat.v1.train.AdamOptimizer(0.1).minimize(loss))
    assert "head/bias:0" in [variable.name for variable in tf.compat.v1.global_variables()]
trace.initialize()
train(rows)
close(abs(trace.evaluate(head.bias.value)), [0.1])
""",
    "refuses_keras_state_that_no_step_would_update": """
for make in keras.metrics.Mean, lambda: keras.layers.Dropout(0.5), lambda: keras.layers.BatchNormalization().build([2]):
    with tf.Graph().as_default():
        make()
        with np.testing.assert_raises_regex(RuntimeError, "No step would update.*trace.eagerly"):
            trace.initialize()
""",
    "refuses_a_summary_that_would_never_run": """
for block in trace.recording, trace.Weights:
    with block(), np.testing.assert_raises_regex(RuntimeError, "trace.eagerly"):
        tf.summary.scalar("loss", critic.loss)
    with block(), tf.summary.create_file_writer("logs").as_default():
        np.testing.assert_raises_regex(RuntimeError, "trace.eagerly", tf.summary.scalar, "loss", 1.0, step=0)
assert not tf.summary.scalar("without_a_writer", 1.0, step=0)
""",
    "takes_metrics_and_summaries_eagerly": """
with trace.recording(), trace.eagerly():
    mean, writer = keras.metrics.Mean(), tf.summary.create_file_writer("logs")
    mean.update_state(step(rows))
    with writer.as_default():
        tf.summary.scalar("mean", mean.result(), step=3)
(event,) = [e for e in tf.compat.v1.train.summary_iterator(*tf.io.gfile.glob("logs/*")) if e.step == 3]
close(tf.make_ndarray(event.summary.value[0].tensor), wanted.mean())
""",
    "names_the_cure_for_what_was_left_out": """
with trace.recording():
    size = tf.queue.FIFOQueue(1, tf.int32).size()
exporting = lambda: tf.saved_model.save(step, "export")
for use in exporting, lambda: step.trainable_variables, lambda: trace.evaluate(size), lambda: trace.weights().graph_def:
    np.testing.assert_raises_regex(AttributeError, "tfmigrate rewrite", use)
""",
    "runs_on_threads": """
from concurrent.futures import ThreadPoolExecutor
for found in ThreadPoolExecutor(4).map(critic.predict, [rows] * 8):
    close(found, wanted)
""",
    "outlives_a_new_global_seed": """
with trace.recording():
    items = tf.compat.v1.data.make_one_shot_iterator(tf.data.Dataset.range(5)).get_next()
assert trace.evaluate(items) == 0
tf.random.set_seed(1)
close(critic.predict(rows), wanted)
assert trace.evaluate(items) == 1
""",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("hosts")
    migrated = shutil.copytree(DATA / "critic", scratch / "critic")
    rewrite(migrated)
    folders = [shutil.copytree(migrated, scratch / name) for name in HOSTS]
    for folder, code in zip(folders, HOSTS.values(), strict=True):
        is_unseen = "tfmigrate rewrite" in code
        (folder / "host.py").write_text(OPENING + code)
        if not is_unseen:
            rewrite(folder)
        opening = OPENING.replace("step.trainable_variables", "trace.weights().variables[:2]") if is_unseen else OPENING
        (folder / "host.py").write_text(opening + code)
    return dict(zip(HOSTS, run(folders, command="host.py"), strict=True))


@pytest.mark.parametrize("name", HOSTS)
def test_a_step(name, results):
    assert not results[name]["error"], results[name]["error"]
