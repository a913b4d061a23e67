"""`tf.contrib.estimator`."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..graph_estimators.graph_estimator import add_metrics, with_changed_spec
from ..graph_estimators.graph_exports import PredictOutput
from ..graph_estimators.graph_heads import binary_classification_head, multi_class_head, regression_head
from ..graph_estimators.graph_hooks import (
    InMemoryEvaluatorHook,
    make_early_stopping_hook,
    make_stop_at_checkpoint_step_hook,
    stop_if_higher_hook,
    stop_if_lower_hook,
    stop_if_no_decrease_hook,
    stop_if_no_increase_hook,
)
from ..state.variables import reject
from .contrib_opt import OptimizerWrapper


class _Clipping(OptimizerWrapper):
    def __init__(self, optimizer: Any, norm: Any) -> None:
        super().__init__(optimizer)
        self._norm = norm

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        gradients, variables = zip(*grads_and_vars, strict=True)
        clipped = zip(tf.clip_by_global_norm(gradients, self._norm)[0], variables, strict=True)
        return super().apply_gradients(list(clipped), global_step, name)


def clip_gradients_by_norm(optimizer: Any, clip_norm: Any) -> Any:
    return _Clipping(optimizer, clip_norm)


def TowerOptimizer(optimizer_or_optimizer_fn: Any) -> Any:
    """With one tower, there is nothing to gather."""
    return optimizer_or_optimizer_fn() if callable(optimizer_or_optimizer_fn) else optimizer_or_optimizer_fn


def replicate_model_fn(
    model_fn: Callable[..., Any], loss_reduction: str = v1.losses.Reduction.SUM_BY_NONZERO_WEIGHTS, devices: Any = None
) -> Callable[..., Any]:
    reject(several_devices=len(devices or tf.config.list_physical_devices("GPU")) > 1)
    return model_fn


def forward_features(estimator: Any, keys: Any = None, sparse_default_values: Any = None) -> Any:
    """An Estimator that also predicts these of its features."""

    def change(spec: Any, features: Any, labels: Any, config: Any) -> Any:
        added = {key: features[key] for key in (features if keys is None else tf.nest.flatten(keys))}
        added |= {key: tf.sparse.to_dense(added[key], value) for key, value in (sparse_default_values or {}).items()}
        outputs = dict(spec.export_outputs or {})
        for name in ("predict", "serving_default"):
            if isinstance(outputs.get(name), PredictOutput):
                outputs[name] = PredictOutput({**outputs[name].outputs, **added})
        return spec._replace(predictions={**spec.predictions, **added}, export_outputs=outputs or None)

    return with_changed_spec(estimator, change)
