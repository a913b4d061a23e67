"""An Estimator is trained, evaluated and asked for predictions."""
import numpy as np
import tensorflow as tf

from tf_support import estimator as tf_estimator, layers, losses, metrics, old_numpy, optimizers
from tf_support.weight_store import store

POINTS = np.random.RandomState(43).randn(12, 2).astype("float32")
SIDES = (POINTS[:, 0] > 0).astype("int64")


def model_fn(features, labels, mode, params):
    hidden = layers.dense(features["points"], params["width"], tf.tanh)
    logits = layers.dense(hidden, 2)
    if mode == tf_estimator.ModeKeys.PREDICT:
        return tf_estimator.EstimatorSpec(mode, {"odds": tf.nn.softmax(logits)})
    loss = losses.sparse_softmax_cross_entropy(labels, logits)
    train_op = store.add_optimizer(optimizers.Adam(0.1)).deferred_minimize(loss, store.get_global_step())
    accuracy = metrics.accuracy(labels, tf.argmax(logits, 1))
    return tf_estimator.EstimatorSpec(mode, loss=loss, train_op=train_op, eval_metric_ops={"accuracy": accuracy})


def input_fn():
    return tf.data.Dataset.from_tensor_slices(({"points": POINTS}, SIDES)).batch(4)


estimator = tf_estimator.Estimator(model_fn, "model", params={"width": 3})
for _ in range(2):
    estimator.train(input_fn)
    result = estimator.evaluate(lambda: input_fn())
    print("%d %.5f %.5f" % (result["global_step"], result["loss"], result["accuracy"]))
print("%.5f" % old_numpy.number(next(estimator.predict(input_fn))["odds"][0]))
