"""Checkpoints, event files and the MNIST loader, against what real TF 1.15 wrote and read."""

import os
import random
import shutil

import keras
import numpy as np
import pytest
import support_disk
import tensorflow as tf
from support_harness import DATA, assert_same, data, describe, read_json

from tfmigrate.transforms.support.files.checkpoints import Saver, init_from_checkpoint
from tfmigrate.transforms.support.inputs import mnist, vocabulary
from tfmigrate.transforms.support.sequences.cell_wrappers import DropoutWrapper, MultiRNNCell
from tfmigrate.transforms.support.sequences.cells import GRUCell, LSTMCell
from tfmigrate.transforms.support.sequences.rnn import dynamic_rnn
from tfmigrate.transforms.support.state.updates import apply_updates
from tfmigrate.transforms.support.training import optimizers, schedules

RECORDED = read_json("files")
TRAINED = os.path.join(DATA, "trained")
LANGUAGE = os.path.join(DATA, "language")


def test_store_resumes_from_a_tf1_checkpoint_and_writes_the_same_names(store, tmp_path):
    step = tf.function(lambda: apply_updates(support_disk.checkpointed_model())[0], autograph=False)
    step.get_concrete_function()
    saver = Saver()
    saver.restore(TRAINED)
    np.testing.assert_allclose([step() for _ in range(3)], RECORDED["resumed_losses"], rtol=1e-5)
    path = saver.save(tmp_path / "again", store.get_global_step())
    assert path.endswith("again-6")
    assert tf.train.list_variables(path) == tf.train.list_variables(TRAINED)


@pytest.mark.parametrize("traced", [False, True])
def test_keras_model_resumes_from_a_tf1_checkpoint(no_store, tmp_path, traced):
    dense, count = keras.layers.Dense(2), keras.Variable(0, dtype="int64", trainable=False)
    optimizer = optimizers.Adam(lambda: schedules.exponential_decay(0.1, count, 1, 0.8))
    saver = Saver({"dense": dense, "global_step": count}, optimizers={optimizer: "train"})
    with pytest.raises(ValueError, match="layer for dense has no weights yet"):
        saver.restore(TRAINED)
    dense.build((None, 3))
    saver.restore(TRAINED)

    def step():
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(dense(data(4, 3))))
        optimizer.apply_gradients(zip(tape.gradient(loss, dense.weights), dense.weights, strict=True), count)
        return loss

    step = tf.function(step, autograph=False) if traced else step
    np.testing.assert_allclose([step() for _ in range(3)], RECORDED["resumed_losses"], rtol=1e-5)
    assert tf.train.list_variables(saver.save(tmp_path / "again")) == tf.train.list_variables(TRAINED)


def test_a_recurrent_model_resumes_from_a_tf1_checkpoint(store):
    step = tf.function(store.collecting()(lambda: apply_updates(support_disk.language_training())[0]), autograph=False)
    step.get_concrete_function()
    Saver().restore(LANGUAGE)
    np.testing.assert_allclose([step() for _ in range(3)], RECORDED["language_losses"], rtol=1e-5)


def test_a_sampling_script_reads_what_the_tf1_training_script_saved(store):
    sample = tf.function(support_disk.language_sampling, autograph=False).get_concrete_function()
    Saver().restore(LANGUAGE)
    assert_same(describe(sample()), RECORDED["language_logits"])


def test_a_keras_model_with_cells_reads_it_too(no_store):
    cell = MultiRNNCell([DropoutWrapper(LSTMCell(2)), GRUCell(2)])
    table, norm, dense = tf.Variable(tf.zeros([4, 2])), keras.layers.BatchNormalization(), keras.layers.Dense(4)

    def sample():
        return dense(norm(dynamic_rnn(cell, tf.gather(table, [[2, 1]]), dtype=tf.float32)[0]))

    sample()
    parts = {"EmbedSequence/embeddings": table, "rnn": cell, "batch_normalization": norm, "dense": dense}
    Saver(parts).restore(LANGUAGE)
    assert len(cell.trainable_variables) == 6
    for run in (sample, tf.function(sample, autograph=False)):
        assert_same(describe(run()), RECORDED["language_logits"])


def test_vocabularies_are_those_of_tf1_and_read_its_files(tmp_path):
    fitted = support_disk.fitted_vocabularies()
    fitted[0].save(str(tmp_path / "again"))
    paths = [str(tmp_path / "again"), os.path.join(DATA, "vocabulary.pickle")]
    for processors in (fitted, map(vocabulary.VocabularyProcessor.restore, paths)):
        assert list(map(support_disk.vocabulary_results, processors)) == RECORDED["vocabulary"]


