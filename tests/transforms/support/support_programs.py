"""Whole programs with Estimators, managed loops and exports. Each runs in an empty folder, and yields what it saw."""

# ruff: noqa: B905 - this also runs on Python 3.7

import contextlib
import glob
import logging
import os
import re

import numpy as np
import tensorflow as tf
from support_disk import files_in
from support_harness import IS_TF1, assign, cases, describe, fixed_draws, group, minimize, resolve, scenario, v1
from tensorflow.core.protobuf import saved_model_pb2

X = np.random.RandomState(0).randn(10, 3).astype("float32")
Y = (X[:, 0] > X[:, 1]).astype("int64")


def report(program):
    def flat(value):
        if isinstance(value, dict):
            return [part for key in sorted(value) for part in (key, *flat(value[key]))]
        return [part for item in value for part in flat(item)] if isinstance(value, (list, tuple)) else [value]

    if IS_TF1:
        tf.summary.FileWriterCache.clear()
    with new_graph(), fixed_draws():
        return [describe(str(part) if part is None else part) for part in flat(list(program()))]


def new_graph():
    return tf.Graph().as_default() if IS_TF1 else resolve("weight_store.store").using()


def state_of(folder):
    """The checkpoints that are kept, and what the last one holds."""
    names = [name for name, _ in tf.train.list_variables(folder)]
    kept = sorted(os.path.basename(path) for path in glob.glob(f"{folder}/*.index"))
    return [kept, {name: tf.train.load_variable(folder, name) for name in names}]


def events_in(folder):
    found = [event for path in glob.glob(f"{folder}/events*") for event in v1.train.summary_iterator(path)]
    values = [(event.step, value) for event in found for value in event.summary.value]
    rows = [
        (step, value.tag, 0.0 if "/sec" in value.tag else value.simple_value + value.histo.sum)
        for step, value in values
    ]
    return sorted(row for row in rows if not re.match("enqueue_input|examples/sec", row[1]))


@contextlib.contextmanager
def logged(pattern):
    lines, handler, logger = [], logging.Handler(), tf.get_logger()
    handler.emit = lambda record: lines.extend(re.findall(pattern, record.getMessage()))
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield lines
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def model_fn(features, labels, mode, params):
    hidden = v1.layers.dense(features["x"], params["units"], tf.tanh, use_bias=False)
    hidden = v1.layers.batch_normalization(hidden, training=mode == v1.estimator.ModeKeys.TRAIN, momentum=0.5)
    logits = v1.layers.dense(hidden, 2)
    predictions = {"class": tf.argmax(logits, 1), "odds": tf.nn.softmax(logits, name="odds")}
    if mode == v1.estimator.ModeKeys.PREDICT:
        return v1.estimator.EstimatorSpec(
            mode, predictions, export_outputs=params.get("outputs", lambda _: None)(logits)
        )
    with v1.name_scope(params.get("loss_scope", "objective")):
        loss = v1.losses.sparse_softmax_cross_entropy(labels, logits)
    v1.summary.histogram("hidden", hidden + 1)
    step = v1.train.get_global_step()
    optimizer = v1.train.AdamOptimizer(v1.train.exponential_decay(0.1, step, 2, 0.5))
    train_op = group(minimize(optimizer, loss, step), *v1.get_collection("update_ops"))
    metrics = {"accuracy": v1.metrics.accuracy(labels, predictions["class"]), "mean": v1.metrics.mean_tensor(logits[0])}
    metrics["twice"] = (metrics["accuracy"][0] * 2, group())
    return v1.estimator.EstimatorSpec(mode, loss=loss, train_op=train_op, eval_metric_ops=metrics)


def classifier(folder="model", params=(), warm_start_from=None, **config):
    params = {"units": 3, **dict(params)}
    return v1.estimator.Estimator(model_fn, folder, v1.estimator.RunConfig(**config), params, warm_start_from)


def batches(epochs=1):
    return v1.estimator.inputs.numpy_input_fn({"x": X}, Y, 4, epochs, False)


