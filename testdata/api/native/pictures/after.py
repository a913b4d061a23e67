import numpy as np
import tensorflow as tf

from tf_support import ops, resizing

pixels = np.arange(24).reshape(1, 3, 4, 2) ** 2 % 17
batch = tf.constant(pixels, tf.float32)
results = {
    "default": resizing.resize_images(batch, [5, 6]),
    "one_picture": resizing.resize_images(batch[0], [2, 7], align_corners=True),
    "nearest": resizing.resize_images(batch, [5, 3], tf.image.ResizeMethod.NEAREST_NEIGHBOR),
    "by_number": resizing.resize_images(batch, [5, 3], method=2),
    "area": resizing.resize_area(batch, [2, 2]),
    "bilinear": resizing.resize_bilinear(batch, [4, 5], half_pixel_centers=True),
    "aspect": resizing.resize_images(batch, [6, 6], preserve_aspect_ratio=True),
    "same_size": resizing.resize_images(tf.constant(pixels, tf.uint8), [3, 4]),
    "padded": resizing.resize_image_with_pad(batch, 7, 5),
    "glimpse": resizing.extract_glimpse(batch, [2, 2], [[2.0, 2.0]], centered=False, normalized=False),
    "fused": ops.fused_batch_norm(batch, [1.0, 2.0], [0.0, 1.0], epsilon=1e-8),
}
