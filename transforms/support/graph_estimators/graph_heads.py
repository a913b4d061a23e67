"""Heads that turn the logits of a graph into an `EstimatorSpec`."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..estimators import heads
from ..estimators.estimator_specs import ModeKeys
from ..state.variables import reject
from .graph_estimator import EstimatorSpec
from .graph_exports import ClassificationOutput, PredictOutput, RegressionOutput

_PER_EXAMPLE = v1.losses.Reduction.SUM_OVER_BATCH_SIZE
_KIT = heads.Kit(
    *(v1.metrics.mean, v1.metrics.accuracy, v1.metrics.precision, v1.metrics.recall, v1.metrics.auc),
    *(RegressionOutput, ClassificationOutput),
)


class Head:
    def __init__(self, task: Any, weight_column: Any, loss_reduction: str, loss_fn: Any, name: str | None) -> None:
        self._task, self._weight_column, self._reduction, self._loss_fn = task, weight_column, loss_reduction, loss_fn
        self.name, self.logits_dimension = name, task.units

    def create_estimator_spec(
        self,
        features: Any,
        mode: str,
        logits: Any,
        labels: Any = None,
        optimizer: Any = None,
        train_op_fn: Callable[[Any], Any] | None = None,
        regularization_losses: Any = None,
    ) -> Any:
        with tf.name_scope(self.name or "head"):
            task, predictions = self._task, self._task.predictions(logits)
            if mode == ModeKeys.PREDICT:
                served = {**task.served(predictions), "predict": PredictOutput(predictions)}
                return EstimatorSpec(mode, predictions, export_outputs=served)
            targets = task.targets(labels)
            each = self._loss_fn(labels=targets, logits=logits) if self._loss_fn else task.losses(targets, logits)
            weights = tf.broadcast_to(self._weights(features), tf.shape(each))
            loss = v1.losses.compute_weighted_loss(each, weights, reduction=self._reduction)
            penalty = tf.add_n(regularization_losses) if regularization_losses else None
            total = loss if penalty is None else loss + penalty
            if mode == ModeKeys.EVAL:
                found = {"average_loss": _KIT.mean(each, weights), **task.measures(targets, predictions, weights)}
                found |= {} if penalty is None else {"regularization_loss": _KIT.mean(penalty)}
                named = {self._tag(key): pair for key, pair in found.items()}
                return EstimatorSpec(mode, predictions, total, eval_metric_ops=named)
            step = train_op_fn(total) if train_op_fn else optimizer.minimize(total, v1.train.get_global_step())
            step = tf.group(step, *v1.get_collection(v1.GraphKeys.UPDATE_OPS))
        with v1.name_scope(""):
            v1.summary.scalar(self._tag("loss"), total)
            if self._reduction == v1.losses.Reduction.SUM:
                v1.summary.scalar(self._tag("average_loss"), loss / tf.reduce_sum(weights))
        return EstimatorSpec(mode, predictions, total, step)

    def _tag(self, key: str) -> str:
        return f"{key}/{self.name}" if self.name else key

    def _weights(self, features: Any) -> Any:
        column = self._weight_column
        if column is None:
            return 1.0
        if not isinstance(column, str):
            return v1.feature_column.input_layer(features, [column])
        return tf.reshape(tf.cast(features[column], tf.float32), [tf.shape(features[column])[0], -1])


def multi_class_head(
    n_classes: int,
    weight_column: Any = None,
    label_vocabulary: Any = None,
    loss_reduction: str = _PER_EXAMPLE,
    loss_fn: Any = None,
    name: str | None = None,
) -> Head:
    return Head(heads.Classes(_KIT, n_classes, label_vocabulary), weight_column, loss_reduction, loss_fn, name)


def binary_classification_head(
    weight_column: Any = None,
    thresholds: Any = None,
    label_vocabulary: Any = None,
    loss_reduction: str = _PER_EXAMPLE,
    loss_fn: Any = None,
    name: str | None = None,
) -> Head:
    reject(thresholds=thresholds)
    return Head(heads.TwoClasses(_KIT, label_vocabulary), weight_column, loss_reduction, loss_fn, name)


def regression_head(
    weight_column: Any = None,
    label_dimension: int = 1,
    loss_reduction: str = _PER_EXAMPLE,
    loss_fn: Any = None,
    inverse_link_fn: Any = None,
    name: str | None = None,
) -> Head:
    reject(inverse_link_fn=inverse_link_fn)
    return Head(heads.Regression(_KIT, label_dimension), weight_column, loss_reduction, loss_fn, name)


def classification_head(n_classes: int, weight_column: Any, label_vocabulary: Any, loss_reduction: str) -> Head:
    task = heads.classification(_KIT, n_classes, label_vocabulary)
    return Head(task, weight_column, loss_reduction, None, None)
