"""Whole training steps. Each is one `Update` that applies "update_ops" and the gradients, and results in the loss."""

from collections.abc import Iterable
from typing import Any

import tensorflow as tf

from ..files import summaries
from ..state.initializers import Constant
from ..state.updates import Update
from ..state.variables import reject
from ..state.weight_store import store
from . import optimizers
from .gradients import clip_gradient_norms as clip_gradient_norms
from .gradients import multiply_gradients as multiply_gradients
from .gradients import prepared_gradients, scale_and_clip

_GLOBAL_STEP = "the global step of the store"


def _training_step(loss: Any, optimizer: Any, pairs: Any, global_step: Any, update_ops: Any) -> Update:
    first = store.collection("update_ops") if update_ops is None else list(update_ops)
    return Update(lambda _, __, loss: loss, first, optimizer.deferred_apply(pairs, global_step), loss)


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
    summarize_gradients: bool = False,
    gate_gradients: int = 1,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    gradient_multipliers: Any = None,
    check_numerics: bool = True,
) -> Update:
    """Slim's `create_train_op`, which can scale and clip the gradients."""
    transform = scale_and_clip(gradient_multipliers, clip_gradient_norm)
    options = (summarize_gradients, gate_gradients, aggregation_method, colocate_gradients_with_ops, check_numerics)
    return create_train_op(total_loss, optimizer, global_step, update_ops, variables_to_train, transform, *options)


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


_WRITERS = (summaries.scalar, summaries.histogram)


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
    global_step = store.get_global_step() if global_step is None else global_step

    with store.scope(name, "OptimizeLoss"):
        if isinstance(learning_rate, float):
            learning_rate = store.get("learning_rate", [], initializer=Constant(learning_rate), trainable=False)
        if decays := learning_rate is not None and learning_rate_decay_fn:
            learning_rate = learning_rate_decay_fn(learning_rate, global_step)
        optimizer = _optimizer_for(optimizer, learning_rate)
        pairs = optimizer.compute_gradients(loss, variables)
        changes = (gradient_noise_scale, gradient_multipliers, clip_gradients)
        pairs = prepared_gradients(pairs, loss, learning_rate if decays else None, changes, summaries, _WRITERS)
        return _training_step(loss, optimizer, pairs, global_step if increment_global_step else None, update_ops)
