"""What an Estimator is told and what it keeps, whether it traces its steps or builds a graph."""

import contextlib
import copy
import dataclasses
import inspect
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import tensorflow as tf

from ..state.variables import reject
from ..training.training_loops import intervals


class ModeKeys:
    TRAIN = "train"
    EVAL = "eval"
    PREDICT = INFER = "infer"


class EstimatorSpec(NamedTuple):
    """Each metric is a pair of its value and its update. In a traced step, those and `train_op` are `Update`s."""

    mode: str
    predictions: Any = None
    loss: Any = None
    train_op: Any = None
    eval_metric_ops: Any = None
    export_outputs: Any = None
    training_chief_hooks: Any = None
    training_hooks: Any = None
    scaffold: Any = None
    evaluation_hooks: Any = None
    prediction_hooks: Any = None

    def checked(self) -> "EstimatorSpec":
        """With all that its mode needs, and a scalar for a loss."""
        needed = {ModeKeys.TRAIN: ["loss", "train_op"], ModeKeys.EVAL: ["loss"]}.get(self.mode, ["predictions"])
        if missing := [field for field in needed if getattr(self, field) is None]:
            raise ValueError(f"The EstimatorSpec for {self.mode} has no {missing[0]}.")
        is_scalar = self.loss is None or self.loss.shape.rank == 0
        return self if is_scalar else self._replace(loss=tf.reshape(self.loss, []))


class WarmStartSettings(NamedTuple):
    ckpt_to_initialize_from: Any
    vars_to_warm_start: Any = ".*"
    var_name_to_vocab_info: Any = None
    var_name_to_prev_var_name: Any = None


class TrainSpec(NamedTuple):
    input_fn: Callable[..., Any]
    max_steps: int | None = None
    hooks: Any = None


class EvalSpec(NamedTuple):
    input_fn: Callable[..., Any]
    steps: int | None = 100
    name: str | None = None
    hooks: Any = None
    exporters: Any = None
    start_delay_secs: float = 120
    throttle_secs: float = 600


def has_cluster() -> bool:
    return '"cluster"' in os.environ.get("TF_CONFIG", "")


@dataclasses.dataclass
class RunConfig:
    model_dir: Any = None
    tf_random_seed: int | None = None
    save_summary_steps: int | None = 100
    save_checkpoints_steps: Any = ...
    save_checkpoints_secs: Any = ...
    session_config: Any = None
    keep_checkpoint_max: int | None = 5
    keep_checkpoint_every_n_hours: float = 10000
    log_step_count_steps: int | None = 100
    train_distribute: Any = None
    device_fn: Any = None
    protocol: Any = None
    eval_distribute: Any = None
    experimental_distribute: Any = None
    experimental_max_worker_delay_secs: Any = None
    session_creation_timeout_secs: float = 7200

    is_chief, task_type, task_id, global_id_in_cluster, cluster_spec = True, "worker", 0, 0, None
    master, evaluation_master, num_worker_replicas, num_ps_replicas = "", "", 1, 0

    def __post_init__(self) -> None:
        self._refuse_clusters()
        seconds, steps = intervals(self.save_checkpoints_secs, self.save_checkpoints_steps, (600, None), unset=...)
        if seconds and steps:
            raise ValueError("Give either save_checkpoints_steps or save_checkpoints_secs.")
        self.save_checkpoints_secs, self.save_checkpoints_steps = seconds, steps

    def _refuse_clusters(self) -> None:
        reject(train_distribute=self.train_distribute, eval_distribute=self.eval_distribute, device_fn=self.device_fn)
        reject(experimental_distribute=self.experimental_distribute, cluster_in_TF_CONFIG=has_cluster())

    def replace(self, **changes: Any) -> Self:
        if unknown := changes.keys() - {field.name for field in dataclasses.fields(self)}:
            raise ValueError(f"A RunConfig has no setting {min(unknown)}.")
        if changes.get("save_checkpoints_steps") or changes.get("save_checkpoints_secs"):
            changes = {"save_checkpoints_steps": None, "save_checkpoints_secs": None, **changes}
        twin = copy.copy(self)  # a subclass may have a constructor of its own
        vars(twin).update(changes)
        twin.__post_init__()
        return twin


def _parameters(function: Callable[..., Any]) -> set[str]:
    """Without those that `functools.partial` has set."""
    return inspect.signature(function).parameters.keys() - getattr(function, "keywords", {}).keys()


def call_with(function: Callable[..., Any], **offered: Any) -> Any:
    """Passes a function those arguments that it names."""
    return function(**{key: offered[key] for key in _parameters(function) & offered.keys()})


