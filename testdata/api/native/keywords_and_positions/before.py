import numpy as np
import tensorflow as tf

x = tf.constant(np.arange(12, dtype=np.float32).reshape(3, 4) % 5)
image = tf.reshape(x, [1, 3, 4, 1])
kernel = tf.constant(np.linspace(-1, 1, 4, dtype=np.float32).reshape(2, 2, 1, 1))
results = {
    "argmax": tf.argmax(x, dimension=1),
    "arg_min": tf.arg_min(x, 0),
    "argmax_name": tf.argmax(x, 1, "best"),
    "mean": tf.reduce_mean(input_tensor=x, reduction_indices=[0], keep_dims=True),
    "expand": tf.expand_dims(x, dim=0),
    "squeeze": tf.squeeze(image, squeeze_dims=[0]),
    "conv": tf.nn.conv2d(image, filter=kernel, strides=[1, 1, 1, 1], padding="SAME", use_cudnn_on_gpu=True),
    "conv_by_position": tf.nn.conv2d(image, kernel, [1, 1, 1, 1], "VALID", False, "NHWC"),
    "convolution": tf.nn.convolution(image, kernel, "SAME", [1, 1], [2, 2]),
    "transposed": tf.nn.conv2d_transpose(value=image, filter=kernel, output_shape=[1, 6, 8, 1], strides=[1, 2, 2, 1]),
    "conv1d": tf.nn.conv1d(value=image[0], filters=kernel[0], stride=1, padding="SAME"),
    "pool": tf.nn.max_pool(value=image, ksize=[1, 2, 2, 1], strides=[1, 1, 1, 1], padding="VALID"),
    "dilation": tf.nn.dilation2d(image, kernel[..., 0], [1, 1, 1, 1], [1, 1, 1, 1], "SAME"),
    "moments": tf.nn.moments(x, [0], None, "moments", True),
    "top": tf.nn.in_top_k(x, [3, 0, 2], 1),
    "lookup": tf.nn.embedding_lookup(x, [2, 0], "div"),
    "gather": tf.gather(x, [1], None, "picked", 1),
    "normalized": tf.nn.l2_normalize(x, dim=1),
    "norm": tf.norm(x, 1, 1, keep_dims=True),
    "nonzero": tf.count_nonzero(x, reduction_indices=1),
    "weighted": tf.nn.weighted_cross_entropy_with_logits(targets=x / 5, logits=x, pos_weight=2.0),
    "reversed": tf.reverse_sequence(x, [1, 2, 3], seq_dim=1, batch_dim=0),
    "mask": tf.boolean_mask(x, [True, False, True, True], "mask", 1),
    "shape": tf.shape(x, "shape", tf.int64),
    "pad": tf.pad(x, [[0, 0], [1, 0]], "CONSTANT", "pad", 7.0),
    "patches": tf.extract_image_patches(image, ksizes=[1, 2, 2, 1], strides=[1, 1, 1, 1], rates=[1] * 4, padding="VALID"),
    "confusion": tf.confusion_matrix([0, 1], [1, 1], 2, tf.int32, "confusion", [2, 3]),
    "number": tf.string_to_number(string_tensor="2.5"),
    "zeros": tf.zeros_like(tensor=x, optimize=False),
    "layout": tf.reduce_max(
        x,  # the input
        reduction_indices=1,  # each row
        keep_dims=True,
    ),
    "aligned": tf.matrix_band_part(x,
                                   0,
                                   -1),
}
