"""Other forms of each trap, and look-alikes that are sound."""

import ast

import pytest
from api_cases import run_programs

from tfmigrate.transforms.api import check_api, rewrite_native

OPENING = "import keras, numpy as np, tensorflow as tf\nfrom sklearn.metrics import f1_score\n"
TAPE = "with tf.GradientTape() as tape:"
SEQUENCE = "class S(keras.utils.Sequence):\n def __getitem__(self, i): return {}\nm.compile('sgd'{})\nm.fit(S())"

TRAPS = [
    ("TFM501", f"def f(x):\n tag = tf.constant('a')\n {TAPE} tf.py_function(g, [x, tag], x.dtype)\nh = tf.function(f)"),
    ("TFM501", f"def h(x): tf.py_function(g, [x, 'a'], x.dtype)\n@tf.function\ndef f(x):\n {TAPE} h(x)"),
    ("TFM502", f"for x in data:\n {TAPE} loss = f(x)\n optimizer.apply_gradients(pairs)"),
    ("TFM503", "@tf.function\ndef f(x, i): pass\nfor i, x in enumerate(data): f(x, i=i)"),
    ("TFM504", "for x in data: tf.function(f)(x)\ndef f(x): pass"),
    ("TFM504", "@tf.function\ndef f(): return tf.Variable(0)"),
    ("TFM504", f"for x in data:\n {TAPE} y = keras.layers.Dense(2)(x)"),
    ("TFM504", "for x in data:\n m = keras.models.load_model(x)\n m.predict(x)"),
    ("TFM505", "class Item: pass\nitems = [Item() for _ in data]\ntf.data.Dataset.from_tensor_slices(items)"),
    ("TFM506", "def f1(a, b): return f1_score(a, b)\nm.compile(metrics=[f1])"),
    ("TFM506", "class M(keras.metrics.Metric):\n def result(self): return self.total.numpy()"),
    ("TFM507", "d = tf.data.Dataset.range(10).shuffle(4)\nd = d.batch(32, drop_remainder=True)"),
    ("TFM507", "d = tf.data.Dataset.from_tensor_slices([1, 2]).skip(2)"),
    ("TFM508", SEQUENCE.format("x, None", "")),
]
SOUND = [
    f"def f(x):\n {TAPE} tf.py_function(g, [x, 'a'], x.dtype)",
    f"@tf.function\ndef f(data):\n for x in data:\n  {TAPE} loss = g(x)\n  optimizer.apply_gradients(pairs)",
    f"def f():\n {TAPE} loss = g()\n o.apply_gradients(p)\n@tf.function\ndef h():\n for _ in range(2): f()",
    "@tf.function(input_signature=[spec])\ndef f(i): pass\nfor i in range(9): f(i)",
    "@tf.function\ndef f(i): pass\nfor i in tf.range(9): f(i)",
    "for size in sizes: layers.append(keras.layers.Dense(size))",
    "for key in keys: steps[key] = tf.function(f)\ndef f(): pass",
    "@tf.function\ndef f(self):\n if self.v is None: self.v = tf.Variable(0)",
    "for x in data:\n keras.backend.clear_session()\n m = keras.Sequential()\n m.fit(x)",
    "class Item(NamedTuple): pass\ntf.data.Dataset.from_tensors(Item())",
    "def f1(a, b): return f1_score(a, b)\nm.compile(metrics=[f1], run_eagerly=True)",
    "d = tf.data.Dataset.range(10).repeat().batch(32, drop_remainder=True)",
    "d = tf.data.Dataset.range(10).batch(32)",
    "d = tf.data.Dataset.range(1)\nif more: d = other\nd = d.skip(1)",
    "t.fit_on_texts(text)\nsize = t.document_count",
    SEQUENCE.format("x, y", ", 'mse'"),
    SEQUENCE.format("np.ones(2)", ""),
    "if debug: tf.config.run_functions_eagerly(True)",
    "tf.config.run_functions_eagerly(True)\nf()\ntf.config.run_functions_eagerly(False)",
    "x = keras.Input((2,))\ny = keras.layers.Lambda(lambda x: tf.square(x))(x)",
]


def found(text):
    return [finding.code for finding in check_api("a.py", ast.parse(OPENING + text), assume_tf1=False)]


@pytest.mark.parametrize(("code", "text"), TRAPS)
def test_trap_is_reported(code, text):
    assert found(text) == [code]


@pytest.mark.parametrize("text", SOUND)
def test_sound_code_is_not(text):
    assert found(text) == []


