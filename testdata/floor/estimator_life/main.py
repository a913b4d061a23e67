import numpy as np
import tensorflow as tf
import os


def wave(*shape):
    return np.sin(1.7 * np.arange(1, 1 + np.prod(shape))).reshape(shape).astype(np.float32)


def show(label, *values):
    print(label, *("%.5f" % number for value in tf.nest.flatten(values) for number in np.ravel(value)[:24]))


class Listener(tf.estimator.CheckpointSaverListener):
    def after_save(self, session, step):
        print("saved", step)


class Feeder(tf.estimator.SessionRunHook):
    def begin(self):
        self.calls = tf.get_variable("calls", initializer=0)
        self.count = self.calls.assign_add(1)

    def before_run(self, context):
        return tf.estimator.SessionRunArgs(self.count, {"scale:0": 0.5})

    def end(self, session):
        print("calls", session.run(self.calls))


def model_fn(features, labels, mode, params):
    scale = tf.placeholder_with_default(1.0, [], "scale")
    guess = tf.layers.dense(features["x"], 1, kernel_initializer=tf.constant_initializer(0.1))[:, 0]
    if mode == tf.estimator.ModeKeys.PREDICT:
        outputs = {"serving_default": tf.estimator.export.PredictOutput(guess), "as_value": tf.estimator.export.RegressionOutput(guess)}
        return tf.estimator.EstimatorSpec(mode, {"guess": guess, "twice": 2 * guess}, export_outputs=outputs)
    loss = scale * tf.reduce_mean(tf.square(guess - labels))
    optimizer = tf.contrib.estimator.clip_gradients_by_norm(tf.train.AdamOptimizer(params["rate"]), 0.5)
    step = tf.contrib.estimator.TowerOptimizer(optimizer).minimize(loss, tf.train.get_global_step())
    return tf.estimator.EstimatorSpec(mode, {"guess": guess}, loss, step)


def losses_in(folder):
    events = tf.train.summary_iterator(os.path.join(folder, *os.listdir(folder)))
    return {event.step: value.simple_value for event in events for value in event.summary.value if value.tag == "loss"}


X, Y = {"x": wave(10, 3), "key": np.arange(10)}, wave(10)
train = tf.estimator.inputs.numpy_input_fn(X, Y, 4, None, False)
test = tf.estimator.inputs.numpy_input_fn(X, Y, 4, 1, False)
config = tf.estimator.RunConfig("run", save_checkpoints_steps=3, keep_checkpoint_max=2)
model = tf.estimator.Estimator(tf.contrib.estimator.replicate_model_fn(model_fn), config=config, params={"rate": 0.05})
model.train(train, [Feeder()], steps=4, saving_listeners=[Listener()])
print(*model.get_variable_names(), os.path.basename(model.latest_checkpoint()))
measured = tf.estimator.add_metrics(model, lambda labels, predictions: {"mae": tf.metrics.mean_absolute_error(labels, predictions["guess"])})
for steps in (None, 2):
    results = measured.evaluate(test, steps)
    show(" ".join(sorted(results)), results)
show("predicted", list(model.predict(test, ["twice"]))[:3], next(model.predict(test, yield_single_examples=False)))
show("forwarded", next(tf.contrib.estimator.forward_features(model, "key").predict(test)))

raw = tf.estimator.export.build_raw_serving_input_receiver_fn({"x": tf.placeholder(tf.float32, [2, 3], "rows")})
parsed = tf.estimator.export.build_parsing_serving_input_receiver_fn({"x": tf.FixedLenFeature([3], tf.float32)})
exporters = [tf.estimator.FinalExporter("final", raw), tf.estimator.LatestExporter("latest", parsed, exports_to_keep=1)]
results, folders = tf.estimator.train_and_evaluate(
    model, tf.estimator.TrainSpec(train, 11), tf.estimator.EvalSpec(test, exporters=exporters, throttle_secs=0)
)
show("last", results, len(os.listdir("run/export/latest")), list(losses_in("run/eval")))
served = tf.contrib.predictor.from_saved_model(folders[0])
show(served.feed_tensors["x"].name + " " + served.fetch_tensors["output"].name, served({"x": wave(2, 3)}))
example = tf.train.Example(features={"feature": {"x": tf.train.Feature(float_list={"value": [1, 2, 3]})}}).SerializeToString()
show("examples", tf.contrib.predictor.from_saved_model(folders[1], "as_value")({"inputs": [example]}))
show("live", tf.contrib.predictor.from_estimator(model, raw)({"x": wave(1, 3)}))

warm = tf.estimator.Estimator(model_fn, "warm", params={"rate": 0.1}, warm_start_from=folders[0])
warm.train(train, [tf.estimator.experimental.InMemoryEvaluatorHook(warm, lambda: tf.data.Dataset.from_tensors((X, Y)), every_n_iter=2)], steps=3)
show("in memory", losses_in("warm/eval"))

early = tf.estimator.Estimator(model_fn, params={"rate": 0.1})
stop = tf.estimator.experimental.make_early_stopping_hook(early, iter([False, True]).__next__, None, 3)
show("stopped", early.train(train, [stop], steps=9).get_variable_value("global_step") < 9)
