"""The ready-made deep and linear Estimators, with the variable names of their TensorFlow 1 checkpoints."""

from typing import Any, NamedTuple

import tensorflow as tf

from ..files import summaries
from ..networks import layers
from ..scores import losses, metrics
from ..state.variables import name_of, reject
from ..state.weight_store import store
from ..training import optimizers
from . import columns, exports, heads
from .estimator import Estimator, EstimatorSpec, ModeKeys

_KIT = heads.Kit(
    *(metrics.mean, metrics.accuracy, metrics.precision, metrics.recall, metrics.auc),
    *(exports.RegressionOutput, exports.ClassificationOutput),
)
_OPTIMIZERS: dict[str, Any] = {
    "Adagrad": optimizers.Adagrad,
    "Adam": optimizers.Adam,
    "Ftrl": optimizers.Ftrl,
    "RMSProp": optimizers.RMSProp,
    "SGD": optimizers.GradientDescent,
}


class _Deep(NamedTuple):
    columns: Any
    widths: Any
    activation: Any
    dropout: Any
    batch_norm: bool
    scope: str = "dnn"
    rate: float = 0.05
    # TF1 kept each variable as the one part of a partitioned one, which shows in the names of an optimizer's state.
    part: str = "t_0"

    def logits(self, features: Any, units: int, training: bool) -> Any:
        with store.scope("input_from_feature_columns"):
            values = columns.input_layer(features, self.columns)
        for index, width in enumerate(self.widths):
            name = f"hiddenlayer_{index}"
            values = layers.dense(values, width, self.activation, name=name)
            if self.dropout is not None and training:
                values = layers.dropout(values, self.dropout, training=True)
            if self.batch_norm:
                inner = f"{name}/batchnorm_{index}"
                values = layers.batch_normalization(values, momentum=0.999, training=training, name=inner)
            _summarize(name, values)
        logits = layers.dense(values, units, name="logits")
        _summarize("logits", logits)
        return logits


def _summarize(layer: str, values: Any) -> None:
    summaries.scalar(f"dnn/{layer}/fraction_of_zero_values", tf.math.zero_fraction(values))
    summaries.histogram(f"dnn/{layer}/activation", values)


class _Linear(NamedTuple):
    columns: Any
    combiner: str
    scope: str = "linear"
    rate: float = 0.2
    part: str = "part_0"

    def logits(self, features: Any, units: int, training: bool) -> Any:
        logits = columns.linear_model(features, self.columns, units, self.combiner)
        *weights, bias = store.trainable()
        summaries.histogram("bias", bias) if units > 1 else summaries.scalar("bias", bias[0])
        flat = tf.concat([tf.reshape(weight, [-1]) for weight in weights], 0)
        summaries.scalar("fraction_of_zero_weights", tf.math.zero_fraction(flat))
        return logits


class _Canned(Estimator):
    def __init__(self, body: Any, head: Any, weights: Any, optimizer: Any, reduction: str, *settings: Any) -> None:
        model_dir, config, warm_start_from = settings
        super().__init__(self._model, model_dir, config, warm_start_from=warm_start_from)
        self._body, self._head, self._weight_column = body, head, weights
        self._optimizer, self._reduction = optimizer, reduction

    def _model(self, features: Any, labels: Any, mode: str) -> EstimatorSpec:
        head = self._head
        with store.scope(self._body.scope):
            logits = self._body.logits(features, head.units, mode == ModeKeys.TRAIN)
        predictions = head.predictions(logits)
        if mode == ModeKeys.PREDICT:
            served = {**head.served(predictions), "predict": exports.PredictOutput(predictions)}
            return EstimatorSpec(mode, predictions, export_outputs=served)
        targets = head.targets(labels)
        each = head.losses(targets, logits)
        weights = tf.broadcast_to(self._weights(features), tf.shape(each))
        loss = losses.compute_weighted_loss(each, weights, reduction=self._reduction)
        if mode == ModeKeys.EVAL:
            measures = {"average_loss": metrics.mean(each, weights), **head.measures(targets, predictions, weights)}
            return EstimatorSpec(mode, predictions, loss, eval_metric_ops=measures)
        if self._reduction == losses.Reduction.SUM:
            summaries.scalar("average_loss", loss / tf.reduce_sum(weights))
        return EstimatorSpec(mode, predictions, loss, [self._minimize(loss), *store.collection("update_ops")])

    def _weights(self, features: Any) -> Any:
        column = self._weight_column
        if column is None:
            return 1.0
        return columns.numbers(
            features, tf.feature_column.numeric_column(column) if isinstance(column, str) else column
        )

    def _minimize(self, loss: Any) -> Any:
        body, optimizer = self._body, self._optimizer
        if isinstance(optimizer, str):
            optimizer = _OPTIMIZERS[optimizer](body.rate)
        elif optimizer is None and isinstance(body, _Linear):
            optimizer = optimizers.Ftrl(min(body.rate, len(body.columns) ** -0.5))
        elif callable(optimizer):
            optimizer = optimizer()

        def create_slot(owner: Any, name: str, draw: Any) -> Any:
            prefix = f"{body.scope}/head" if owner is None else f"{name_of(owner)}/{body.part}"
            return store.create(store.unique_name(f"{prefix}/{name}"), draw, False, None)

        # An optimizer that the program made has the state of the last `train`, which is in the checkpoint now.
        optimizer.slots.clear()
        optimizer.create_slot = create_slot
        optimizer.build(store.trainable())
        return optimizer.deferred_minimize(loss, store.get_global_step())


