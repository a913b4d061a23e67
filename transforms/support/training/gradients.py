"""Changes to (gradient, variable) pairs, before an optimizer applies them."""

from collections.abc import Callable, Iterable
from typing import Any

import tensorflow as tf

from ..state.variables import name_of


def _changed(gradient: Any, change: Any) -> Any:
    if isinstance(gradient, tf.IndexedSlices):
        return tf.IndexedSlices(change(gradient.values), gradient.indices, gradient.dense_shape)
    return None if gradient is None else change(gradient)


def clip_gradient_norms(gradients_to_variables: Iterable[Any], max_norm: Any) -> list[Any]:
    """Clips each gradient by its own norm."""
    return [
        (_changed(gradient, lambda values: tf.clip_by_norm(values, max_norm)), variable)
        for gradient, variable in gradients_to_variables
    ]


def multiply_gradients(grads_and_vars: Iterable[Any], gradient_multipliers: dict[Any, Any]) -> list[Any]:
    """The keys are variables, or their names."""
    by_name = {(key if isinstance(key, str) else name_of(key)): factor for key, factor in gradient_multipliers.items()}

    def multiplied(gradient: Any, variable: Any) -> Any:
        factor = by_name.get(name_of(variable), by_name.get(variable.name))
        if factor is None:
            return gradient, variable
        return _changed(gradient, lambda values: values * tf.cast(factor, values.dtype)), variable

    return [multiplied(*pair) for pair in grads_and_vars]


def scale_and_clip(multipliers: Any, max_norm: float) -> Callable[[Any], Any]:
    def transform(pairs: Any) -> Any:
        pairs = multiply_gradients(pairs, multipliers) if multipliers else pairs
        return clip_gradient_norms(pairs, max_norm) if max_norm > 0 else pairs

    return transform


def prepared_gradients(pairs: Any, loss: Any, rate: Any, changes: Any, summaries: Any, writers: Any) -> list[Any]:
    """The middle of `optimize_loss`. `changes` is (noise, multipliers, clipping), `writers` (scalar, histogram)."""
    (noise, multipliers, clipping), (scalar, histogram) = changes, writers
    wanted = {"loss", "learning_rate", "global_gradient_norm"} if summaries is None else set(summaries)

    def report_norm(tag: str) -> None:
        if wanted & {"global_gradient_norm", "gradient_norm"}:
            scalar(f"global_norm/{tag}", tf.linalg.global_norm([gradient for gradient, _ in pairs]))

    if rate is not None and "learning_rate" in wanted:
        scalar("learning_rate", rate)
    pairs = [pair for pair in pairs if pair[0] is not None]
    if noise is not None:
        pairs = [(tf.random.truncated_normal(owner.shape) * noise + gradient, owner) for gradient, owner in pairs]
    if multipliers:
        pairs = multiply_gradients(pairs, multipliers)
    report_norm("gradient_norm")
    if callable(clipping):
        pairs = list(clipping(pairs))
    elif clipping is not None:
        gradients, owners = zip(*pairs, strict=True)
        pairs = list(zip(tf.clip_by_global_norm(gradients, clipping)[0], owners, strict=True))
    if "loss" in wanted:
        scalar("loss", loss)
    for gradient, variable in pairs:
        values, label = getattr(gradient, "values", gradient), variable.name.replace(":", "_")
        if "gradients" in wanted:
            histogram(f"gradients/{label}", values)
        if "gradient_norm" in wanted:
            scalar(f"gradient_norm/{label}", tf.linalg.global_norm([values]))
    if clipping is not None:
        report_norm("clipped_gradient_norm")
    return list(pairs)
