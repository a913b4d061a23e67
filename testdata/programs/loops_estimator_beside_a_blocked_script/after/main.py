import numpy as np
import tensorflow as tf

from tf_support import tf_estimator

from tf_support import trace


def sizes_of(tensor, rank, name=None):
    if name is None:
        name = tensor.name
    if tensor.shape.ndims != rank:
        raise ValueError("%s has the wrong rank" % name)
    return [tf.shape(tensor)[axis] if size is None else size for axis, size in enumerate(tensor.shape.as_list())]


@trace.recorded
def decode(record):
    example = tf.compat.v1.parse_single_example(record, {"x": tf.io.FixedLenFeature([2], tf.int64)})
    for key in list(example.keys()):
        example[key] = tf.compat.v1.to_float(example[key])
    return example


def rows():
    records = [
        tf.train.Example(
            features=tf.train.Features(feature={"x": tf.train.Feature(int64_list=tf.train.Int64List(value=row))})
        ).SerializeToString()
        for row in np.arange(8).reshape(4, 2)
    ]
    return tf.compat.v1.data.Dataset.from_tensor_slices(records).map(decode).batch(2)


def predict(x):
    count, width = sizes_of(x, 2)
    if width != 2:
        raise ValueError("Two columns are needed.")
    with tf.control_dependencies([tf.compat.v1.assert_less_equal(count, 5)]):
        return tf.matmul(x, tf.compat.v1.get_variable("w", initializer=[[0.25], [0.5]]))


def model_fn(features, labels, mode):
    scale = features["scale"] if "scale" in features else 1.0
    loss = scale * tf.reduce_mean(tf.square(predict(features["x"]) - 1))
    train = tf.compat.v1.train.GradientDescentOptimizer(0.01).minimize(loss, tf.compat.v1.train.get_global_step())
    return tf_estimator.EstimatorSpec(mode, loss=loss, train_op=train, scaffold=tf.compat.v1.train.Scaffold())


if __name__ == "__main__":
    with trace.recording():
        estimator = tf_estimator.Estimator(model_fn, "model")
        estimator.train(rows)
        print(estimator.evaluate(rows)["loss"])
