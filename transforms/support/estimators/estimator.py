"""Trains, evaluates and applies the model of a `model_fn`, with its checkpoints in `model_dir`.

Each call traces `input_fn` and `model_fn` into one step, on variables of its own that start from the last checkpoint.
"""

import contextlib
import copy
import dataclasses
import inspect
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from ..files import summaries
from ..files.checkpoints import Saver, warm_start
from ..inputs.iterators import make_one_shot_iterator
from ..scores import metrics
from ..state.initial_values import evaluate
from ..state.updates import apply_updates
from ..state.variables import reject
from ..state.weight_store import Namespace, store
from ..steps.feeds import to_numpy
from ..training.hooks import (
    CheckpointSaverHook,
    Hook,
    LoggingTensorHook,
    NanTensorHook,
    SecondOrStepTimer,
    StopAtStepHook,
    SummarySaverHook,
)
from ..training.training_loops import Loop, Scaffold, Start, intervals, monitored_training


class ModeKeys:
    TRAIN = "train"
    EVAL = "eval"
    PREDICT = INFER = "infer"


class EstimatorSpec(NamedTuple):
    """`train_op` is a nest of `Update`s, and each metric a pair of its value and its `Update`."""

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


class WarmStartSettings(NamedTuple):
    ckpt_to_initialize_from: Any
    vars_to_warm_start: Any = ".*"
    var_name_to_vocab_info: Any = None
    var_name_to_prev_var_name: Any = None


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

    is_chief, master, task_type, task_id, num_worker_replicas, num_ps_replicas = True, "", "worker", 0, 1, 0

    def __post_init__(self) -> None:
        reject(train_distribute=self.train_distribute, eval_distribute=self.eval_distribute, device_fn=self.device_fn)
        reject(cluster_in_TF_CONFIG='"cluster"' in os.environ.get("TF_CONFIG", ""))
        seconds, steps = intervals(self.save_checkpoints_secs, self.save_checkpoints_steps, (600, None), unset=...)
        if seconds and steps:
            raise ValueError("Give either save_checkpoints_steps or save_checkpoints_secs.")
        self.save_checkpoints_secs, self.save_checkpoints_steps = seconds, steps

    def replace(self, **changes: Any) -> "RunConfig":
        if changes.get("save_checkpoints_steps") or changes.get("save_checkpoints_secs"):
            changes = {"save_checkpoints_steps": None, "save_checkpoints_secs": None, **changes}
        return dataclasses.replace(self, **changes)


