"""Runs one scenario, written against TF1's names, on real TF 1.15 or on the support modules. Works on Python 3.7."""

import contextlib
import functools
import importlib
import json
import os
import sys
import types
from unittest import mock

import numpy as np
import tensorflow as tf

IS_TF1 = tf.__version__.startswith("1.")
DATA = os.path.abspath(os.path.join(os.path.dirname(__file__), "..", "..", "..", "testdata", "support"))
STORE_MODULE = "tfmigrate.transforms.support.state.weight_store"
STEPS = 3
IN_GRAPH = "SUPPORT_TEST_IN_GRAPH" in os.environ  # as in a program that fell back to `tf.compat.v1`


class Library:
    """`v1.layers.dense` is TF1's own there, and here what the table of library names maps it to."""

    def __init__(self, path="tensorflow"):
        self._path = path

    def __getattr__(self, name):
        from tfmigrate.analysis.tensorflow.names import support_names
        from tfmigrate.analysis.tensorflow.names.spellings import public_name
        from tfmigrate.transforms.api.graph_mode import replacement

        path = f"{self._path}.{name}"
        names = support_names.LIBRARY_NAMES
        if IN_GRAPH and path in names:
            found = replacement(path.partition(".")[2])
            if found:
                return resolve(found.path)
            return functools.reduce(getattr, public_name(path).split(".")[1:], tf.compat.v1)
        if path in names:
            return resolve(names[path])
        if not any(known.startswith(path + ".") for known in names):
            raise AttributeError(path)
        return Library(path)


def resolve(target):
    """What `tf_support.TARGET` is to a migrated program."""
    from tfmigrate.transforms.support_sources import import_name

    module, *members = target.split(".")
    found = importlib.import_module(import_name(module))
    for member in members:
        found = getattr(found, member)
    return found


class OldLibrary(types.SimpleNamespace):
    def __getattr__(self, name):
        return getattr(tf, name)


if IS_TF1:
    from tensorflow.python.training import moving_averages

    v1 = OldLibrary(python=types.SimpleNamespace(training=types.SimpleNamespace(moving_averages=moving_averages)))
else:
    v1 = Library()


def minimize(optimizer, *args, **kwargs):
    return (optimizer.minimize if IS_TF1 or IN_GRAPH else optimizer.deferred_minimize)(*args, **kwargs)


def group(*updates):
    return tf.group(*updates) if IS_TF1 else list(updates)


def assign(variable, value):
    return variable.assign(value) if IS_TF1 else resolve("updates.Update")(variable.assign, value)


def adopt(kind, *args, **options):
    return kind(*args, **options) if IS_TF1 else resolve("weight_store.store").adopt(kind, *args, **options)


def data(*shape, seed=0, dtype="float32"):
    return tf.constant(np.random.RandomState(seed + sum(shape)).randn(*shape), dtype)


def unknown(value):
    """The same value, hidden from everything that looks for a constant."""
    value = tf.convert_to_tensor(value)
    hidden = tf.raw_ops.CheckNumerics(tensor=tf.cast(value, tf.float64), message="")
    return tf.cast(hidden, value.dtype)


def any_batch(value):
    """The same value, with a first dimension that is not known while tracing."""
    return tf.raw_ops.PlaceholderWithDefault(input=value, shape=[None] + list(value.shape[1:]))


def trained(outputs, *more_updates):
    """The outputs, with a descent step on all of them, so that the final weights also test the gradients."""
    floats = [item for item in tf.nest.flatten(outputs) if item.dtype.is_floating]
    loss = tf.add_n([tf.cast(tf.reduce_mean(tf.sin(item + 0.3)), tf.float32) for item in floats])
    loss += v1.losses.get_regularization_loss()
    step = minimize(v1.train.GradientDescentOptimizer(0.5), loss)
    return {"outputs": outputs, "updates": [*v1.get_collection("update_ops"), *more_updates, step]}


@contextlib.contextmanager
def fixed_draws():
    """Makes each random draw a function of its distribution and size, the same in both versions."""
    from tensorflow.python.ops import gen_random_ops, gen_stateless_random_ops

    def seed_for(shape):
        return tf.stack([tf.reduce_prod(tf.cast(shape, tf.int64)), tf.constant(3, tf.int64)])

    def fixed(op):
        return lambda shape, dtype, **_: op(shape, seed_for(shape), dtype)

    def classes(logits, num_samples, output_dtype=None, **_):
        seed = seed_for(tf.shape(logits))
        return gen_stateless_random_ops.stateless_multinomial(logits, num_samples, seed, output_dtype or tf.int64)

    with mock.patch.multiple(
        gen_random_ops,
        random_uniform=fixed(gen_stateless_random_ops.stateless_random_uniform),
        random_standard_normal=fixed(gen_stateless_random_ops.stateless_random_normal),
        truncated_normal=fixed(gen_stateless_random_ops.stateless_truncated_normal),
        multinomial=classes,
    ):
        yield


