import numpy as np
import tensorflow as tf

x = tf.constant([[3.0, 0.0, 4.0], [0.0, 2.0, 0.0]])
sparse = tf.SparseTensor([[0, 0], [0, 1], [1, 0]], [1.0, 2.0, 3.0], [2, 2])
ids = tf.SparseTensor(sparse.indices, [4, 1, 2], [2, 2])
image = tf.reshape(x, [1, 2, 3, 1])
kernel = tf.ones([1, 2, 1, 1])

options = tf.python_io.TFRecordOptions(tf.python_io.TFRecordCompressionType.GZIP)
path = tf.test.get_temp_dir() + "/records"
with tf.python_io.TFRecordWriter(path, options) as writer:
    writer.write(b"first")
    writer.write(b"")
print(list(tf.python_io.tf_record_iterator(path, options)), tf.gfile.Exists(filename=path))
pairs = tf.data.Dataset.from_tensor_slices((np.zeros((4, 2)), np.arange(4)))
print(tf.data.get_output_types(pairs)[0].name, tf.data.get_output_shapes(pairs)[0].as_list())
print(tf.estimator.ModeKeys.PREDICT, tf.data.experimental.TensorStructure(tf.int32, [2]).shape.as_list())
print(tf.SparseTensorValue([[0]], [1.5], [3]).values)

with tf.name_scope(None, "outer", [x]), tf.colocate_with(x):
    clipped = tf.clip_by_average_norm(x, 0.5)

results = {
    "clipped": clipped,
    "dense": tf.sparse_to_dense([[0], [2]], [4], 1.5, -1.0),
    "difference": tf.setdiff1d([1, 2, 3], [2])[0],
    "characters": tf.string_split(["a b,c", "d"], " ,"),
    "words": tf.strings.split(["a--b", "c"], "--"),
    "merged": tf.sparse_merge(ids, sparse, 5),
    "summed": tf.sparse_reduce_sum_sparse(sparse, 1),
    "largest": tf.sparse.reduce_max_sparse(sparse, reduction_axes=0, keep_dims=True),
    "still_sparse": tf.convert_to_tensor_or_sparse_tensor(sparse),
    "product": tf.sparse_matmul(x, x, False, True),
    "depthwise": tf.nn.depthwise_conv2d_native(image, kernel, [1, 1, 1, 1], "SAME"),
    "input_gradient": tf.nn.conv2d_backprop_input([1, 2, 3, 1], kernel, image, [1, 1, 1, 1], "SAME"),
    "filter_gradient": tf.nn.conv2d_backprop_filter(image, [1, 2, 1, 1], image, [1, 1, 1, 1], "SAME"),
    "passed_on": tf.Print(x, [x], "x is "),
}
