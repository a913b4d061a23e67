import numpy as np
import tensorflow as tf
from tensorflow import feature_column as fc

from tf_support import canned, initializers, old_numpy

tf.get_logger().setLevel("ERROR")

rows = {
    "size": np.float32(np.sin(np.arange(16.0))).reshape(8, 2),
    "colour": np.array(["red", "", "blue", "green", "red", "red", "pink", "blue"] * 2).reshape(8, 2),
    "town": np.array(list("abcabcda")),
    "floor": np.array([0, 1, 2, -1, 7, 1, 0, 2]),
    "code": np.array([5, 7, 9, 5, 11, 7, -1, 5]),
}
size = fc.numeric_column("size", [2])
bands = fc.bucketized_column(size, [-0.5, 0.5])
colour = fc.categorical_column_with_vocabulary_list("colour", ["red", "blue"])
code = fc.categorical_column_with_vocabulary_list("code", [5, 7], num_oov_buckets=2)
town = fc.categorical_column_with_hash_bucket("town", 5)
floor = fc.categorical_column_with_identity("floor", 4, default_value=3)
both = fc.crossed_column([bands, "town", floor], 7)


def batches():
    return tf.data.Dataset.from_tensor_slices((rows, np.arange(8) % 3)).batch(3)


wide = [size, bands, colour, code, town, floor, both]
deep = [bands, fc.indicator_column(colour), fc.indicator_column(code), fc.embedding_column(both, 2)]
deep.append(fc.embedding_column(colour, 3, combiner="sqrtn", initializer=initializers.Constant(0.2)))
for model in (
    canned.LinearClassifier(wide, n_classes=3),
    canned.LinearRegressor(wide, optimizer="RMSProp", sparse_combiner="mean", weight_column=fc.numeric_column("code")),
    canned.DNNClassifier([4], deep, n_classes=3, activation_fn=lambda x: tf.nn.leaky_relu(x, 0.3)),
):
    model.train(batches)
    for name in model.get_variable_names():
        value = np.ravel(model.get_variable_value(name))
        print(name, value.size, "%.5f" % old_numpy.number(value.dot(np.cos(np.arange(value.size)))))
    print("%.5f" % model.evaluate(batches)["average_loss"])