@pytest.mark.parametrize("constrained", [False, True])
def test_scipy_takes_the_steps_that_it_took_with_tf1(store, constrained):
    built, losses = [], []

    @tf.function(autograph=False)
    def evaluate():
        built[:] = optimizer, _, loss = support_disk.fitted_problem(constrained)
        return optimizer.objective, [loss]

    evaluate.get_concrete_function()
    built[0].minimize(evaluate, loss_callback=losses.append)
    for actual, expected in zip([losses[:4], *built[1]], RECORDED["scipy"][constrained], strict=True):
        assert_same(describe(actual), expected)


def test_optimizers_that_share_a_name_are_numbered_in_order_and_must_be_built(no_store, tmp_path):
    weight, pair = tf.Variable([1.0], name="w"), [optimizers.Adam(), optimizers.Adam()]
    saver = Saver([weight], optimizers=pair)
    with pytest.raises(ValueError, match="build"):
        saver.restore(saver.save(tmp_path / "early"))
    pair[1].apply([tf.ones([1])], [weight])
    pair[0].build([weight])
    path = saver.save(tmp_path / "model")
    assert [bool(tf.train.load_variable(path, name)) for name in ("w/Adam", "w/Adam_2")] == [False, True]
    assert tf.train.load_variable(path, "beta1_power_1") == pytest.approx(0.81)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("dense/gone", [0.0, 0.0], tf.errors.NotFoundError),
        ("dense/kernel", [0.0, 0.0], tf.errors.InvalidArgumentError),
        ("global_step", 0.0, tf.errors.InvalidArgumentError),
    ],
)
def test_a_missing_or_misshapen_variable_is_named_and_nothing_changes(name, value, error):
    bias = tf.Variable([0.0, 0.0])
    with pytest.raises(error, match=name):
        Saver({"dense/bias": bias, name: tf.Variable(value)}).restore(TRAINED)
    assert not bias.numpy().any()


def test_saves_leave_the_files_that_tf1_left(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store.new(1.0)
    assert support_disk.checkpoint_files(str(tmp_path)) == RECORDED["checkpoint_files"]


def test_no_file_poses_as_a_meta_graph(tmp_path):
    Saver([tf.Variable(1.0)]).save(tmp_path / "model")
    assert sorted(file.name for file in tmp_path.iterdir()) == [
        "checkpoint",
        "model.data-00000-of-00001",
        "model.index",
    ]


def test_a_real_meta_graph_is_not_overwritten(tmp_path):
    (tmp_path / "model.meta").write_bytes(b"graph")
    Saver([tf.Variable(1.0)]).save(tmp_path / "model")
    assert (tmp_path / "model.meta").read_bytes() == b"graph"


def test_values_from_a_checkpoint_survive_initializing(store):
    bias, other = store.get("new/bias", [2]), store.get("other", [2])
    init_from_checkpoint(TRAINED, {"dense/": "new/", "dense/bias": "other"})
    store.initialize()
    np.testing.assert_array_equal([bias, other], [tf.train.load_variable(TRAINED, "dense/bias")] * 2)


def test_events_are_those_of_tf1(store, tmp_path):
    merged = tf.function(store.collecting()(support_disk.summaries), autograph=False)()
    assert support_disk.events(str(tmp_path), merged.numpy()) == RECORDED["events"]


def test_mnist_batches_are_those_of_tf1(tmp_path):
    for actual, expected in zip(support_disk.mnist_batches(str(tmp_path)), RECORDED["mnist"], strict=True):
        assert_same(describe(actual), expected)


def test_mnist_fetches_missing_files_and_rejects_others(tmp_path):
    support_disk.write_mnist(tmp_path)
    options = {"validation_size": 2, "source_url": tmp_path.as_uri() + "/"}
    random.seed(0)
    draws = [random.random() for _ in range(5)]
    random.seed(0)
    assert mnist.read_data_sets(tmp_path / "copy", **options).train.images.shape == (10, 784)
    assert random.random() == draws[4]  # TF 1.15 drew once for each of the four files
    shutil.copy(tmp_path / "train-images-idx3-ubyte.gz", tmp_path / "copy" / "t10k-labels-idx1-ubyte.gz")
    with pytest.raises(ValueError, match="t10k-labels-idx1-ubyte.gz is not an MNIST file"):
        mnist.read_data_sets(tmp_path / "copy", **options)
