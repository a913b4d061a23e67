"""An Estimator with a hook that runs something itself."""
import tempfile

import numpy as np
import tensorflow as tf


class Show(tf.train.SessionRunHook):
    def __init__(self, w):
        self.w = w

    def after_run(self, run_context, run_values):
        print(run_context.session.run(self.w))

    def end(self, session):
        print("last", session.run(self.w))


def model_fn(features, labels, mode):
    w = tf.get_variable("w", initializer=0.5)
    guess = features["x"] * w
    if mode == tf.estimator.ModeKeys.PREDICT:
        return tf.estimator.EstimatorSpec(mode, guess)
    loss = tf.losses.mean_squared_error(labels, guess)
    train = tf.train.AdamOptimizer(0.1).minimize(loss, tf.train.get_global_step())
    metrics = {"mean": tf.metrics.mean(guess)}
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train, eval_metric_ops=metrics, training_hooks=[Show(w)])


def input_fn():
    x = np.arange(4, dtype=np.float32)
    return tf.data.Dataset.from_tensor_slices(({"x": x}, 2 * x)).batch(2)


estimator = tf.estimator.Estimator(model_fn, tempfile.mkdtemp())
for _ in range(2):
    estimator.train(input_fn)
    print("%(loss).4f %(mean).4f %(global_step)d" % estimator.evaluate(input_fn))
print(np.array(list(estimator.predict(input_fn))))
