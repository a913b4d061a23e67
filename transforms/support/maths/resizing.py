"""Image resizing on TensorFlow 1's pixel grid, which `tf.image.resize` shifts by half a pixel."""

from typing import Any

import tensorflow as tf


def resize_bilinear(
    images: Any, size: Any, align_corners: bool = False, name: str | None = None, half_pixel_centers: bool = False
) -> Any:
    return tf.raw_ops.ResizeBilinear(
        images=images, size=size, align_corners=align_corners, half_pixel_centers=half_pixel_centers, name=name
    )


def resize_nearest_neighbor(
    images: Any, size: Any, align_corners: bool = False, name: str | None = None, half_pixel_centers: bool = False
) -> Any:
    return tf.raw_ops.ResizeNearestNeighbor(
        images=images, size=size, align_corners=align_corners, half_pixel_centers=half_pixel_centers, name=name
    )


def resize_bicubic(
    images: Any, size: Any, align_corners: bool = False, name: str | None = None, half_pixel_centers: bool = False
) -> Any:
    return tf.raw_ops.ResizeBicubic(
        images=images, size=size, align_corners=align_corners, half_pixel_centers=half_pixel_centers, name=name
    )


def resize_area(images: Any, size: Any, align_corners: bool = False, name: str | None = None) -> Any:
    return tf.raw_ops.ResizeArea(images=images, size=size, align_corners=align_corners, name=name)


# TensorFlow 1 numbered the methods in this order.
_METHODS = {
    "bilinear": resize_bilinear,
    "nearest": resize_nearest_neighbor,
    "bicubic": resize_bicubic,
    "area": resize_area,
}


def resize_images(
    images: Any,
    size: Any,
    method: int | str = "bilinear",
    align_corners: bool = False,
    preserve_aspect_ratio: bool = False,
    name: str | None = None,
) -> Any:
    """Takes one image or a batch. Images that are known to have the size already keep their dtype."""
    images, size = tf.convert_to_tensor(images), tf.convert_to_tensor(size, tf.int32)
    if preserve_aspect_ratio:
        current = tf.cast(tf.shape(images)[-3:-1], tf.float32)
        size = tf.cast(tf.round(current * tf.reduce_min(tf.cast(size, tf.float32) / current)), tf.int32)
    known_size = tf.get_static_value(size)
    if known_size is not None and list(known_size) == images.shape[-3:-1].as_list():
        return images
    resize = _METHODS[method if isinstance(method, str) else list(_METHODS)[method]]
    if images.shape.rank == 3:
        return resize(images[None], size, align_corners, name)[0]
    return resize(images, size, align_corners, name)


def resize_image_with_pad(
    image: Any, target_height: Any, target_width: Any, method: int | str = "bilinear", align_corners: bool = False
) -> Any:
    """Keeps the aspect ratio, and centres the result on zeros."""
    current = tf.cast(tf.shape(image)[-3:-1], tf.float32)
    target = tf.cast([target_height, target_width], tf.float32)
    fitted = current / tf.reduce_max(current / target)
    top, left = tf.unstack(tf.maximum(tf.cast((target - fitted) / 2, tf.int32), 0))
    resized = resize_images(image, tf.cast(fitted, tf.int32), method, align_corners)
    return tf.image.pad_to_bounding_box(resized, top, left, target_height, target_width)


def extract_glimpse(
    input: Any,
    size: Any,
    offsets: Any,
    centered: bool = True,
    normalized: bool = True,
    uniform_noise: bool = True,
    name: str | None = None,
) -> Any:
    return tf.raw_ops.ExtractGlimpse(
        input=input,
        size=size,
        offsets=offsets,
        centered=centered,
        normalized=normalized,
        uniform_noise=uniform_noise,
        name=name,
    )