def dataset(mode, params):
    return (
        tf.data.Dataset.from_tensor_slices(({"x": X}, Y)).repeat(2 if mode == "train" else 1).batch(params["units"] + 1)
    )


def generated():
    rows = tf.data.Dataset.from_generator(lambda: zip(X, Y), (tf.float32, tf.int64), ([3], []))
    x, y = v1.data.make_one_shot_iterator(rows.batch(4)).get_next()
    return {"x": x}, y


@cases({"arrays": (batches(2),), "dataset": (dataset,), "generator": (generated,)})
def estimator_life(input_fn):
    model = classifier(
        params={"loss_scope": "loss"}, save_checkpoints_steps=2, keep_checkpoint_max=3, save_summary_steps=2
    )
    model.train(input_fn, steps=2).train(input_fn).train(input_fn, max_steps=3)
    yield state_of("model"), events_in("model"), model.get_variable_names(), model.get_variable_value("dense/kernel")
    yield model.evaluate(input_fn), model.evaluate(input_fn, steps=1, name="one", checkpoint_path="model/model.ckpt-4")
    yield events_in("model/eval"), events_in("model/eval_one"), model.latest_checkpoint()
    yield list(model.predict(input_fn))[-2:], next(model.predict(input_fn, ["odds"], yield_single_examples=False))


def from_records():
    def parse(record):
        row = tf.io.parse_single_example(record, {"x": tf.io.FixedLenFeature([3], tf.float32)})
        return row, tf.cast(row["x"][0] > row["x"][1], tf.int64)

    files = tf.data.Dataset.list_files("*.records", shuffle=False)
    rows = files.interleave(tf.data.TFRecordDataset, 2).repeat(2)
    return rows.apply(tf.data.experimental.map_and_batch(parse, 4, drop_remainder=True)).prefetch(1)


def from_text():
    table, gain = v1.contrib.lookup.index_table_from_tensor(["no", "yes"]), tf.constant(2.0) + 1

    def parse(line):
        *x, word = tf.io.decode_csv(line, [[0.0]] * 3 + [[""]])
        return {
            "x": tf.ensure_shape(tf.numpy_function(lambda row: np.tanh(row), [tf.stack(x) * gain], tf.float32), [3])
        }, table.lookup(word)

    return (
        tf.data.TextLineDataset("rows.csv")
        .map(parse)
        .filter(lambda x, y: x["x"][2] < 0.99)
        .padded_batch(3, ({"x": [3]}, []))
    )


def from_queues():
    x, y = v1.train.batch(v1.train.slice_input_producer([X, Y], 1, False), 4)
    return {"x": x}, y


@cases({function.__name__: [function] for function in (from_records, from_text, from_queues)})
def estimator_input(input_fn):
    """A model that starts from the weights of another, as in fine-tuning."""

    def model(features, labels, mode):
        loss = v1.losses.sparse_softmax_cross_entropy(
            labels, v1.layers.dense(features["x"], 3, use_bias=False, name="body")
        )
        v1.train.init_from_checkpoint("first/model", {"old/": "body/"})
        return v1.estimator.EstimatorSpec(
            mode, None, loss, minimize(v1.train.AdamOptimizer(0.1), loss, v1.train.get_global_step())
        )

    for name, rows in (("a", X[:6]), ("b", X[6:])):
        with tf.io.TFRecordWriter(f"{name}.records") as writer:
            for row in rows:
                writer.write(example_of(row))
    with open("rows.csv", "w") as file:
        file.writelines(f"{a},{b},{c},{'yes' if a > b else 'no'}\n" for a, b, c in X)
    saver = v1.train.Saver({"old/kernel": v1.Variable(X[:3])})
    with running() as (run, session):
        run(tf.global_variables_initializer if IS_TF1 else list)
        saver.save(*session, "first/model")
    estimator = v1.estimator.Estimator(model, "model").train(input_fn).train(input_fn, steps=1)
    yield state_of("model"), estimator.evaluate(input_fn)