def check_positive(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count <= 0:
            raise ValueError(f"{name} must be positive, and is {count}.")


class BaseEstimator:
    export_saved_model: Any

    def __init__(
        self, model_fn: Callable[..., Any], model_dir: Any, config: Any, params: Any, warm_start_from: Any
    ) -> None:
        if model_dir and config.model_dir and os.fspath(model_dir) != os.fspath(config.model_dir):
            raise ValueError(f"model_dir is {model_dir} here, but {config.model_dir} in the RunConfig.")
        self.model_dir = os.fspath(model_dir or config.model_dir or tempfile.mkdtemp())
        self.config = config.replace(model_dir=self.model_dir)
        self._model_fn, self._params = model_fn, copy.deepcopy(params or {})
        if isinstance(warm_start_from, str | bytes | os.PathLike):
            exported = os.path.join(path := os.fsdecode(warm_start_from), "variables", "variables")
            warm_start_from = WarmStartSettings(exported if tf.io.gfile.exists(f"{exported}.index") else path)
        self._warm_start = warm_start_from

    @property
    def params(self) -> Any:
        return copy.deepcopy(self._params)

    def latest_checkpoint(self) -> Any:
        return tf.train.latest_checkpoint(self.model_dir)

    def eval_dir(self, name: str | None = None) -> str:
        return os.path.join(self.model_dir, f"eval_{name}" if name else "eval")

    def get_variable_names(self) -> list[str]:
        return [name for name, _ in tf.train.list_variables(self.model_dir)]

    def get_variable_value(self, name: str) -> Any:
        return tf.train.load_variable(self.model_dir, name)

    def export_savedmodel(self, *args: Any, strip_default_attrs: bool = False, **options: Any) -> Any:
        """Attributes at their default are always left out, which older servers need and newer ones accept."""
        return self.export_saved_model(*args[:5], **options)

    def build_model(self, features: Any, labels: Any, mode: str, config: Any = None) -> EstimatorSpec:
        if labels is not None and "labels" not in _parameters(self._model_fn):
            raise ValueError("input_fn returns labels, but model_fn does not take them.")
        given = {"features": features, "labels": labels, "config": config or self.config}
        spec = self._as_spec(self._call(self._model_fn, mode, **given))
        if not isinstance(spec, EstimatorSpec):
            raise ValueError("model_fn must return an EstimatorSpec.")
        return spec.checked()

    def _as_spec(self, result: Any) -> Any:
        return result

    def _params_for(self, mode: str) -> Any:
        return self.params

    def _call(self, function: Callable[..., Any], mode: str, **given: Any) -> Any:
        return call_with(function, **{"mode": mode, "params": self._params_for(mode), "config": self.config, **given})

    def _has_trained(self, steps: int | None, max_steps: int | None) -> bool:
        check_positive(steps=steps, max_steps=max_steps)
        if steps and max_steps:
            raise ValueError("Give either steps or max_steps.")
        if max_steps and self.latest_checkpoint() and self.get_variable_value("global_step") >= max_steps:
            tf.get_logger().info("Not training: the last checkpoint has reached max_steps.")
            return True
        return False

    def _checkpoint_to_export(self, given: Any) -> Any:
        path = given or self.latest_checkpoint() or (self._warm_start and self._warm_start.ckpt_to_initialize_from)
        if not path:
            raise ValueError(f"There is no trained model in {self.model_dir}.")
        return tf.io.gfile.isdir(path) and tf.train.latest_checkpoint(path) or path


def chosen(predictions: Any, keys: Any) -> Any:
    if not keys:
        return predictions
    if not (found := {key: value for key, value in predictions.items() if key in keys}):
        raise ValueError(f"The model predicts {list(predictions)}, and none of {keys}.")
    return found


def examples_of(batch: Any) -> Iterator[Any]:
    if isinstance(batch, dict):
        return (dict(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True))
    return (row for row in batch)


def reported(summary_class: Any, results: dict[str, Any], checkpoint_path: Any) -> Any:
    """Logs the results of an evaluation, and returns them as a summary."""
    listed = (f"{key} = {value!s}" for key, value in sorted(results.items()) if not isinstance(value, bytes))
    tf.get_logger().info("Saving dict for global step %d: %s", results["global_step"], ", ".join(listed))
    summary = summary_class()
    for key, value in results.items():
        if isinstance(value, np.ndarray):
            summary.value.add(tag=key, node_name=key, tensor=tf.make_tensor_proto(value))
        elif isinstance(value, np.floating | np.integer) and key != "global_step":
            summary.value.add(tag=key, simple_value=float(value))
        elif isinstance(value, bytes):
            with contextlib.suppress(Exception):  # any text may be a metric, and only a summary is written
                for number, part in enumerate(summary_class.FromString(value).value):
                    part.tag = f"{key}/{number}"
                    summary.value.append(part)
    if checkpoint_path:
        summary.value.add(tag="checkpoint_path", tensor=tf.make_tensor_proto(os.fspath(checkpoint_path)))
    return summary


@contextlib.contextmanager
def export_folder(base: Any, assets: Mapping[str, str] | None) -> Iterator[tuple[str, str]]:
    """Where to write a model, and where it is afterwards. A server that watches `base` must not see half a model."""
    while tf.io.gfile.exists(final := os.path.join(os.fsdecode(base), str(time.time_ns() // 10**9))):
        time.sleep(0.2)
    unfinished = os.path.join(os.path.dirname(final), f"temp-{os.path.basename(final)}")
    yield unfinished, final
    for name, source in (assets or {}).items():
        tf.io.gfile.makedirs(os.path.dirname(target := os.path.join(unfinished, "assets.extra", name)))
        tf.io.gfile.copy(source, target)
    tf.io.gfile.rename(unfinished, final)


class Evaluator:
    """Evaluates the last checkpoint, and offers it to the exporters."""

    def __init__(self, estimator: Any, spec: EvalSpec, max_steps: int | None) -> None:
        self._estimator, self.spec, self._max_steps = estimator, spec, max_steps
        self.results: Any = None
        self.exported: Any = None

    def evaluate_and_export(self) -> None:
        estimator, spec, checkpoint = self._estimator, self.spec, self._estimator.latest_checkpoint()
        self.results = estimator.evaluate(spec.input_fn, spec.steps, spec.hooks, checkpoint, spec.name)
        is_final = bool(self._max_steps and self.results["global_step"] >= self._max_steps)
        self.exported = [
            exporter.export(
                estimator=estimator,
                export_path=os.path.join(estimator.model_dir, "export", exporter.name),
                checkpoint_path=checkpoint,
                eval_result=self.results,
                is_the_final_export=is_final,
            )
            for exporter in tf.nest.flatten(spec.exporters or [])
        ]