class Estimator:
    def __init__(
        self,
        model_fn: Callable[..., Any],
        model_dir: Any = None,
        config: RunConfig | None = None,
        params: Any = None,
        warm_start_from: Any = None,
    ) -> None:
        config = config or RunConfig()
        if model_dir and config.model_dir and os.fspath(model_dir) != os.fspath(config.model_dir):
            raise ValueError(f"model_dir is {model_dir} here, but {config.model_dir} in the RunConfig.")
        self.model_dir = os.fspath(model_dir or config.model_dir or tempfile.mkdtemp())
        self.config = config.replace(model_dir=self.model_dir)
        self._model_fn, self._params = model_fn, copy.deepcopy(params or {})
        is_path = isinstance(warm_start_from, str | os.PathLike)
        self._warm_start = WarmStartSettings(warm_start_from) if is_path else warm_start_from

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

    def train(
        self,
        input_fn: Callable[..., Any],
        hooks: Iterable[Hook] | None = None,
        steps: int | None = None,
        max_steps: int | None = None,
        saving_listeners: Any = None,
    ) -> "Estimator":
        """Takes `steps` more steps, or goes on to `max_steps`, or to the end of the input."""
        reject(saving_listeners=saving_listeners)
        _check_positive(steps=steps, max_steps=max_steps)
        hooks, config = (
            [*(hooks or ()), *([StopAtStepHook(steps, max_steps)] if steps or max_steps else [])],
            self.config,
        )
        if max_steps and self.latest_checkpoint() and self.get_variable_value("global_step") >= max_steps:
            tf.get_logger().info("Not training: the last checkpoint has reached max_steps.")
            return self

        def finish(spec: EstimatorSpec, wants_summaries: Any) -> dict[Any, Any]:
            hooks.append(NanTensorHook(spec.loss))
            if config.log_step_count_steps:
                logged = {"loss": spec.loss, "step": store.get_global_step().read_value()}
                hooks.append(LoggingTensorHook(logged, config.log_step_count_steps))
            hooks.extend([*(spec.training_hooks or ()), *(spec.training_chief_hooks or ())])
            results = _watched([*hooks, SummarySaverHook(1, scaffold=spec.scaffold)])
            results["summaries"] = _merged_summaries(spec.loss, wants_summaries)
            with tf.control_dependencies([spec.loss]):  # nothing changes when the input has ended
                apply_updates(spec.train_op)
            return results

        with self.variables_for(self.latest_checkpoint()):
            step, spec = self._trace(ModeKeys.TRAIN, input_fn, finish)
            if self._warm_start and not self.latest_checkpoint():
                warm_start(*self._warm_start)
            scaffold = copy.copy(spec.scaffold or Scaffold())
            scaffold.saver = scaffold.saver or Saver(
                max_to_keep=config.keep_checkpoint_max,
                keep_checkpoint_every_n_hours=config.keep_checkpoint_every_n_hours,
                save_relative_paths=True,
            )
            saves_itself = any(isinstance(hook, CheckpointSaverHook) for hook in hooks)
            loop = monitored_training(
                checkpoint_dir=self.model_dir,
                scaffold=scaffold,
                hooks=_in_turn(hooks),
                save_checkpoint_secs=None if saves_itself else config.save_checkpoints_secs,
                save_checkpoint_steps=None if saves_itself else config.save_checkpoints_steps,
                save_summaries_steps=config.save_summary_steps,
                log_step_count_steps=config.log_step_count_steps,
            )
        with loop:
            while not loop.should_stop():
                loop.after_step(None, step(loop.wants_summaries()))
        tf.get_logger().info("Loss for final step: %s.", loop.value_of(spec.loss) if loop.watched else None)
        return self

    def evaluate(
        self,
        input_fn: Callable[..., Any],
        steps: int | None = None,
        hooks: Iterable[Hook] | None = None,
        checkpoint_path: Any = None,
        name: str | None = None,
    ) -> dict[str, Any]:
        """The metrics over `steps` batches or the whole input, with the mean of the batches' losses."""
        _check_positive(steps=steps)
        hooks, totals = list(hooks or ()), {}

        def finish(spec: EstimatorSpec, _: Any) -> dict[Any, Any]:
            pairs = dict(spec.eval_metric_ops or {})
            if pairs.keys() & {"loss", "global_step"} or not all(isinstance(pair, tuple) for pair in pairs.values()):
                raise ValueError("A metric is a pair (value, update), with a name other than loss and global_step.")
            pairs["loss"] = metrics.mean(spec.loss)
            totals.update({key: pairs[key][0] for key in sorted(pairs)})
            hooks.extend(spec.evaluation_hooks or ())
            results = _watched(hooks)
            with tf.control_dependencies([spec.loss]):
                apply_updates([update for _, update in pairs.values()])
            return results

        checkpoint_path = checkpoint_path or self.latest_checkpoint()
        with self.variables_for(checkpoint_path):
            step, spec = self._trace(ModeKeys.EVAL, input_fn, finish)
            loop, count = self.restored(spec, checkpoint_path, hooks), 0
        with loop:
            while not loop.should_stop() and count != steps:
                loop.after_step(None, step(False))
                count += 1
        results = {key: to_numpy(tf.nest.map_structure(evaluate, total)) for key, total in totals.items()}
        _write_results(self.eval_dir(name), results, loop.step, checkpoint_path)
        return {**results, "global_step": loop.global_step.numpy()}

    def predict(
        self,
        input_fn: Callable[..., Any],
        predict_keys: Any = None,
        hooks: Iterable[Hook] | None = None,
        checkpoint_path: Any = None,
        yield_single_examples: bool = True,
    ) -> Iterator[Any]:
        hooks = list(hooks or ())

        def finish(spec: EstimatorSpec, _: Any) -> dict[Any, Any]:
            predictions = spec.predictions
            if predict_keys and not (predictions := {k: v for k, v in predictions.items() if k in predict_keys}):
                raise ValueError(f"The model predicts {list(spec.predictions)}, and none of {predict_keys}.")
            hooks.extend(spec.prediction_hooks or ())
            return {**_watched(hooks), ModeKeys: predictions}

        checkpoint_path = checkpoint_path or self.latest_checkpoint()
        with self.variables_for(checkpoint_path):
            step, spec = self._trace(ModeKeys.PREDICT, input_fn, finish)
            loop = self.restored(spec, checkpoint_path, hooks)
        with loop:
            while not loop.should_stop():
                results = step(False)
                batch = loop.after_step(to_numpy(results[ModeKeys]), results)
                if not yield_single_examples:
                    yield batch
                elif isinstance(batch, dict):
                    yield from (dict(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True))
                else:
                    yield from batch

    def export_saved_model(
        self,
        export_dir_base: Any,
        serving_input_receiver_fn: Callable[[], Any],
        assets_extra: Mapping[str, str] | None = None,
        as_text: bool = False,
        checkpoint_path: Any = None,
        strip_default_attrs: bool = True,
    ) -> bytes:
        """Writes a SavedModel into a new folder that is named for the time, and returns its path."""
        from .exports import export

        reject(as_text=as_text)
        return export(self, export_dir_base, serving_input_receiver_fn(), assets_extra or {}, checkpoint_path)

    def export_savedmodel(self, *args: Any, **options: Any) -> bytes:
        return self.export_saved_model(*args, **options)

    @contextlib.contextmanager
    def variables_for(self, checkpoint_path: Any) -> Iterator[None]:
        """An empty namespace. The store lets go of its variables afterwards, and the step and the loop keep them."""
        if self.config.tf_random_seed is not None and not checkpoint_path:
            tf.random.set_seed(self.config.tf_random_seed)
        with store.using(Namespace()):
            store.get_or_create_global_step()
            try:
                yield
            finally:
                store.reset()

    def restored(self, spec: EstimatorSpec, checkpoint_path: Any, hooks: Iterable[Hook] = ()) -> Loop:
        if self._warm_start and not checkpoint_path:
            warm_start(*self._warm_start)
        return Loop(Start(spec.scaffold, checkpoint_filename_with_path=checkpoint_path), hooks)

    def build_model(self, features: Any, labels: Any, mode: str) -> EstimatorSpec:
        if labels is not None and "labels" not in inspect.signature(self._model_fn).parameters:
            raise ValueError("input_fn returns labels, but model_fn does not take them.")
        spec = self._call(self._model_fn, mode, features=features, labels=labels)
        if not isinstance(spec, EstimatorSpec):
            raise ValueError("model_fn must return an EstimatorSpec.")
        needed = {ModeKeys.TRAIN: ["loss", "train_op"], ModeKeys.EVAL: ["loss"]}.get(mode, ["predictions"])
        if missing := [field for field in needed if getattr(spec, field) is None]:
            raise ValueError(f"The EstimatorSpec for {mode} has no {missing[0]}.")
        return spec if spec.loss is None else spec._replace(loss=tf.reshape(spec.loss, []))

    def _params_for(self, mode: str) -> Any:
        return self.params

    def _call(self, function: Callable[..., Any], mode: str, **given: Any) -> Any:
        """Passes a function those arguments that it names."""
        offered = {"mode": mode, "params": self._params_for(mode), "config": self.config, **given}
        return function(**{key: offered[key] for key in inspect.signature(function).parameters if key in offered})

    def _batch(self, input_fn: Callable[..., Any], mode: str) -> tuple[Any, Any]:
        batch = self._call(input_fn, mode)
        if isinstance(batch, tf.data.Dataset):
            batch = make_one_shot_iterator(batch).get_next()
        features, labels = batch if isinstance(batch, list | tuple) else (batch, None)
        return features, None if mode == ModeKeys.PREDICT else labels

    def _trace(self, mode: str, input_fn: Any, finish: Any) -> tuple[Callable[[bool], dict[Any, Any]], EstimatorSpec]:
        """A step, whose results are those of `finish(spec, wants_summaries)`, and the spec."""
        traced: dict[str, Any] = {}

        @tf.function(autograph=False, input_signature=[tf.TensorSpec([], tf.bool)])
        @store.collecting()
        def step(wants_summaries: Any) -> list[Any]:
            tf.random.set_seed(self.config.tf_random_seed)  # the program's own seed never reached this graph
            traced["spec"] = self.build_model(*self._batch(input_fn, mode), mode)
            traced["results"] = finish(traced["spec"], wants_summaries)
            return list(traced["results"].values())

        function, flags = step.get_concrete_function(), tf.unstack([False, True])
        return lambda wanted: dict(zip(traced["results"], function(flags[wanted]), strict=True)), traced["spec"]