def example_of(row):
    example = tf.train.Example()
    example.features.feature["x"].float_list.value.extend(row)
    return example.SerializeToString()


@scenario
def estimator_resumed():
    """The test replaces the first two steps with a checkpoint that TF 1.15 wrote."""
    model = classifier()
    if not model.latest_checkpoint():
        model.train(batches(), steps=2)
    yield state_of(model.train(batches(None), max_steps=5).model_dir)[1]


@scenario
def estimator_hooks():
    hooks = [
        v1.train.LoggingTensorHook(
            {"odds": "odds", "bias": "dense_1/bias"}, 2, formatter=lambda v: f"seen {v['odds'][0, 0]:.4f}"
        ),
        v1.train.CheckpointSaverHook("model", save_steps=3, checkpoint_basename="own"),
        v1.train.StopAtStepHook(last_step=4),
    ]
    with logged(r"seen .*|(?<=^loss = )\d\.\d{3}|(?<=final step: )\d\.\d{3}|checkpoints for \d") as lines:
        classifier(log_step_count_steps=3).train(batches(None), hooks)
    yield lines, state_of("model")[0], events_in("model")
    try:
        classifier("nan", save_summary_steps=0).train(lambda: ({"x": tf.constant(X * np.nan)}, Y), steps=3)
    except v1.train.NanLossDuringTrainingError:
        yield state_of("nan")[0]


@scenario
def estimator_warm_start():
    classifier("first").train(batches(), steps=2)
    yield classifier("untrained").evaluate(batches()), classifier("whole", warm_start_from="first").evaluate(batches())
    settings = v1.estimator.WarmStartSettings("first", ["dense/kernel:0", "batch_normalization/moving"])
    yield state_of(classifier(warm_start_from=settings).train(batches(), steps=1).model_dir)


def receiver(shape, dtype=tf.float32):
    return tf.placeholder(dtype, shape) if IS_TF1 else tf.TensorSpec(shape, dtype)


def served(folder, **inputs):
    """The tags and signatures of a SavedModel, and what each signature gives for the inputs that it names."""
    folder = os.fsdecode(folder)
    with open(f"{folder}/saved_model.pb", "rb") as file:
        (graph,) = saved_model_pb2.SavedModel.FromString(file.read()).meta_graphs
    found = {"tags": list(graph.meta_info_def.tags)}
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        tf.compat.v1.saved_model.load(session, found["tags"], folder)
        for name, signature in graph.signature_def.items():
            if not name.startswith("__"):
                feed = {info.name: inputs[key] for key, info in signature.inputs.items()}
                ports = [
                    {key: [info.dtype, [dim.size for dim in info.tensor_shape.dim]] for key, info in side.items()}
                    for side in (signature.inputs, signature.outputs)
                ]
                results = session.run({key: info.name for key, info in signature.outputs.items()}, feed)
                found[name] = [signature.method_name, ports, results]
    return found


@scenario
def estimator_evaluated_and_exported():
    export = v1.estimator.export

    def outputs(logits):
        scores = export.ClassificationOutput(tf.nn.softmax(logits))
        return {
            "serving_default": export.PredictOutput(logits),
            "scores": scores,
            "first": export.RegressionOutput(logits[:, 0]),
        }

    def raw():
        inputs = {"x": receiver([None, 3])}
        return export.ServingInputReceiver(inputs, inputs)

    model = classifier(params={"outputs": outputs}, save_checkpoints_steps=2)
    parsing = export.build_parsing_serving_input_receiver_fn({"x": tf.io.FixedLenFeature([3], tf.float32)})
    exporters = [
        v1.estimator.FinalExporter("final", parsing),
        v1.estimator.LatestExporter("last", raw, exports_to_keep=1),
    ]
    evaluation = v1.estimator.EvalSpec(batches(), None, exporters=exporters, throttle_secs=0)
    results, paths = v1.estimator.train_and_evaluate(model, v1.estimator.TrainSpec(batches(None), 3), evaluation)
    yield results, events_in("model/eval"), [len(os.listdir(f"model/export/{name}")) for name in ("final", "last")]
    example = example_of(X[0])
    yield served(paths[0], inputs=[example], examples=[example]), served(paths[1], x=X)
    plain = export.build_raw_serving_input_receiver_fn({"x": receiver([1, 3])})
    yield served(classifier().export_saved_model("plain", plain), x=X)


