"""Scenarios that read and write files. Like the others, they run on both versions."""

import glob
import gzip
import os
import struct

import numpy as np
import tensorflow as tf
from support_harness import IS_TF1, data, minimize, v1


def checkpointed_model():
    """A loss, and a training step whose next results depend on every saved variable."""
    step = v1.train.get_or_create_global_step()
    with v1.variable_scope("dense"):
        kernel = v1.get_variable("kernel", initializer=data(3, 2))
        bias = v1.get_variable("bias", initializer=data(2))
    loss = tf.reduce_mean(tf.square(tf.matmul(data(4, 3), kernel) + bias))
    with v1.name_scope("train"):
        optimizer = v1.train.AdamOptimizer(v1.train.exponential_decay(0.1, step, 1, 0.8))
        return loss, minimize(optimizer, loss, step)


def files_in(folder):
    """Without graphs, of which a native program has none."""
    return sorted(name for name in os.listdir(folder) if not name.endswith(".meta"))


def checkpoint_files(folder, *session):
    """What a few saves leave in an absolute and in a relative folder."""
    os.chdir(folder)
    found = []
    for prefix in (os.path.join(folder, "absolute", "model"), "./relative/model", "here"):
        saver = v1.train.Saver(max_to_keep=2)
        paths = [saver.save(*session, prefix, global_step=step) for step in (1, 2, 2, 3)] + [
            saver.save(*session, prefix)
        ]
        parent = os.path.dirname(prefix) or "."
        with open(os.path.join(parent, "checkpoint")) as state:
            found += [*paths, *saver.last_checkpoints, state.read(), *files_in(parent)]
        found += [tf.train.latest_checkpoint(parent), *(str(v1.train.checkpoint_exists(path)) for path in paths)]
    return [item.replace(folder, "") for item in found]


def summaries():
    with v1.name_scope("loss"):
        v1.summary.scalar("mean value", 1.5)
    v1.summary.scalar("loss", 2)
    v1.summary.scalar("/rate", 0.25, family="train")
    extra = v1.summary.scalar("apart", 3.0, collections=["other"])
    v1.summary.histogram("weights", data(5))
    v1.summary.image("picture", data(3, 2, 2, 1), max_outputs=2)
    v1.summary.audio("sound", data(1, 4) / 4, 8000)
    v1.summary.text("note", tf.constant("hello"))
    return v1.summary.merge([v1.summary.merge_all(), extra])


def events(folder, serialized):
    writer = v1.summary.FileWriter(folder)
    writer.add_summary(serialized, 7)
    writer.add_summary(v1.Summary(value=[v1.Summary.Value(tag="own", simple_value=4.0)]), np.int64(8))
    writer.close()
    (path,) = glob.glob(os.path.join(folder, "events.out.tfevents.*"))
    return [
        [
            event.step,
            value.tag,
            value.simple_value,
            list(value.histo.bucket),
            value.image.height,
            value.audio.length_frames,
            [text.decode() for text in value.tensor.string_val],
            value.metadata.plugin_data.plugin_name,
        ]
        for event in v1.train.summary_iterator(path)
        for value in event.summary.value
    ]


def write_mnist(folder):
    random = np.random.RandomState(0)
    for part, count in (("train", 12), ("t10k", 3)):
        for kind, shape, top in (("images-idx3", (count, 28, 28), 256), ("labels-idx1", (count,), 10)):
            with gzip.open(os.path.join(folder, f"{part}-{kind}-ubyte.gz"), "wb") as file:
                file.write(struct.pack(f">{len(shape) + 1}I", 0x800 + len(shape), *shape))
                file.write(random.randint(0, top, shape).astype(np.uint8).tobytes())


def mnist_batches(folder):
    if IS_TF1:
        from tensorflow.contrib.learn.python.learn.datasets import mnist
    else:
        mnist = v1.examples.tutorials.mnist.input_data
    write_mnist(folder)
    (tf.set_random_seed if IS_TF1 else tf.random.set_seed)(5)
    found = []
    for options in ({"one_hot": True}, {"seed": 2, "reshape": False, "dtype": tf.uint8}):
        sets = mnist.read_data_sets(folder, validation_size=2, **options)
        found += [sets.validation.images, sets.test.labels, sets.train.num_examples]
        for size, shuffle in ((5, True), (5, True), (4, True), (7, False), (12, True)):
            found += [*sets.train.next_batch(size, shuffle=shuffle), sets.train.epochs_completed]
    (tf.set_random_seed if IS_TF1 else tf.random.set_seed)(None)
    with open(os.path.join(folder, "t10k-labels-idx1-ubyte.gz"), "rb") as file:
        return [*found, mnist.extract_labels(file, True, 12), mnist.dense_to_one_hot(np.array([[2], [0]]), 3)]


def seeded_variables():
    shared = v1.random_normal_initializer(seed=4)
    return [
        v1.get_variable("a", [3], initializer=shared),
        v1.get_variable("b", [3], initializer=shared),
        v1.Variable(tf.random.uniform([2], seed=1)),
        v1.Variable(lambda: tf.random.uniform([2], seed=1)),
    ]


DOCUMENTS = ["the cat's HTTPServer, theCat and-so on", "ÉtéLong the CatDog cat's 3.5 on on", ""]


def vocabulary_results(processor):
    rows = [row.tolist() for row in processor.transform([*DOCUMENTS, "new on"])]
    return [rows, list(processor.reverse(rows)), len(processor.vocabulary_)]


def fitted_vocabularies():
    return [v1.contrib.learn.preprocessing.VocabularyProcessor(6, least).fit(DOCUMENTS) for least in (0, 1)]


def language_model(symbols):
    """The logits of a model that is trained on batches, and sampled one symbol at a time."""
    cell = v1.nn.rnn_cell.MultiRNNCell([v1.nn.rnn_cell.LSTMCell(2), v1.nn.rnn_cell.GRUCell(2)])
    inputs = v1.contrib.layers.embed_sequence(symbols, 4, 2)
    outputs, _ = v1.nn.dynamic_rnn(cell, inputs, dtype=tf.float32)
    return v1.layers.dense(v1.layers.batch_normalization(outputs, training=int(symbols.shape[0]) > 1), 4)


def language_training():
    """The loss, and the updates in the order that they run."""
    symbols = tf.constant([[0, 1, 2, 3], [3, 3, 1, 0]])
    loss = v1.contrib.seq2seq.sequence_loss(language_model(symbols[:, :-1]), symbols[:, 1:], tf.ones([2, 3]))
    step = minimize(v1.train.RMSPropOptimizer(0.1, momentum=0.5), loss, v1.train.get_or_create_global_step())
    return loss, [*v1.get_collection("update_ops"), step]


def language_sampling():
    return language_model(tf.constant([[2, 1]]))


def fitted_problem(constrained):
    """A SciPy optimizer, the weights that it moves, and its loss."""
    weights = [v1.Variable(data(3, 1, dtype="float64")), v1.Variable(np.float64(0.5)), v1.Variable(np.ones(2))]
    errors = tf.matmul(data(8, 3, dtype="float64"), weights[0]) + weights[1] - data(8, 1, dtype="float64")
    loss = tf.reduce_mean(tf.square(errors))
    options = {"options": {"maxiter": 3}}
    if constrained:
        limits = {"equalities": [tf.reduce_sum(weights[0]) - 1], "inequalities": [weights[1] - 2]}
        options = {"method": "SLSQP", "options": {"ftol": 1e-14}, **limits}
    return v1.contrib.opt.ScipyOptimizerInterface(loss, **options), weights, loss
