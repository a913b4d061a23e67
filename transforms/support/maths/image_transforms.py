"""Projective transforms of images. Each maps a pixel of the output to a place in the input, and fills with zeros."""

from typing import Any

import tensorflow as tf


def transform(
    images: Any, transforms: Any, interpolation: str = "NEAREST", output_shape: Any = None, name: Any = None
) -> Any:
    """For [height, width], [height, width, channels] or a batch. A transform is the first eight entries of a matrix."""
    images = tf.convert_to_tensor(images)
    batch = _as_batch(images)
    results = tf.raw_ops.ImageProjectiveTransformV2(
        images=batch,
        transforms=tf.reshape(tf.convert_to_tensor(transforms, tf.float32), [-1, 8]),
        output_shape=tf.shape(batch)[1:3] if output_shape is None else output_shape,
        interpolation=interpolation.upper(),
    )
    results = tf.ensure_shape(results, batch.shape) if output_shape is None else results
    return results if images.shape.rank == 4 else results[0] if images.shape.rank == 3 else results[0, ..., 0]


def _as_batch(images: Any) -> Any:
    if images.shape.rank not in (2, 3, 4):
        raise TypeError(f"Images need two to four axes, and have the shape {images.shape}.")
    return images if images.shape.rank == 4 else images[None] if images.shape.rank == 3 else images[None, ..., None]


def angles_to_projective_transforms(angles: Any, image_height: Any, image_width: Any, name: Any = None) -> Any:
    """Turns counterclockwise about the centre."""
    angles = tf.reshape(tf.convert_to_tensor(angles, tf.float32), [-1])
    cos, sin, zero, right, bottom = (
        tf.cos(angles),
        tf.sin(angles),
        tf.zeros_like(angles),
        image_width - 1,
        image_height - 1,
    )
    across, down = (right - (cos * right - sin * bottom)) / 2, (bottom - (sin * right + cos * bottom)) / 2
    return tf.stack([cos, -sin, across, sin, cos, down, zero, zero], 1)


def translations_to_projective_transforms(translations: Any, name: Any = None) -> Any:
    across, down = tf.unstack(tf.reshape(tf.convert_to_tensor(translations, tf.float32), [-1, 2]), axis=1)
    one, zero = tf.ones_like(down), tf.zeros_like(down)
    return tf.stack([one, zero, -across, zero, one, -down, zero, zero], 1)


def rotate(images: Any, angles: Any, interpolation: str = "NEAREST", name: Any = None) -> Any:
    size = tf.cast(tf.shape(_as_batch(tf.convert_to_tensor(images))), tf.float32)
    return transform(images, angles_to_projective_transforms(angles, size[1], size[2]), interpolation)


def translate(images: Any, translations: Any, interpolation: str = "NEAREST", name: Any = None) -> Any:
    return transform(images, translations_to_projective_transforms(translations), interpolation)


def flat_transforms_to_matrices(transforms: Any) -> Any:
    return tf.reshape(tf.pad(tf.reshape(transforms, [-1, 8]), [[0, 0], [0, 1]], constant_values=1), [-1, 3, 3])


def matrices_to_flat_transforms(transform_matrices: Any) -> Any:
    entries = tf.reshape(transform_matrices, [-1, 9])
    return entries[:, :8] / entries[:, 8:]


def compose_transforms(*transforms: Any) -> Any:
    product, *others = map(flat_transforms_to_matrices, transforms)
    for matrix in others:
        product @= matrix
    return matrices_to_flat_transforms(product)
