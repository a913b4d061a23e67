"""`tf.estimator`, for a program that still builds graphs."""

from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..estimators.estimator_specs import EvalSpec, ModeKeys, TrainSpec, WarmStartSettings
from ..estimators.exporters import BestExporter, Exporter, FinalExporter, LatestExporter
from . import graph_exports as export
from . import graph_hooks as experimental
from . import graph_inputs as inputs
from . import graph_tpu as tpu
from .graph_canned import (
    BaselineClassifier,
    BaselineRegressor,
    DNNClassifier,
    DNNLinearCombinedClassifier,
    DNNLinearCombinedRegressor,
    DNNRegressor,
    LinearClassifier,
    LinearRegressor,
)
from .graph_estimator import Estimator, EstimatorSpec, RunConfig, add_metrics, train_and_evaluate


def _example_spec(columns: Any, label_key: str, label: Any, weight_column: Any) -> Any:
    weights = [tf.feature_column.numeric_column(weight_column) if isinstance(weight_column, str) else weight_column]
    return {**v1.feature_column.make_parse_example_spec([*columns, *filter(None, weights)]), label_key: label}


def classifier_parse_example_spec(
    feature_columns: Any,
    label_key: str,
    label_dtype: Any = tf.int64,
    label_default: Any = None,
    weight_column: Any = None,
) -> Any:
    label = tf.io.FixedLenFeature((1,), label_dtype, label_default)
    return _example_spec(feature_columns, label_key, label, weight_column)


def regressor_parse_example_spec(
    feature_columns: Any,
    label_key: str,
    label_dtype: Any = tf.float32,
    label_default: Any = None,
    label_dimension: int = 1,
    weight_column: Any = None,
) -> Any:
    label = tf.io.FixedLenFeature((label_dimension,), label_dtype, label_default)
    return _example_spec(feature_columns, label_key, label, weight_column)
