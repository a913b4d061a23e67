import numpy as np
import tensorflow as tf


def wave(*shape):
    return np.sin(1.7 * np.arange(1, 1 + np.prod(shape))).reshape(shape).astype(np.float32)


def show(label, *values):
    print(label, *("%.5f" % number for value in tf.nest.flatten(values) for number in np.ravel(value)[:24]))


def model_fn(features, labels, mode, params):
    guess = features * tf.get_variable("w", initializer=0.5)
    loss = tf.reduce_sum(tf.square(guess - labels)) / params["batch_size"]
    step = tf.train.GradientDescentOptimizer(0.1).minimize(loss, tf.train.get_or_create_global_step())
    metrics = (lambda values: {"mean": tf.metrics.mean(values)}, [guess])
    return tf.contrib.tpu.TPUEstimatorSpec(mode, guess, loss, step, metrics, scaffold_fn=tf.train.Scaffold)


def input_fn(params):
    rows = tf.data.Dataset.from_tensor_slices((wave(8), 2 * wave(8)))
    return rows.apply(tf.contrib.data.batch_and_drop_remainder(params["batch_size"]))


config = tf.contrib.tpu.RunConfig(model_dir="run", tpu_config=tf.contrib.tpu.TPUConfig(iterations_per_loop=2))
model = tf.contrib.tpu.TPUEstimator(model_fn, config=config, use_tpu=False, train_batch_size=3, eval_batch_size=4)
model.train(input_fn, max_steps=5)
show("evaluated", model.evaluate(input_fn, steps=2))


def plain_model(features, labels, mode):
    head = tf.contrib.estimator.multi_class_head(3)
    logits = tf.layers.dense(features["x"], 3, kernel_initializer=tf.constant_initializer([0.1, -0.3, 0.2]))
    return head.create_estimator_spec(features, mode, logits, labels, tf.train.AdagradOptimizer(0.3))


def experiment(run_config, hparams):
    batches = lambda: tf.data.Dataset.from_tensors(({"x": wave(4, 2)}, [0, 1, 2, 1])).repeat()
    model = tf.estimator.Estimator(plain_model, config=run_config)
    return tf.contrib.learn.Experiment(model, batches, batches, train_steps=hparams.steps, eval_steps=1)


settings = tf.contrib.training.HParams(steps=4)
results, _ = tf.contrib.learn.learn_runner.run(experiment, run_config=tf.contrib.learn.RunConfig(model_dir="other"), hparams=settings)
show(" ".join(sorted(results)), results)
