"""Other forms of each trap, and look-alikes that are sound."""

import ast

import pytest

from tfmigrate.transforms.api import check_api

OPENING = "import keras, numpy as np, tensorflow as tf\nfrom sklearn.metrics import f1_score\n"
TAPE = "with tf.GradientTape() as tape:"
SEQUENCE = "class S(keras.utils.Sequence):\n def __getitem__(self, i): return {}\nm.compile('sgd'{})\nm.fit(S())"

TRAPS = [
    ("TFM501", f"def f(x):\n tag = tf.constant('a')\n {TAPE} tf.py_function(g, [x, tag], x.dtype)\nh = tf.function(f)"),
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