class DNNClassifier(_Canned):
    def __init__(
        self,
        hidden_units: Any,
        feature_columns: Any,
        model_dir: Any = None,
        n_classes: int = 2,
        weight_column: Any = None,
        label_vocabulary: Any = None,
        optimizer: Any = "Adagrad",
        activation_fn: Any = tf.nn.relu,
        dropout: Any = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = losses.Reduction.SUM,
        batch_norm: bool = False,
    ) -> None:
        reject(input_layer_partitioner=input_layer_partitioner)
        body = _Deep(feature_columns, hidden_units, activation_fn, dropout, batch_norm)
        head = heads.classification(_KIT, n_classes, label_vocabulary)
        super().__init__(body, head, weight_column, optimizer, loss_reduction, model_dir, config, warm_start_from)


class DNNRegressor(_Canned):
    def __init__(
        self,
        hidden_units: Any,
        feature_columns: Any,
        model_dir: Any = None,
        label_dimension: int = 1,
        weight_column: Any = None,
        optimizer: Any = "Adagrad",
        activation_fn: Any = tf.nn.relu,
        dropout: Any = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = losses.Reduction.SUM,
        batch_norm: bool = False,
    ) -> None:
        reject(input_layer_partitioner=input_layer_partitioner)
        body = _Deep(feature_columns, hidden_units, activation_fn, dropout, batch_norm)
        head = heads.Regression(_KIT, label_dimension)
        super().__init__(body, head, weight_column, optimizer, loss_reduction, model_dir, config, warm_start_from)


class LinearClassifier(_Canned):
    def __init__(
        self,
        feature_columns: Any,
        model_dir: Any = None,
        n_classes: int = 2,
        weight_column: Any = None,
        label_vocabulary: Any = None,
        optimizer: Any = "Ftrl",
        config: Any = None,
        partitioner: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = losses.Reduction.SUM,
        sparse_combiner: str = "sum",
    ) -> None:
        reject(partitioner=partitioner)
        body = _Linear(feature_columns, sparse_combiner)
        head = heads.classification(_KIT, n_classes, label_vocabulary)
        super().__init__(body, head, weight_column, optimizer, loss_reduction, model_dir, config, warm_start_from)


class LinearRegressor(_Canned):
    def __init__(
        self,
        feature_columns: Any,
        model_dir: Any = None,
        label_dimension: int = 1,
        weight_column: Any = None,
        optimizer: Any = "Ftrl",
        config: Any = None,
        partitioner: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = losses.Reduction.SUM,
        sparse_combiner: str = "sum",
    ) -> None:
        reject(partitioner=partitioner)
        body = _Linear(feature_columns, sparse_combiner)
        head = heads.Regression(_KIT, label_dimension)
        super().__init__(body, head, weight_column, optimizer, loss_reduction, model_dir, config, warm_start_from)
