"""An Estimator is trained, evaluated and asked for predictions."""
import numpy as np
import tensorflow as tf

POINTS = np.random.RandomState(43).randn(12, 2).astype("float32")
SIDES = (POINTS[:, 0] > 0).astype("int64")


def model_fn(features, labels, mode, params):
    hidden = tf.layers.dense(features["points"], params["width"], tf.tanh)
    logits = tf.layers.dense(hidden, 2)
    if mode == tf.estimator.ModeKeys.PREDICT:
        return tf.estimator.EstimatorSpec(mode, {"odds": tf.nn.softmax(logits)})
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    train_op = tf.train.AdamOptimizer(0.1).minimize(loss, tf.train.get_global_step())
    accuracy = tf.metrics.accuracy(labels, tf.argmax(logits, 1))
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train_op, eval_metric_ops={"accuracy": accuracy})


def input_fn():
    return tf.data.Dataset.from_tensor_slices(({"points": POINTS}, SIDES)).batch(4)


estimator = tf.estimator.Estimator(model_fn, "model", params={"width": 3})
for _ in range(2):
    estimator.train(input_fn)
    result = estimator.evaluate(lambda: input_fn())
    print("%d %.5f %.5f" % (result["global_step"], result["loss"], result["accuracy"]))
print("%.5f" % next(estimator.predict(input_fn))["odds"][0])