def _in_turn(hooks: list[Hook]) -> list[Hook]:
    """A checkpoint is evaluated right after it is saved."""
    others = [hook for hook in hooks if not isinstance(hook, _Evaluation)]
    at = max((i + 1 for i, hook in enumerate(others) if isinstance(hook, CheckpointSaverHook)), default=0)
    return [*others[:at], *(hook for hook in hooks if isinstance(hook, _Evaluation)), *others[at:]]


def _check_positive(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count <= 0:
            raise ValueError(f"{name} must be positive, and is {count}.")


def _watched(hooks: Iterable[Hook]) -> dict[Any, Any]:
    """The tensors that the hooks watch, under the keys that the loop looks for."""
    found = {}
    for item in (item for hook in hooks for item in hook.watched):
        if isinstance(item, str):
            name = item if ":" in item else f"{item}:0"
            variable = store.space.by_name.get(name.removesuffix(":0"))
            found[item] = tf.constant(0).graph.get_tensor_by_name(name) if variable is None else variable.read_value()
        elif not isinstance(item, tf.Variable):
            found[item.ref()] = item
    return found


def _merged_summaries(loss: Any, wanted: Any) -> Any:
    """Copies the summaries into a branch, so that only the steps that write them pay for them."""
    found = store.collection("summaries")
    if not any(item.op.type == "ScalarSummary" and tf.get_static_value(item.op.inputs[0]) == b"loss" for item in found):
        found.append(summaries.scalar("loss", loss, collections=[]))

    def copied(summary: Any) -> Any:
        op = summary.op
        if "Summary" not in op.type:
            return summary
        return tf.constant(0).graph.create_op(op.type, list(op.inputs), attrs=dict(op.node_def.attr)).outputs[0]

    return tf.cond(wanted, lambda: summaries.merge(map(copied, found)), lambda: tf.constant(b""))


def _write_results(folder: str, results: dict[str, Any], step: int, checkpoint_path: Any) -> None:
    listed = ", ".join(f"{key} = {value!s}" for key, value in sorted({**results, "global_step": step}.items()))
    tf.get_logger().info("Saving dict for global step %d: %s", step, listed)
    summary = summaries.Summary()
    for key, value in results.items():
        if isinstance(value, np.ndarray):
            summary.value.add(tag=key, node_name=key, tensor=tf.make_tensor_proto(value))
        elif isinstance(value, np.floating | np.integer):
            summary.value.add(tag=key, simple_value=float(value))
    if checkpoint_path:
        summary.value.add(tag="checkpoint_path", tensor=tf.make_tensor_proto(os.fspath(checkpoint_path)))
    with summaries.FileWriter(folder) as writer:
        writer.add_summary(summary, step)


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


class _Evaluation(Hook):
    """Evaluates each new checkpoint that is `throttle_secs` after the last evaluation, and the final one."""

    def __init__(self, estimator: Estimator, spec: EvalSpec, max_steps: int | None) -> None:
        self._estimator, self._spec, self._max_steps = estimator, spec, max_steps
        self._timer = SecondOrStepTimer(every_secs=spec.throttle_secs)
        self.results: dict[str, Any] | None = None
        self.exported: list[Any] = []

    def begin(self, loop: Loop) -> None:
        if not loop.last_saved:
            raise ValueError("There is nothing to evaluate, because the RunConfig saves no checkpoints.")
        self._seen = loop.last_saved

    def after_step(self, loop: Loop) -> None:
        is_new, self._seen = loop.last_saved != self._seen, loop.last_saved or ""
        if is_new and self._timer.should_trigger_for_step(loop.step):
            self._evaluate(loop)

    def end(self, loop: Loop) -> None:
        if loop.step != self._timer.last_triggered_step():
            self._evaluate(loop)

    def _evaluate(self, loop: Loop) -> None:
        self._timer.update_last_triggered_step(loop.step)
        estimator, spec, checkpoint = self._estimator, self._spec, self._estimator.latest_checkpoint()
        self.results = estimator.evaluate(spec.input_fn, spec.steps, spec.hooks, checkpoint, spec.name)
        is_final, folder = bool(self._max_steps and loop.step >= self._max_steps), f"{estimator.model_dir}/export"
        self.exported = [
            exporter.export(estimator, f"{folder}/{exporter.name}", checkpoint, self.results, is_final)
            for exporter in tf.nest.flatten(spec.exporters or [])
        ]


def train_and_evaluate(estimator: Estimator, train_spec: TrainSpec, eval_spec: EvalSpec) -> tuple[Any, list[Any]]:
    """The results of the last evaluation, and what its exporters wrote."""
    evaluation = _Evaluation(estimator, eval_spec, train_spec.max_steps)
    estimator.train(train_spec.input_fn, [*(train_spec.hooks or ()), evaluation], max_steps=train_spec.max_steps)
    return evaluation.results, evaluation.exported