STEP = """
keras.utils.set_random_seed(0)
model = keras.Sequential([keras.layers.Dense(4, activation=tf.nn.relu), keras.layers.Dense(1)])
optimizer = keras.optimizers.Adam(0.1)
data = tf.data.Dataset.from_tensor_slices((np.eye(4, dtype="float32"), np.arange(4.0, dtype="float32")))
data = data.batch(3)
scale = 2.0
def error(x, y):
    return scale * tf.reduce_mean(tf.square(model(x, training=True)[:, 0] - y))
# One update.
def step(x, y):
    with tf.GradientTape() as tape:
        loss = error(x, y)
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
    return loss
for epoch in range(3):
    for x, y in data:
        print(f"{step(x, y):.3f}")
"""
CALLBACK = """
w = tf.Variable(2.0)
mode = tf.constant("cube")
def power(kind, x): return x**3 if kind.numpy() == b"cube" else x
@tf.function
def step():
    with tf.GradientTape() as tape:
        loss = tf.py_function(power, inp=[mode, w * 1], Tout=tf.float32)
    return tape.gradient(loss, w)
print(float(step()))
"""
COUNTER = """
@tf.function
def rate(base, step):
    return base / (1 + tf.cast(step, tf.float32))
for i in range(3): print(f"{rate(6.0, i):.0f}")
print(rate.experimental_get_tracing_count())
"""
LAYERS = """
@tf.function
def predict(x):
    return keras.layers.Dense(1, kernel_initializer="ones")(keras.layers.Dense(3, kernel_initializer="ones")(x))
print(predict(tf.ones([1, 2])).numpy())
"""
PATHS = """
from pathlib import Path
paths = [Path(name) for name in "ab"]
print(*(path.numpy() for path in tf.data.Dataset.from_tensor_slices(paths)))
"""
METRIC = """
def worst(truth, guess): return abs(truth.numpy() - guess.numpy()).max()
model = keras.Sequential([keras.layers.Dense(1, kernel_initializer="ones")])
model.compile("sgd", "mse", metrics=[worst])
print(model.evaluate(tf.ones([2, 3]), tf.ones([2, 1]), verbose=0))
"""
UNSUPERVISED = """
class Batches(keras.utils.Sequence):
    def __len__(self): return 1
    def __getitem__(self, index): return np.ones((4, 2), "float32"), None
layer = keras.layers.Dense(1, kernel_initializer="ones", kernel_regularizer=keras.regularizers.L2(1.0))
model = keras.Sequential([layer])
model.compile("sgd")
print(model.fit(Batches(), verbose=0).history["loss"])
"""
# Each trap that has a fix, and what it prints once fixed. None stands for what it printed before.
FIXED = {
    "TFM501": (CALLBACK, ["12.0"]),
    "TFM502": (STEP, None),
    "TFM503": (COUNTER, ["6", "3", "2", "1"]),
    "TFM504": (LAYERS, ["[[6.]]"]),
    "TFM505": (PATHS, ["b'a' b'b'"]),
    "TFM506": (METRIC, ["[4.0, 2.0]"]),
    "TFM508": (UNSUPERVISED, ["[2.0]"]),
}
UNSAFE = [
    CALLBACK.replace('tf.constant("cube")', "tf.as_string(3)"),
    STEP.replace("    return loss", "    print(loss)\n    return loss"),
    STEP.replace("    return loss", "    seen.append(loss)"),
    STEP.replace("    return loss", "    return loss.numpy()"),
    STEP.replace("    return loss", "    if loss > 1: return loss"),
    STEP.replace("error(x, y)\n", "error(x + tf.random.normal([]), y)\n"),
    STEP.replace("scale *", "epoch *"),
    STEP + "    scale = scale / 2\n",
    STEP + "    model.trainable = False\n",
    STEP.replace("in data:", "in arrays:"),
    STEP.replace("keras.layers.Dense(1)", "Own()"),
    STEP.replace("scale = 2.0", "scale = 2.0\nmodel.add(Own())"),
    COUNTER.replace("    return", "    print('step', step)\n    return"),
    LAYERS.replace("Dense(1,", "Dense(x.shape[0],").replace("Dense(3,", "Dense(size,"),
    PATHS + "print(paths[0].name)\n",
    UNSUPERVISED.replace('"sgd"', '"sgd", "mse"'),
]


def rewritten(text):
    return rewrite_native("a.py", text, assume_tf1=False).text


def program(text):
    return OPENING.partition("\n")[0] + text


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    texts = {code: program(text) for code, (text, _) in FIXED.items()}
    texts |= {f"{code} fixed": rewritten(text) for code, text in texts.items()}
    return run_programs(texts, tmp_path_factory.mktemp("traps"))


@pytest.mark.parametrize("code", FIXED)
def test_fix_removes_the_trap_and_runs(code, outcomes):
    text, printed = FIXED[code]
    assert code in found(text) and found(rewritten(program(text))) == []
    assert outcomes[code].get("error") or outcomes[code]["printed"] != printed
    assert outcomes[f"{code} fixed"] == {"printed": printed or outcomes[code]["printed"], "results": {}}


@pytest.mark.parametrize("text", UNSAFE)
def test_trap_is_only_reported_where_a_fix_could_change_the_result(text):
    assert found(text) and rewritten(program(text)) == program(text)
