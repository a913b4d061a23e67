"""Trains, evaluates and applies the model of a `model_fn`, with its checkpoints in `model_dir`.

Each call traces `input_fn` and `model_fn` into one step, on variables of its own that start from the last checkpoint.
"""

import contextlib
import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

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
from ..training.training_loops import Loop, Scaffold, Start, monitored_training
from .estimator_specs import BaseEstimator, Evaluator, check_positive, chosen, examples_of, export_folder, reported
from .estimator_specs import EstimatorSpec as EstimatorSpec
from .estimator_specs import EvalSpec as EvalSpec
from .estimator_specs import ModeKeys as ModeKeys
from .estimator_specs import RunConfig as RunConfig
from .estimator_specs import TrainSpec as TrainSpec
from .estimator_specs import WarmStartSettings as WarmStartSettings


class Estimator(BaseEstimator):
    def __init__(
        self,
        model_fn: Callable[..., Any],
        model_dir: Any = None,
        config: RunConfig | None = None,
        params: Any = None,
        warm_start_from: Any = None,
    ) -> None:
        super().__init__(model_fn, model_dir, config or RunConfig(), params, warm_start_from)

    @property
    def model_fn(self) -> Callable[..., Any]:
        return lambda features, labels, mode, config: self.build_model(features, labels, mode, config)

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
        if self._has_trained(steps, max_steps):
            return self
        hooks = [*(hooks or ()), *([StopAtStepHook(steps, max_steps)] if steps or max_steps else [])]
        config = self.config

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
        check_positive(steps=steps)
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
        results["global_step"] = loop.global_step.numpy()
        with summaries.FileWriter(self.eval_dir(name)) as writer:
            writer.add_summary(reported(summaries.Summary, results, checkpoint_path), loop.step)
        return results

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
            hooks.extend(spec.prediction_hooks or ())
            return {**_watched(hooks), ModeKeys: chosen(spec.predictions, predict_keys)}

        checkpoint_path = checkpoint_path or self.latest_checkpoint()
        with self.variables_for(checkpoint_path):
            step, spec = self._trace(ModeKeys.PREDICT, input_fn, finish)
            loop = self.restored(spec, checkpoint_path, hooks)
        with loop:
            while not loop.should_stop():
                results = step(False)
                batch = loop.after_step(to_numpy(results[ModeKeys]), results)
                yield from examples_of(batch) if yield_single_examples else [batch]

    def export_saved_model(
        self,
        export_dir_base: Any,
        serving_input_receiver_fn: Callable[[], Any],
        assets_extra: Mapping[str, str] | None = None,
        as_text: bool = False,
        checkpoint_path: Any = None,
        experimental_mode: str = ModeKeys.PREDICT,
    ) -> bytes:
        """Writes a SavedModel into a new folder that is named for the time, and returns its path."""
        from .exports import export

        reject(as_text=as_text, experimental_mode=experimental_mode != ModeKeys.PREDICT)
        checkpoint_path = self._checkpoint_to_export(checkpoint_path)
        with export_folder(export_dir_base, assets_extra) as (unfinished, final):
            export(self, unfinished, serving_input_receiver_fn(), checkpoint_path)
        return os.fsencode(final)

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


class _Evaluation(Hook):
    """Evaluates each new checkpoint that is `throttle_secs` after the last evaluation, and the final one."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._timer = evaluator, SecondOrStepTimer(every_secs=evaluator.spec.throttle_secs)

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
        self._evaluator.evaluate_and_export()


def train_and_evaluate(estimator: Estimator, train_spec: TrainSpec, eval_spec: EvalSpec) -> tuple[Any, list[Any]]:
    """The results of the last evaluation, and what its exporters wrote."""
    evaluator = Evaluator(estimator, eval_spec, train_spec.max_steps)
    hooks = [*(train_spec.hooks or ()), _Evaluation(evaluator)]
    estimator.train(train_spec.input_fn, hooks, max_steps=train_spec.max_steps)
    return evaluator.results, evaluator.exported or []
