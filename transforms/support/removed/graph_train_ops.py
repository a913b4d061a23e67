"""Whole training steps of a graph. Each is a tensor that runs "update_ops" and the optimizer, and is the loss."""

from collections.abc import Callable, Iterable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..training.gradients import clip_gradient_norms, multiply_gradients, prepared_gradients, scale_and_clip

OPTIMIZER_CLS_NAMES = {
    "Adagrad": v1.train.AdagradOptimizer,
    "Adam": v1.train.AdamOptimizer,
    "Ftrl": v1.train.FtrlOptimizer,
    "Momentum": lambda learning_rate: v1.train.MomentumOptimizer(learning_rate, 0.9),
    "RMSProp": v1.train.RMSPropOptimizer,
    "SGD": v1.train.GradientDescentOptimizer,
}
OPTIMIZER_SUMMARIES = ["learning_rate", "loss", "gradients", "gradient_norm", "global_gradient_norm"]


def _after(first: Iterable[Any], value: Any, name: str | None = None) -> Any:
    with tf.control_dependencies(list(first)):
        return tf.identity(value, name)


def _after_updates(loss: Any, update_ops: Any) -> Any:
    first = v1.get_collection(v1.GraphKeys.UPDATE_OPS) if update_ops is None else update_ops
    return _after(first, loss) if first else loss


def clip_gradient_norms_fn(max_norm: Any) -> Callable[[Any], Any]:
    return lambda pairs: clip_gradient_norms(pairs, max_norm)


def add_gradients_summaries(grads_and_vars: Iterable[Any]) -> list[Any]:
    made = []
    for gradient, variable in (pair for pair in grads_and_vars if pair[0] is not None):
        values = getattr(gradient, "values", gradient)
        made.append(v1.summary.histogram(f"{variable.op.name}_gradient", values))
        made.append(v1.summary.scalar(f"{variable.op.name}_gradient_norm", tf.linalg.global_norm([values])))
    return made


def create_train_op(
    total_loss: Any,
    optimizer: Any,
    global_step: Any = ...,
    update_ops: Any = None,
    variables_to_train: Any = None,
    transform_grads_fn: Any = None,
    summarize_gradients: bool = False,
    gate_gradients: int = 1,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    check_numerics: bool = True,
) -> Any:
    global_step = v1.train.get_or_create_global_step() if global_step is ... else global_step
    loss = _after_updates(total_loss, update_ops)
    pairs = optimizer.compute_gradients(
        loss,
        v1.trainable_variables() if variables_to_train is None else variables_to_train,
        gate_gradients=gate_gradients,
        aggregation_method=aggregation_method,
        colocate_gradients_with_ops=colocate_gradients_with_ops,
    )
    pairs = transform_grads_fn(pairs) if transform_grads_fn else pairs
    if summarize_gradients:
        with tf.name_scope("summarize_grads"):
            add_gradients_summaries(pairs)
    update = optimizer.apply_gradients(pairs, global_step=global_step)
    with tf.name_scope("train_op"):
        loss = tf.debugging.check_numerics(loss, "LossTensor is inf or nan") if check_numerics else loss
        step = _after([update], loss, "control_dependency")
    v1.add_to_collection(v1.GraphKeys.TRAIN_OP, step)
    return step


def slim_train_op(
    total_loss: Any,
    optimizer: Any,
    global_step: Any = ...,
    update_ops: Any = None,
    variables_to_train: Any = None,
    clip_gradient_norm: float = 0,
    summarize_gradients: bool = False,
    gate_gradients: int = 1,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    gradient_multipliers: Any = None,
    check_numerics: bool = True,
) -> Any:
    """Slim's `create_train_op`, which can scale and clip the gradients."""
    transform = scale_and_clip(gradient_multipliers, clip_gradient_norm)
    options = (summarize_gradients, gate_gradients, aggregation_method, colocate_gradients_with_ops, check_numerics)
    return create_train_op(total_loss, optimizer, global_step, update_ops, variables_to_train, transform, *options)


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
) -> Any:
    """`optimizer` is a name, a class, an instance, or a function of the learning rate."""
    global_step, rate = v1.train.get_global_step() if global_step is None else global_step, learning_rate
    with v1.variable_scope(name, "OptimizeLoss"):
        loss = _after_updates(tf.convert_to_tensor(loss), update_ops)
        if isinstance(rate, float):
            rate = v1.get_variable("learning_rate", [], initializer=v1.constant_initializer(rate), trainable=False)
        if decays := rate is not None and learning_rate_decay_fn:
            rate = learning_rate_decay_fn(rate, global_step)
        optimizer = OPTIMIZER_CLS_NAMES[optimizer] if isinstance(optimizer, str) else optimizer
        if callable(optimizer):
            optimizer = optimizer() if rate is None else optimizer(rate)
        variables = v1.trainable_variables() if variables is None else variables
        pairs = optimizer.compute_gradients(loss, variables, colocate_gradients_with_ops=colocate_gradients_with_ops)
        changes = (gradient_noise_scale, gradient_multipliers, clip_gradients)
        writers = (v1.summary.scalar, v1.summary.histogram)
        pairs = prepared_gradients(pairs, loss, rate if decays else None, changes, summaries, writers)
        update = optimizer.apply_gradients(pairs, global_step if increment_global_step else None, name="train")
        return _after([update], loss, "control_dependency")
