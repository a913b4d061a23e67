"""The spellings of a graph's Estimator that was written for TPUs too, for running it without one."""

import collections
import dataclasses
from collections.abc import Mapping
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..estimators import tpu_estimator
from ..estimators.tpu_estimator import InputPipelineConfig, TPUConfig, WithBatchSizes
from . import graph_estimator

CrossShardOptimizer = v1.tpu.CrossShardOptimizer
_FIELDS = """
    mode predictions loss train_op eval_metrics export_outputs scaffold_fn host_call training_hooks evaluation_hooks
    prediction_hooks
"""


@dataclasses.dataclass(init=False)
class RunConfig(tpu_estimator.RunConfig, graph_estimator.RunConfig):
    pass


def _apply(function: Any, arguments: Any) -> Any:
    return function(**arguments) if isinstance(arguments, Mapping) else function(*arguments)


class _HostCall(v1.train.SessionRunHook):
    def __init__(self, fetches: Any) -> None:
        self._fetches = fetches

    def begin(self) -> None:
        self._writers = v1.get_collection("_SUMMARY_WRITER_V2")

    def after_create_session(self, session: Any, coord: Any) -> None:
        session.run(self._writers)

    def before_run(self, run_context: Any) -> Any:
        return v1.train.SessionRunArgs(self._fetches)


class TPUEstimatorSpec(collections.namedtuple("TPUEstimatorSpec", _FIELDS, defaults=[None] * 10)):  # type: ignore[misc]
    """`eval_metrics` and `host_call` are each a function and its arguments."""

    def as_estimator_spec(self) -> Any:
        fields = self._asdict()
        metrics, scaffold, host_call = map(fields.pop, ("eval_metrics", "scaffold_fn", "host_call"))
        added = [_HostCall(_apply(*host_call))] if host_call else []
        fields |= {key: [*added, *(hooks or ())] for key, hooks in fields.items() if key.endswith("hooks")}
        return graph_estimator.EstimatorSpec(
            **fields, eval_metric_ops=metrics and _apply(*metrics), scaffold=scaffold and scaffold()
        )


class TPUEstimator(WithBatchSizes, graph_estimator.Estimator):
    def _create_global_step(self) -> None:
        keys, zero = [v1.GraphKeys.GLOBAL_VARIABLES, v1.GraphKeys.GLOBAL_STEP], v1.zeros_initializer()
        v1.get_variable("global_step", [], tf.int64, zero, trainable=False, collections=keys, use_resource=True)

    def _as_spec(self, result: Any) -> Any:
        return result.as_estimator_spec() if isinstance(result, TPUEstimatorSpec) else result
