"""The spellings of an Estimator that was written for TPUs too, for running it without one."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from ..state.variables import reject
from . import estimator, estimator_specs


class InputPipelineConfig:
    PER_SHARD_V1, PER_HOST_V1, PER_HOST_V2, BROADCAST, SLICED = range(1, 6)


@dataclasses.dataclass
class TPUConfig:
    """None of these has an effect without a TPU."""

    iterations_per_loop: Any = 2
    num_shards: int | None = None
    num_cores_per_replica: int | None = None
    per_host_input_for_training: Any = True
    tpu_job_name: str | None = None
    initial_infeed_sleep_secs: float | None = None
    input_partition_dims: Any = None
    eval_training_input_configuration: int = InputPipelineConfig.PER_HOST_V1
    experimental_host_call_every_n_steps: int = 1


@dataclasses.dataclass(init=False)
class RunConfig(estimator_specs.RunConfig):
    tpu_config: Any = None
    evaluation_master: Any = None
    master: Any = None
    cluster: Any = None

    def __init__(
        self,
        tpu_config: Any = None,
        evaluation_master: Any = None,
        master: Any = None,
        cluster: Any = None,
        **options: Any,
    ) -> None:
        self.tpu_config = tpu_config or TPUConfig()
        self.evaluation_master, self.master, self.cluster = evaluation_master, master, cluster
        super().__init__(**options)

    def __post_init__(self) -> None:
        reject(master=self.master, evaluation_master=self.evaluation_master, cluster=self.cluster)
        super().__post_init__()


def CrossShardOptimizer(opt: Any, *args: Any, **options: Any) -> Any:
    """Programs reach this only with `use_tpu`."""
    raise NotImplementedError("To train on TPUs, use tf.distribute.TPUStrategy.")


def TPUEstimatorSpec(
    mode: str,
    predictions: Any = None,
    loss: Any = None,
    train_op: Any = None,
    eval_metrics: Any = None,
    export_outputs: Any = None,
    scaffold_fn: Callable[[], Any] | None = None,
    host_call: Any = None,
    **hooks: Any,
) -> estimator_specs.EstimatorSpec:
    """`eval_metrics` is a function that returns the metrics, and its arguments."""
    reject(host_call=host_call)
    metrics = None
    if eval_metrics:
        function, arguments = eval_metrics
        metrics = function(**arguments) if isinstance(arguments, Mapping) else function(*arguments)
    scaffold = scaffold_fn() if scaffold_fn else None
    return estimator_specs.EstimatorSpec(
        mode, predictions, loss, train_op, metrics, export_outputs, scaffold=scaffold, **hooks
    )


class WithBatchSizes(estimator_specs.BaseEstimator):
    """Adds the mode's `batch_size`, and `use_tpu`, to the params."""

    def __init__(
        self,
        model_fn: Any = None,
        model_dir: Any = None,
        config: RunConfig | None = None,
        params: Any = None,
        use_tpu: bool = True,
        train_batch_size: int | None = None,
        eval_batch_size: int | None = None,
        predict_batch_size: int | None = None,
        batch_axis: Any = None,
        eval_on_tpu: bool = True,
        export_to_tpu: bool = True,
        export_to_cpu: bool = True,
        warm_start_from: Any = None,
        embedding_config_spec: Any = None,
        export_saved_model_api_version: Any = None,
    ) -> None:
        reject(use_tpu=use_tpu, embedding_config_spec=embedding_config_spec)
        super().__init__(model_fn, model_dir, config, params, warm_start_from)
        self._batch_sizes = {"train": train_batch_size, "eval": eval_batch_size, "infer": predict_batch_size}

    def _params_for(self, mode: str) -> Any:
        params, added = self.params, {"use_tpu": False, "batch_size": self._batch_sizes[mode]}
        for key, value in added.items():
            if value is not None and isinstance(params, Mapping):
                params = {**params, key: value}
            elif value is not None:
                (params.set_hparam if key in params else params.add_hparam)(key, value)
        return params


class TPUEstimator(WithBatchSizes, estimator.Estimator):
    pass
