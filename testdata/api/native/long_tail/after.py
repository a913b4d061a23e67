import numpy as np
import tensorflow as tf

from tf_support import estimator, feeds, ops, utilities

x = tf.constant([[3.0, 0.0, 4.0], [0.0, 2.0, 0.0]])
sparse = tf.SparseTensor([[0, 0], [0, 1], [1, 0]], [1.0, 2.0, 3.0], [2, 2])
ids = tf.SparseTensor(sparse.indices, [4, 1, 2], [2, 2])
image = tf.reshape(x, [1, 2, 3, 1])
kernel = tf.ones([1, 2, 1, 1])

options = tf.io.TFRecordOptions("GZIP")
path = utilities.get_temp_dir() + "/records"
with tf.io.TFRecordWriter(path, options) as writer:
    writer.write(b"first")
    writer.write(b"")
print(list(utilities.tf_record_iterator(path, options)), tf.io.gfile.exists(path=path))
pairs = tf.data.Dataset.from_tensor_slices((np.zeros((4, 2)), np.arange(4)))
print(utilities.get_output_types(pairs)[0].name, utilities.get_output_shapes(pairs)[0].as_list())
print(estimator.ModeKeys.PREDICT, tf.TensorSpec(dtype=tf.int32, shape=[2]).shape.as_list())
print(feeds.SparseValue([[0]], [1.5], [3]).values)

with tf.name_scope("outer"), ops.colocate_with(x):
    clipped = ops.clip_by_average_norm(x, 0.5)

results = {
    "clipped": clipped,
    "dense": ops.sparse_to_dense([[0], [2]], [4], 1.5, -1.0),
    "difference": ops.setdiff1d([1, 2, 3], [2])[0],
    "characters": ops.string_split(["a b,c", "d"], " ,"),
    "words": ops.split_strings(["a--b", "c"], "--"),
    "merged": ops.sparse_merge(ids, sparse, 5),
    "summed": ops.sparse_reduce_sum_sparse(sparse, 1),
    "largest": ops.sparse_reduce_max_sparse(sparse, reduction_axes=0, keep_dims=True),
    "still_sparse": ops.convert_unless_sparse(sparse),
    "product": tf.raw_ops.SparseMatMul(a=x, b=x, transpose_a=False, transpose_b=True),
    "depthwise": tf.raw_ops.DepthwiseConv2dNative(input=image, filter=kernel, strides=[1, 1, 1, 1], padding="SAME"),
    "input_gradient": tf.raw_ops.Conv2DBackpropInput(input_sizes=[1, 2, 3, 1], filter=kernel, out_backprop=image, strides=[1, 1, 1, 1], padding="SAME"),
    "filter_gradient": tf.raw_ops.Conv2DBackpropFilter(input=image, filter_sizes=[1, 2, 1, 1], out_backprop=image, strides=[1, 1, 1, 1], padding="SAME"),
    "passed_on": ops.print_and_pass(x, [x], "x is "),
}