@scenario
def estimator_stopped_early():
    def model(features, mode):
        step, weight = v1.train.get_global_step(), v1.get_variable("w", initializer=0.0)
        loss = tf.abs(weight - 2.8)
        return v1.estimator.EstimatorSpec(
            mode, features["x"] * weight, loss, group(assign(weight, weight + 1), assign(step, step + 1))
        )

    serve = v1.estimator.export.build_raw_serving_input_receiver_fn({"x": receiver([1])})
    for kind, limit in (("no_decrease", 4), ("lower", 1.0)):
        estimator = v1.estimator.Estimator(model, kind, v1.estimator.RunConfig(save_checkpoints_steps=3))
        make = getattr(v1.estimator.experimental, f"stop_if_{kind}_hook")
        hook = make(estimator, "loss", limit, run_every_secs=None, run_every_steps=1)
        training = v1.estimator.TrainSpec(lambda: {"x": tf.ones([1])}, 20, [hook])
        evaluation = v1.estimator.EvalSpec(training.input_fn, 1, throttle_secs=0)
        yield v1.estimator.train_and_evaluate(estimator, training, evaluation)[0]
    best = v1.estimator.BestExporter(serving_input_receiver_fn=serve)
    yield [best.export(estimator, "best", None, {"loss": loss}, False) is None for loss in (0.5, 0.1, 0.15)]


@scenario
def tpu_spellings():
    def model(features, labels, mode, params):
        weights, step = v1.get_variable("w", [3]), v1.train.get_or_create_global_step()
        errors = tf.square(tf.reshape(features["x"], [params["batch_size"], 3]) * weights - 1)
        loss = tf.reduce_mean(errors)
        move = assign(weights, weights - 0.1 * tf.gradients(loss, weights)[0])
        return v1.contrib.tpu.TPUEstimatorSpec(
            mode,
            {"errors": errors},
            loss,
            group(move, assign(step, step + 1)),
            (lambda values: {"mean": v1.metrics.mean(values)}, [errors[:, 0]]),
        )

    def input_fn(params):
        return tf.data.Dataset.from_tensor_slices({"x": X}).batch(params["batch_size"], drop_remainder=True)

    tpu = v1.contrib.tpu
    settings = tpu.TPUConfig(5, per_host_input_for_training=tpu.InputPipelineConfig.PER_HOST_V2)
    config = tpu.RunConfig(cluster=None, master=None, model_dir="model", save_checkpoints_steps=9, tpu_config=settings)
    sizes = {"train_batch_size": 3, "eval_batch_size": 4, "predict_batch_size": 7}
    estimator = tpu.TPUEstimator(use_tpu=False, model_fn=model, config=config, **sizes).train(input_fn, max_steps=2)
    yield state_of("model"), estimator.evaluate(input_fn), list(estimator.predict(input_fn))


def regression(rows=6):
    """The loss, the training step and the summaries of a model whose input ends."""
    step = v1.train.get_or_create_global_step()
    x = v1.data.make_one_shot_iterator(tf.data.Dataset.from_tensor_slices(X[:rows])).get_next()
    loss = tf.reduce_sum(tf.square(x * v1.get_variable("w", [3]) - 1))
    v1.summary.scalar("cost", loss)
    return loss, minimize(v1.train.AdamOptimizer(0.1), loss, step), v1.summary.merge_all()


def traced(build):
    """A function that trains, and returns the loss and the summaries."""
    store = resolve("weight_store.store")

    @tf.function(autograph=False)
    @store.collecting()
    def step():
        loss, update, merged = build()
        resolve("updates.apply_updates")(update)
        return {"loss": loss, "summaries": merged}

    return step.get_concrete_function()


