import numpy as np
import tensorflow as tf

from tf_support import old_ops

x = tf.constant(np.arange(12, dtype=np.float32).reshape(3, 4) % 5)
image = tf.reshape(x, [1, 3, 4, 1])
kernel = tf.constant(np.linspace(-1, 1, 4, dtype=np.float32).reshape(2, 2, 1, 1))
results = {
    "argmax": tf.argmax(x, axis=1),
    "arg_min": tf.argmin(x, 0),
    "argmax_name": tf.argmax(x, 1, name="best"),
    "mean": tf.reduce_mean(input_tensor=x, axis=[0], keepdims=True),
    "expand": tf.expand_dims(x, axis=0),
    "squeeze": tf.squeeze(image, axis=[0]),
    "conv": tf.nn.conv2d(image, filters=kernel, strides=[1, 1, 1, 1], padding="SAME"),
    "conv_by_position": tf.nn.conv2d(image, kernel, [1, 1, 1, 1], "VALID", data_format="NHWC"),
    "convolution": tf.nn.convolution(image, kernel, padding="SAME", strides=[1, 1], dilations=[2, 2]),
    "transposed": old_ops.conv2d_transpose(value=image, filter=kernel, output_shape=[1, 6, 8, 1], strides=[1, 2, 2, 1]),
    "conv1d": tf.nn.conv1d(input=image[0], filters=kernel[0], stride=1, padding="SAME"),
    "pool": tf.nn.max_pool(input=image, ksize=[1, 2, 2, 1], strides=[1, 1, 1, 1], padding="VALID"),
    "dilation": tf.nn.dilation2d(image, kernel[..., 0], [1, 1, 1, 1], dilations=[1, 1, 1, 1], padding="SAME", data_format="NHWC"),
    "moments": tf.nn.moments(x, [0], None, name="moments", keepdims=True),
    "top": tf.nn.in_top_k(predictions=x, targets=[3, 0, 2], k=1),
    "lookup": tf.nn.embedding_lookup(x, [2, 0]),
    "gather": tf.gather(x, [1], None, name="picked", axis=1),
    "normalized": tf.nn.l2_normalize(x, dim=1),
    "norm": tf.norm(x, 1, 1, keepdims=True),
    "nonzero": tf.math.count_nonzero(x, axis=1),
    "weighted": tf.nn.weighted_cross_entropy_with_logits(labels=x / 5, logits=x, pos_weight=2.0),
    "reversed": tf.reverse_sequence(x, [1, 2, 3], seq_axis=1, batch_axis=0),
    "mask": tf.boolean_mask(x, [True, False, True, True], name="mask", axis=1),
    "shape": tf.shape(x, name="shape", out_type=tf.int64),
    "pad": tf.pad(x, [[0, 0], [1, 0]], "CONSTANT", name="pad", constant_values=7.0),
    "patches": tf.image.extract_patches(image, sizes=[1, 2, 2, 1], strides=[1, 1, 1, 1], rates=[1] * 4, padding="VALID"),
    "confusion": tf.math.confusion_matrix([0, 1], [1, 1], 2, dtype=tf.int32, name="confusion", weights=[2, 3]),
    "number": tf.strings.to_number(input="2.5"),
    "zeros": tf.zeros_like(input=x),
    "layout": tf.reduce_max(
        x,  # the input
        axis=1,  # each row
        keepdims=True,
    ),
    "aligned": tf.linalg.band_part(x,
                                   0,
                                   -1),
}
