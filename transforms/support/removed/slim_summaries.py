"""`slim.summaries`."""

from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1


def _tag(tensor: Any, name: str | None, prefix: str | None) -> str:
    return "/".join(filter(None, (prefix, name or tensor.op.name)))


def add_histogram_summary(tensor: Any, name: str | None = None, prefix: str | None = None) -> Any:
    return v1.summary.histogram(_tag(tensor, name, prefix), tensor)


def add_scalar_summary(tensor: Any, name: Any = None, prefix: str | None = None, print_summary: bool = False) -> Any:
    tag = _tag(tensor, name, prefix)
    return v1.summary.scalar(tag, v1.Print(tensor, [tensor], tag) if print_summary else tensor)


def add_image_summary(tensor: Any, name: Any = None, prefix: str | None = None, print_summary: bool = False) -> Any:
    tag = _tag(tensor, name, prefix)
    return v1.summary.image(tag, v1.Print(tensor, [tensor], tag) if print_summary else tensor)


def add_zero_fraction_summary(tensor: Any, name: Any = None, prefix: Any = None, print_summary: bool = False) -> Any:
    tag = f"{_tag(tensor, name, prefix)}/Fraction_of_Zero_Values"
    return add_scalar_summary(tf.math.zero_fraction(tensor), tag, None, print_summary)


def add_histogram_summaries(tensors: Any, prefix: str | None = None) -> list[Any]:
    return [add_histogram_summary(tensor, None, prefix) for tensor in tensors]


def add_scalar_summaries(tensors: Any, prefix: str | None = None, print_summary: bool = False) -> list[Any]:
    return [add_scalar_summary(tensor, None, prefix, print_summary) for tensor in tensors]


def add_zero_fraction_summaries(tensors: Any, prefix: str | None = None) -> list[Any]:
    return [add_zero_fraction_summary(tensor, None, prefix) for tensor in tensors]