def trainer():
    """What a hook should watch for the loss, and a function that takes one step of a loop."""
    if IS_TF1:
        loss, update, _ = regression()
        return loss, lambda session: session.run([loss, update])[0]
    step = traced(regression)

    def take(loop):
        results = step()
        watched = [] if isinstance(loop, v1.train.Supervisor) else [results]
        return loop.after_step(results["loss"].numpy(), *watched)

    return "loss", take


@scenario
def monitored():
    for stop in ({"num_steps": 3}, {"last_step": 3}, {"num_steps": 50}):
        with new_graph():
            loss, take = trainer()
            hooks = [v1.train.StopAtStepHook(**stop), v1.train.NanTensorHook(loss)]
            options = {"save_checkpoint_steps": 2, "save_summaries_steps": 2, "log_step_count_steps": 2}
            with v1.train.MonitoredTrainingSession(checkpoint_dir="run", hooks=hooks, **options) as loop:
                while not loop.should_stop():
                    yield take(loop)
            yield state_of("run")
    yield events_in("run")
    with new_graph():
        _, take = trainer()
        with contextlib.suppress(KeyError), v1.train.MonitoredTrainingSession(checkpoint_dir="failed") as loop:
            raise KeyError(take(loop))
        yield state_of("failed")[0]
    for make in (
        lambda: v1.train.SingularMonitoredSession(checkpoint_dir="run"),
        lambda: v1.train.MonitoredSession(
            v1.train.ChiefSessionCreator(checkpoint_filename_with_path="run/model.ckpt-8")
        ),
    ):
        with new_graph():
            _, take = trainer()
            with make() as loop:
                yield take(loop), take(loop)


@scenario
def monitored_twice():
    weight = v1.Variable(1.0)
    grow = assign(weight, 5.0)
    for _ in range(2):
        with v1.train.MonitoredSession() as loop:
            yield loop.run(weight) if IS_TF1 else weight.numpy()
            loop.run(grow) if IS_TF1 else resolve("updates.apply_updates")(grow)


@scenario
def supervised():
    for saves in (True, False, False):
        with new_graph():
            _, take = trainer()
            starts = []
            options = {"summary_op": None, "save_model_secs": 0, "save_summaries_secs": 0}
            supervisor = v1.train.Supervisor(logdir="run", init_fn=lambda *_, seen=starts: seen.append(1), **options)
            with supervisor.managed_session() if IS_TF1 else supervisor.managed() as loop:
                session = [loop] if IS_TF1 else []
                while not supervisor.should_stop():
                    yield take(loop)
                    if saves:
                        supervisor.saver.save(*session, supervisor.save_path, supervisor.global_step)
                        supervisor.summary_computed(*session, v1.Summary(value=[{"tag": "own", "simple_value": 2}]))
            yield len(starts), supervisor.should_stop(), state_of("run")
    yield events_in("run")


@scenario
def slim_training():
    def build():
        loss = tf.reduce_sum(tf.square(X[0] * v1.get_variable("w", [3]) - 1))
        return loss, v1.contrib.slim.learning.create_train_op(loss, v1.train.MomentumOptimizer(0.02, 0.9)), loss

    for last in (3, 5, 5):
        with new_graph():
            step = build()[1] if IS_TF1 else lambda step=traced(build): step()["loss"]  # noqa: B008
            yield v1.contrib.slim.learning.train(step, "run", number_of_steps=last, save_interval_secs=0)
            yield state_of("run")


