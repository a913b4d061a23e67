"""Estimators, managed loops and exports leave the checkpoints, events and results that real TF 1.15 left."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import support_programs as programs
import tensorflow as tf
from support_harness import DATA, assert_same, read_json, v1

RECORDED = read_json("programs")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", programs.SCENARIOS)
def test_matches_tf1(name):
    if name == "estimator_resumed":
        Path("model").mkdir()
        for path in Path(DATA).glob("estimator.*"):
            shutil.copy(path, f"model/model.ckpt-2{path.suffix}")
        Path("model/checkpoint").write_text('model_checkpoint_path: "model.ckpt-2"\n')
    seen = programs.report(programs.SCENARIOS[name])
    for index, (actual, expected) in enumerate(zip(seen, RECORDED[name], strict=True)):
        assert_same(actual, expected, f"{actual} after {seen[max(0, index - 3) : index]}, but TF1 had {expected}")


def test_a_supervisor_saves_at_the_start_and_when_it_is_time(store, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("time.time_ns", lambda: clock[0] * 1e9)
    _, take = programs.trainer()
    with v1.train.Supervisor(logdir="run", save_model_secs=25).managed() as supervisor:
        for _ in range(5):
            clock[0] += 10
            take(supervisor)
    assert programs.state_of("run")[0] == ["model.ckpt-0.index", "model.ckpt-3.index"]


def test_only_the_estimators_own_seed_repeats_a_run(store):
    def model_fn(features, mode):
        return v1.estimator.EstimatorSpec(mode, tf.random.uniform([1]) + v1.get_variable("w", [1]) * features)

    def first(seed, weight):
        model = v1.estimator.Estimator(model_fn, "model", v1.estimator.RunConfig(tf_random_seed=seed))
        tf.random.set_seed(1)
        return next(model.predict(lambda: weight))

    try:
        assert first(2, 1.0) == first(2, 1.0) and first(None, 0.0) != first(None, 0.0)
    finally:
        tf.random.set_seed(None)
    assert not store.all()


def test_shuffled_arrays_keep_rows_together():
    (x, y), *_ = v1.estimator.inputs.numpy_input_fn(np.arange(50), np.arange(50), 100, 2, True)().as_numpy_iterator()
    assert list(x) == list(y) != [*range(50)] * 2 and sorted(x) == sorted([*range(50)] * 2)


def test_an_export_of_keras_variables_loads_in_tf2(no_store):
    layer = tf.keras.layers.Dense(2)
    expected = layer(programs.X)
    signature = {"rows": tf.TensorSpec([None, 3])}, lambda rows: {"scores": layer(rows)}
    v1.saved_model.simple_save("simple", *signature)
    loaded = tf.saved_model.load("simple")
    np.testing.assert_array_equal(
        loaded.signatures["serving_default"](rows=tf.constant(programs.X))["scores"], expected
    )
    with pytest.raises(AssertionError, match="not empty"):
        v1.saved_model.simple_save("simple", *signature)