def describe(value):
    """A value as JSON. Large arrays keep their shape, some elements, and a sum that depends on the order."""
    array = np.asarray(value)
    if array.dtype.kind in "OSU":
        return {"text": [item.decode() if isinstance(item, bytes) else str(item) for item in array.ravel().tolist()]}
    flat = array.ravel().astype(np.float64)
    if flat.size > 6:
        flat = np.append(flat[:: flat.size // 4][:4], np.mean(flat * np.cos(np.arange(flat.size))) * flat.size**0.5)
    return {"type": f"{array.dtype}{list(array.shape)}", "values": [float(f"{item:.9g}") for item in flat]}


def assert_same(actual, expected, label=""):
    assert actual.get("type") == expected.get("type"), label
    assert actual.get("text") == expected.get("text"), label
    if "values" in expected:
        np.testing.assert_allclose(actual["values"], expected["values"], rtol=2e-5, atol=5e-6, err_msg=label)


def assert_same_report(actual, expected):
    assert actual["trainable"] == expected["trainable"]
    assert list(actual["variables"]) == list(expected["variables"])
    assert len(actual["outputs"]) == len(expected["outputs"])
    for index, old in enumerate(expected["outputs"]):
        assert_same(actual["outputs"][index], old, f"output {index}")
    for variable, old in expected["variables"].items():
        assert_same(actual["variables"][variable], old, variable)


def _parts(result):
    result = result if isinstance(result, dict) else {"outputs": result}
    outputs = [tf.convert_to_tensor(item) for item in tf.nest.flatten(result.get("outputs", []))]
    return outputs, result.get("updates", []), result.get("results", 0)


def _report(outputs, variables, values):
    return {
        "outputs": [describe(item) for item in outputs],
        "trainable": [variable.name for variable in v1.trainable_variables()],
        "variables": {variable.name: describe(values[index]) for index, variable in enumerate(variables)},
    }


def run_old(scenario):
    """The outputs before the last round of updates, what the first `results` of them gave, and the variables after."""
    with tf.Graph().as_default(), fixed_draws(), tf.compat.v1.Session() as session:
        outputs, updates, count = _parts(scenario())
        variables = v1.global_variables() + v1.local_variables()
        starts = [variable.initializer for variable in variables]
        for start in [starts] if IN_GRAPH else starts:  # in TF1, one may read a variable that another sets
            session.run(start)
        for _ in range(STEPS):
            values = session.run(outputs)
            values += [session.run(update) for update in updates][:count]
        return _report(values, variables, session.run(variables))


def run_new(scenario):
    from tfmigrate.transforms.support.state.updates import apply_updates
    from tfmigrate.transforms.support.state.weight_store import store

    traces = []

    @tf.function(autograph=False)
    @store.collecting()
    def step():
        traces.append(None)
        outputs, updates, count = _parts(scenario())
        return outputs + apply_updates(updates)[:count]

    with store.using(), fixed_draws():
        for _ in range(STEPS):
            values = step()
        assert len(traces) == 1
        variables = store.all() + store.local()
        return _report(values, variables, [variable.numpy() for variable in variables])


def cases(table):
    """Registers a scenario once for each named set of arguments."""

    def register(function):
        scenarios = function.__globals__.setdefault("SCENARIOS", {})
        for name, arguments in table.items():
            scenarios[f"{function.__name__}-{name}".rstrip("-")] = lambda arguments=arguments: function(*arguments)
        return function

    return register


def scenario(function):
    return cases({"": ()})(function)


def families():
    names = sorted(name for name in os.listdir(os.path.dirname(__file__)) if name.startswith("scenarios_"))
    return {name[len("scenarios_") : -3]: importlib.import_module(name[:-3]).SCENARIOS for name in names}


def write_json(name, results):
    with open(os.path.join(DATA, f"{name}.json"), "w") as file:
        rows = (f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in results.items())
        file.write("{\n" + ",\n".join(rows) + "\n}\n")


def read_json(name):
    with open(os.path.join(DATA, f"{name}.json")) as file:
        return json.load(file)


@contextlib.contextmanager
def without_store():
    """As in a program that never imports the weight store."""
    module = sys.modules.pop(STORE_MODULE, None)
    try:
        yield
        assert STORE_MODULE not in sys.modules
    finally:
        if module:
            sys.modules[module.__name__] = module