@scenario
def saved_models():
    def build(x, shift):
        scores = v1.layers.dense(x, 2) + shift
        return scores, tf.argmax(scores, 1)

    inputs, keys = {"Images": X, "input:shift": 2.0}, ["Scores", "best/class"]
    methods = {"a": "tensorflow/serving/predict", "b": None}
    specs = [receiver([None, 3]), receiver([])]
    builder = v1.saved_model.builder.SavedModelBuilder("built")
    if IS_TF1:
        ports = dict(zip(inputs, specs)), dict(zip(keys, build(*specs)))
        infos = [{key: tf.saved_model.build_tensor_info(item) for key, item in side.items()} for side in ports]
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            tf.saved_model.simple_save(session, "simple", *ports)
            signatures = {name: tf.saved_model.build_signature_def(*infos, method) for name, method in methods.items()}
            builder.add_meta_graph_and_variables(session, ["own"], signatures)
    else:
        ports = dict(zip(inputs, specs)), lambda *values: dict(zip(keys, build(*values)))
        v1.saved_model.simple_save("simple", *ports)
        signatures = {name: v1.saved_model.build_signature_def(*ports, method) for name, method in methods.items()}
        builder.add_meta_graph_and_variables(["own"], signatures)
    yield builder.save(), served("simple", **inputs), served("built", **inputs)


@contextlib.contextmanager
def running():
    """Gives a function that computes tensors or applies updates, and the first arguments of TF1's methods."""
    if not IS_TF1:
        yield (
            lambda build: resolve("feeds.to_numpy")(
                tf.function(lambda: resolve("updates.apply_updates")(build()), autograph=False)()
            ),
            [],
        )
        return
    with tf.Session() as session:
        yield lambda build: session.run(build()), [session]


@scenario
def switched_iterators():
    sets = [tf.data.Dataset.range(start, start + 9).batch(2) for start in (0, 50)]
    iterators = [v1.data.make_one_shot_iterator(sets[0]), v1.data.make_initializable_iterator(sets[1])]
    kinds = ("types", "shapes", "classes")
    layout = [
        getattr(sets[0], f"output_{kind}") if IS_TF1 else resolve(f"iterators.output_{kind}")(sets[0]) for kind in kinds
    ]
    with running() as (run, _):
        handles = [run(iterator.string_handle) for iterator in iterators]
        for turn in (0, 1, 1, 0, 1):
            if turn == 0:
                run(lambda: iterators[1].initializer)
            chosen = v1.data.Iterator.from_string_handle
            yield run(lambda: chosen(handles[turn], *layout).get_next())  # noqa: B023


@scenario
def queues():
    with running() as (run, _):
        queue = v1.queue.FIFOQueue(9, [tf.float32, tf.string], [[], []])
        run(lambda: queue.enqueue_many([[1, 2, 3], ["a", "b", "c"]]))
        run(lambda: queue.enqueue([queue.dequeue()[0] + 5, "d"]))
        yield run(queue.size), run(lambda: queue.dequeue_many(3))
        mixed = v1.queue.RandomShuffleQueue(9, 0, tf.int32, [[]], seed=4)
        run(lambda: mixed.enqueue_many([list(range(6))]))
        run(mixed.close)
        yield run(lambda: mixed.dequeue_up_to(8))
        padded = v1.queue.PaddingFIFOQueue(3, [tf.int64], [[None]])
        for size in (1, 2, 3):
            run(lambda: padded.enqueue([list(range(size))]))  # noqa: B023
        run(padded.close)
        yield run(lambda: padded.dequeue_up_to(5))


@scenario
def kept_files():
    v1.Variable(1.0)
    with running() as (run, session):
        run(tf.global_variables_initializer if IS_TF1 else list)
        paths = [v1.train.Saver().save(*session, "run/model", step, write_state=False) for step in (1, 2, 3)]
        v1.train.remove_checkpoint(paths[0])
        v1.train.update_checkpoint_state("run", paths[1], paths[2:])
        with open("run/checkpoint") as file:
            yield file.read(), files_in("run"), len(v1.train.get_checkpoint_mtimes(paths))
        summary = run(lambda: v1.summary.tensor_summary("rows", X[:1], "about", display_name="Rows"))
    for item in (summary, v1.Summary()):
        v1.summary.FileWriterCache.get("log").add_summary(item)
    v1.summary.FileWriterCache.clear()
    (path,) = glob.glob("log/*")
    for value in (value for event in v1.train.summary_iterator(path) for value in event.summary.value):
        yield value.tag, value.metadata.display_name, value.metadata.summary_description, tf.make_ndarray(value.tensor)
