"""The ready-made Estimators over any feature columns, with the variables of their TensorFlow 1 checkpoints."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..estimators.estimator_specs import ModeKeys
from ..networks import layers
from ..state import graph_store
from .graph_estimator import Estimator
from .graph_heads import Head, classification_head, regression_head

_SUM = v1.losses.Reduction.SUM
_OPTIMIZERS = {
    "Adagrad": v1.train.AdagradOptimizer,
    "Adam": v1.train.AdamOptimizer,
    "Ftrl": v1.train.FtrlOptimizer,
    "RMSProp": v1.train.RMSPropOptimizer,
    "SGD": v1.train.GradientDescentOptimizer,
}


class _Part(NamedTuple):
    """A summand of the logits, in a scope and with an optimizer of its own. `rate` is for one that is given by name."""

    scope: str
    logits: Callable[[Any, int, bool], Any]
    optimizer: Any
    rate: float
    partitioner: Any = None

    def minimize(self, loss: Any, global_step: Any) -> Any:
        choice = self.optimizer
        made = _OPTIMIZERS[choice](self.rate) if isinstance(choice, str) else choice() if callable(choice) else choice
        return made.minimize(loss, global_step, v1.trainable_variables(self.scope))


def _summarize(tag: str, values: Any) -> None:
    v1.summary.scalar(f"{tag}/fraction_of_zero_values", tf.math.zero_fraction(values))
    v1.summary.histogram(f"{tag}/activation", values)


def _deep(columns: Any, widths: Any, activation: Any, dropout: Any, batch_norm: bool, partitioner: Any) -> Any:
    def logits(features: Any, units: int, training: bool) -> Any:
        with v1.variable_scope("input_from_feature_columns", partitioner=partitioner):
            values = v1.feature_column.input_layer(features, columns)
        for index, width in enumerate(widths):
            name = f"hiddenlayer_{index}"
            values = layers.dense(values, width, activation, name=name)
            if dropout is not None and training:
                values = layers.dropout(values, dropout, training=True)
            if batch_norm:
                inner = f"{name}/batchnorm_{index}"
                values = layers.batch_normalization(values, momentum=0.999, training=training, name=inner)
            _summarize(f"dnn/{name}", values)
        values = layers.dense(values, units, name="logits")
        _summarize("dnn/logits", values)
        return values

    return logits


def _linear(columns: Any, combiner: str) -> Any:
    return lambda features, units, _: v1.feature_column.linear_model(features, columns, units, combiner)


def _linear_part(columns: Any, optimizer: Any, partitioner: Any, combiner: str) -> _Part:
    rate = 0.2 if optimizer else min(0.2, len(columns) ** -0.5)
    return _Part("linear", _linear(columns, combiner), optimizer or "Ftrl", rate, partitioner)


def _both_parts(columns: Any, optimizers: Any, combiner: str, *settings: Any) -> list[_Part]:
    """`columns` and `optimizers` are each (linear, deep)."""
    parts = [_Part("dnn", _deep(columns[1], *settings), optimizers[1], 0.001)] if columns[1] else []
    if columns[0]:
        rate = min(0.005, len(columns[0]) ** -0.5)
        parts.append(_Part("linear", _linear(columns[0], combiner), optimizers[0], rate, settings[-1]))
    return parts


def _baseline(features: Any, units: int, training: bool) -> Any:
    bias = v1.get_variable("bias", [units], initializer=v1.zeros_initializer())
    return bias * tf.ones([tf.shape(tf.nest.flatten(features)[0])[0], units])


@contextlib.contextmanager
def _inside(scope: Any) -> Iterator[None]:
    with v1.variable_scope(scope, auxiliary_name_scope=False), v1.name_scope(scope.original_name_scope):
        yield


class _Canned(Estimator):
    def __init__(self, head: Head, parts: list[_Part], model_dir: Any, config: Any, warm_start: Any = None) -> None:
        def minimize(loss: Any) -> Any:
            step = v1.train.get_global_step()
            if len(parts) == 1:
                return parts[0].minimize(loss, step)
            with tf.control_dependencies([part.minimize(loss, None) for part in parts]):
                return v1.assign_add(step, 1)

        def model_fn(features: Any, labels: Any, mode: str) -> Any:
            summands = []
            for part in parts:
                # TF1 kept each variable as the one part of a partitioned one, which shows in the names of its slots.
                whole = None if part.logits is _baseline else v1.fixed_size_partitioner(1)
                with v1.variable_scope(part.scope, partitioner=part.partitioner or whole) as scope:
                    summands.append(part.logits(features, head.logits_dimension, mode == ModeKeys.TRAIN))
            alone = len(parts) == 1 and part.logits is not _baseline
            with _inside(scope) if alone else contextlib.nullcontext():
                return head.create_estimator_spec(features, mode, tf.add_n(summands), labels, train_op_fn=minimize)

        super().__init__(model_fn, model_dir, config, warm_start_from=warm_start)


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
        loss_reduction: str = _SUM,
        batch_norm: bool = False,
    ) -> None:
        logits = _deep(feature_columns, hidden_units, activation_fn, dropout, batch_norm, input_layer_partitioner)
        head = classification_head(n_classes, weight_column, label_vocabulary, loss_reduction)
        super().__init__(head, [_Part("dnn", logits, optimizer, 0.05)], model_dir, config, warm_start_from)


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
        loss_reduction: str = _SUM,
        batch_norm: bool = False,
    ) -> None:
        logits = _deep(feature_columns, hidden_units, activation_fn, dropout, batch_norm, input_layer_partitioner)
        head = regression_head(weight_column, label_dimension, loss_reduction)
        super().__init__(head, [_Part("dnn", logits, optimizer, 0.05)], model_dir, config, warm_start_from)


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
        loss_reduction: str = _SUM,
        sparse_combiner: str = "sum",
    ) -> None:
        part = _linear_part(feature_columns, optimizer, partitioner, sparse_combiner)
        head = classification_head(n_classes, weight_column, label_vocabulary, loss_reduction)
        super().__init__(head, [part], model_dir, config, warm_start_from)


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
        loss_reduction: str = _SUM,
        sparse_combiner: str = "sum",
    ) -> None:
        part = _linear_part(feature_columns, optimizer, partitioner, sparse_combiner)
        head = regression_head(weight_column, label_dimension, loss_reduction)
        super().__init__(head, [part], model_dir, config, warm_start_from)


class DNNLinearCombinedClassifier(_Canned):
    def __init__(
        self,
        model_dir: Any = None,
        linear_feature_columns: Any = None,
        linear_optimizer: Any = "Ftrl",
        dnn_feature_columns: Any = None,
        dnn_optimizer: Any = "Adagrad",
        dnn_hidden_units: Any = None,
        dnn_activation_fn: Any = tf.nn.relu,
        dnn_dropout: Any = None,
        n_classes: int = 2,
        weight_column: Any = None,
        label_vocabulary: Any = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = _SUM,
        batch_norm: bool = False,
        linear_sparse_combiner: str = "sum",
    ) -> None:
        pairs = (linear_feature_columns, dnn_feature_columns), (linear_optimizer, dnn_optimizer)
        deep = (dnn_hidden_units, dnn_activation_fn, dnn_dropout, batch_norm, input_layer_partitioner)
        head = classification_head(n_classes, weight_column, label_vocabulary, loss_reduction)
        super().__init__(head, _both_parts(*pairs, linear_sparse_combiner, *deep), model_dir, config, warm_start_from)


class DNNLinearCombinedRegressor(_Canned):
    def __init__(
        self,
        model_dir: Any = None,
        linear_feature_columns: Any = None,
        linear_optimizer: Any = "Ftrl",
        dnn_feature_columns: Any = None,
        dnn_optimizer: Any = "Adagrad",
        dnn_hidden_units: Any = None,
        dnn_activation_fn: Any = tf.nn.relu,
        dnn_dropout: Any = None,
        label_dimension: int = 1,
        weight_column: Any = None,
        input_layer_partitioner: Any = None,
        config: Any = None,
        warm_start_from: Any = None,
        loss_reduction: str = _SUM,
        batch_norm: bool = False,
        linear_sparse_combiner: str = "sum",
    ) -> None:
        pairs = (linear_feature_columns, dnn_feature_columns), (linear_optimizer, dnn_optimizer)
        deep = (dnn_hidden_units, dnn_activation_fn, dnn_dropout, batch_norm, input_layer_partitioner)
        head = regression_head(weight_column, label_dimension, loss_reduction)
        super().__init__(head, _both_parts(*pairs, linear_sparse_combiner, *deep), model_dir, config, warm_start_from)


class BaselineClassifier(_Canned):
    def __init__(
        self,
        model_dir: Any = None,
        n_classes: int = 2,
        weight_column: Any = None,
        label_vocabulary: Any = None,
        optimizer: Any = "Ftrl",
        config: Any = None,
        loss_reduction: str = _SUM,
    ) -> None:
        head = classification_head(n_classes, weight_column, label_vocabulary, loss_reduction)
        super().__init__(head, [_Part("baseline", _baseline, optimizer, 0.3)], model_dir, config)


class BaselineRegressor(_Canned):
    def __init__(
        self,
        model_dir: Any = None,
        label_dimension: int = 1,
        weight_column: Any = None,
        optimizer: Any = "Ftrl",
        config: Any = None,
        loss_reduction: str = _SUM,
    ) -> None:
        head = regression_head(weight_column, label_dimension, loss_reduction)
        super().__init__(head, [_Part("baseline", _baseline, optimizer, 0.3)], model_dir, config)
