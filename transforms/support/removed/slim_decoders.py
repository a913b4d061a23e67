"""`slim.tfexample_decoder`: makes named items from the features of an `Example`."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from .slim_data import DataDecoder


class ItemHandler:
    """Subclasses have `tensors_to_item(keys_to_tensors)`."""

    def __init__(self, keys: Any) -> None:
        self._keys = list(keys) if isinstance(keys, list | tuple) else [keys]

    @property
    def keys(self) -> list[str]:
        return self._keys


class ItemHandlerCallback(ItemHandler):
    def __init__(self, keys: Any, func: Callable[[Any], Any]) -> None:
        super().__init__(keys)
        self.tensors_to_item = func


def _dense(values: Any, default: Any = None) -> Any:
    return tf.sparse.to_dense(values, default) if isinstance(values, tf.SparseTensor) else values


class BoundingBox(ItemHandler):
    def __init__(self, keys: Any = None, prefix: str = "") -> None:
        super().__init__([prefix + key for key in keys or ("ymin", "xmin", "ymax", "xmax")])

    def tensors_to_item(self, keys_to_tensors: Any) -> Any:
        return tf.transpose(tf.stack([_dense(keys_to_tensors[key]) for key in self.keys]))


class Tensor(ItemHandler):
    def __init__(self, tensor_key: str, shape_keys: Any = None, shape: Any = None, default_value: Any = 0) -> None:
        super().__init__([tensor_key, *tf.nest.flatten(shape_keys or [])])
        self._shape, self._default_value = shape, default_value

    def tensors_to_item(self, keys_to_tensors: Any) -> Any:
        values, *sizes = (keys_to_tensors[key] for key in self.keys)
        values = _dense(values, self._default_value or None)
        shape = tf.reshape(list(map(_dense, sizes)), [-1]) if sizes else self._shape
        return values if shape is None else tf.reshape(values, shape)


class Image(ItemHandler):
    """A picture in any format that TensorFlow reads, or its raw bytes if the format says "raw"."""

    def __init__(
        self,
        image_key: str | None = None,
        format_key: str | None = None,
        shape: Any = None,
        channels: int = 3,
        dtype: Any = tf.uint8,
        repeated: bool = False,
        dct_method: str = "",
    ) -> None:
        super().__init__([image_key or "image/encoded", format_key or "image/format"])
        self._shape, self._channels, self._dtype = shape, channels, dtype
        self._repeated, self._dct_method = repeated, dct_method

    def tensors_to_item(self, keys_to_tensors: Any) -> Any:
        data, kind = (keys_to_tensors[key] for key in self.keys)
        if self._repeated:
            return tf.map_fn(lambda one: self._decode(one, kind), data, fn_output_signature=self._dtype)
        return self._decode(data, kind)

    def _decode(self, data: Any, kind: Any) -> Any:
        def picture() -> Any:
            pixels = tf.cond(
                tf.io.is_jpeg(data),
                lambda: tf.io.decode_jpeg(data, self._channels, dct_method=self._dct_method),
                lambda: tf.io.decode_image(data, self._channels),
            )
            return tf.cast(pixels, self._dtype)

        image = tf.cond(tf.equal(tf.strings.lower(kind), "raw"), lambda: tf.io.decode_raw(data, self._dtype), picture)
        if self._shape is not None:
            return tf.reshape(image, self._shape)
        image.set_shape([None, None, self._channels])
        return image


class TFExampleDecoder(DataDecoder):
    def __init__(self, keys_to_features: dict[str, Any], items_to_handlers: dict[str, Any]) -> None:
        self._keys_to_features, self._items_to_handlers = keys_to_features, items_to_handlers

    def list_items(self) -> list[str]:
        return list(self._items_to_handlers)

    def decode(self, serialized_example: Any, items: Any = None) -> list[Any]:
        example = tf.io.parse_single_example(serialized_example, self._keys_to_features)
        handlers = (self._items_to_handlers[item] for item in items or self._items_to_handlers)
        return [handler.tensors_to_item({key: example[key] for key in handler.keys}) for handler in handlers]
