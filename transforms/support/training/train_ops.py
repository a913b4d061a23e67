"""Whole training steps. Each is one `Update` that applies "update_ops" and the gradients, and results in the loss."""

from collections.abc import Iterable
from typing import Any

import tensorflow as tf

from ..files import summaries
from ..state.initializers import Constant
from ..state.updates import Update
from ..state.variables import name_of, reject
from ..state.weight_store import store
from . import optimizers

_GLOBAL_STEP = "the global step of the store"


def _training_step(loss: Any, optimizer: Any, pairs: Any, global_step: Any, update_ops: Any) -> Update:
    first = store.collection("update_ops") if update_ops is None else list(update_ops)
    return Update(lambda _, __, loss: loss, first, optimizer.deferred_apply(pairs, global_step), loss)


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
    """The multipliers go by the names of the variables."""

    def multiplied(gradient: Any, variable: Any) -> Any:
        keys = [key for key in (variable.ref(), variable.name, name_of(variable)) if key in gradient_multipliers]
        factor = gradient_multipliers[keys[0]] if keys else 1
        return _changed(gradient, lambda values: values * tf.cast(factor, values.dtype)), variable

    return [multiplied(*pair) for pair in grads_and_vars]


def create_train_op(
    total_loss: Any,
    optimizer: Any,
    global_step: Any = _GLOBAL_STEP,
    update_ops: Any = None,
    variables_to_train: Any = None,
    transform_grads_fn: Any = None,
    summarize_gradients: bool = False,
    gate_gradients: int = 1,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    check_numerics: bool = True,
) -> Update:
    reject(summarize_gradients=summarize_gradients)
    if global_step is _GLOBAL_STEP:
        global_step = store.get_or_create_global_step()
    pairs = optimizer.compute_gradients(total_loss, variables_to_train)
    if check_numerics:
        total_loss = tf.debugging.check_numerics(total_loss, "LossTensor is inf or nan")
    step = _training_step(total_loss, optimizer, (transform_grads_fn or list)(pairs), global_step, update_ops)
    store.collect(["train_op"], step)
    return step


def slim_train_op(
    total_loss: Any,
    optimizer: Any,
    global_step: Any = _GLOBAL_STEP,
    update_ops: Any = None,
    variables_to_train: Any = None,
    clip_gradient_norm: float = 0,
    *args: Any,
    gradient_multipliers: Any = None,
    **options: Any,
) -> Update:
    """Slim's `create_train_op`, which can scale and clip the gradients."""

    def transform(pairs: Any) -> Any:
        pairs = multiply_gradients(pairs, gradient_multipliers) if gradient_multipliers else pairs
        return clip_gradient_norms(pairs, clip_gradient_norm) if clip_gradient_norm > 0 else pairs

    reject(gradient_multipliers_by_position=len(args) > 4)
    return create_train_op(
        total_loss, optimizer, global_step, update_ops, variables_to_train, transform, *args, **options
    )


def _optimizer_for(choice: Any, rate: Any) -> Any:
    named = {
        "Adagrad": optimizers.Adagrad,
        "Adam": optimizers.Adam,
        "Ftrl": optimizers.Ftrl,
        "Momentum": lambda rate: optimizers.Momentum(rate, 0.9),
        "RMSProp": optimizers.RMSProp,
        "SGD": optimizers.GradientDescent,
    }
    choice = named[choice] if isinstance(choice, str) else choice
    return choice if isinstance(choice, optimizers.Optimizer) else choice() if rate is None else choice(rate)


def _report(wanted: Iterable[str], kind: str, tag: str, value: Any) -> None:
    if kind in wanted:
        (summaries.histogram if kind == "gradients" else summaries.scalar)(tag, value)


def optimize_loss(
    loss: Any,
    global_step: Any,
    learning_rate: Any,
    optimizer: Any,
    gradient_noise_scale: Any = None,
    gradient_multipliers: Any = None,
    clip_gradients: Any = None,
    learning_rate_decay_fn: Any = None,
    update_ops: Any = None,
    variables: Any = None,
    name: str | None = None,
    summaries: Iterable[str] | None = None,
    colocate_gradients_with_ops: bool = False,
    increment_global_step: bool = True,
) -> Update:
    """`optimizer` is a name, a class, an instance, or a function of the learning rate."""
    wanted = {"loss", "learning_rate", "global_gradient_norm"} if summaries is None else set(summaries)
    wanted |= {"global_gradient_norm"} if "gradient_norm" in wanted else set()
    global_step = store.get_global_step() if global_step is None else global_step

    def report_norm(tag: str) -> None:
        _report(wanted, "global_gradient_norm", tag, tf.linalg.global_norm([gradient for gradient, _ in pairs]))

    with store.scope(name, "OptimizeLoss"):
        if isinstance(learning_rate, float):
            learning_rate = store.get("learning_rate", [], initializer=Constant(learning_rate), trainable=False)
        if learning_rate is not None and learning_rate_decay_fn:
            learning_rate = learning_rate_decay_fn(learning_rate, global_step)
            _report(wanted, "learning_rate", "learning_rate", learning_rate)
        optimizer = _optimizer_for(optimizer, learning_rate)
        pairs = [pair for pair in optimizer.compute_gradients(loss, variables) if pair[0] is not None]
        if gradient_noise_scale is not None:
            pairs = [
                (tf.random.truncated_normal(variable.shape) * gradient_noise_scale + gradient, variable)
                for gradient, variable in pairs
            ]
        if gradient_multipliers:
            pairs = multiply_gradients(pairs, gradient_multipliers)
        report_norm("global_norm/gradient_norm")
        if callable(clip_gradients):
            pairs = clip_gradients(pairs)
        elif clip_gradients is not None:
            gradients, owners = zip(*pairs, strict=True)
            pairs = list(zip(tf.clip_by_global_norm(gradients, clip_gradients)[0], owners, strict=True))
        _report(wanted, "loss", "loss", loss)
        for gradient, variable in pairs:
            values, label = getattr(gradient, "values", gradient), variable.name.replace(":", "_")
            _report(wanted, "gradients", f"gradients/{label}", values)
            _report(wanted, "gradient_norm", f"gradient_norm/{label}", tf.linalg.global_norm([values]))
        if clip_gradients is not None:
            report_norm("global_norm/clipped_gradient_norm")
        return _training_step(loss, optimizer, pairs, global_step if increment_global_step else None, update_ops)
