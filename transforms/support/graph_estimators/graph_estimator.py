"""An Estimator that builds a new graph for each call, and runs it with TensorFlow's own hooks."""

import contextlib
import copy
import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1
from tensorflow.python.training import training_util

from ..estimators import estimator_specs
from ..estimators.estimator_specs import BaseEstimator, EvalSpec, ModeKeys, TrainSpec, call_with, check_positive
from ..state.variables import reject
from . import graph_exports, graph_loops


@dataclasses.dataclass
class RunConfig(estimator_specs.RunConfig):
    def _refuse_clusters(self) -> None:
        """A strategy with one replica changes nothing."""
        strategies = filter(None, (self.train_distribute, self.eval_distribute))
        reject(several_replicas=any(strategy.num_replicas_in_sync > 1 for strategy in strategies))
        reject(experimental_distribute=self.experimental_distribute, cluster_in_TF_CONFIG=estimator_specs.has_cluster())


class EstimatorSpec(estimator_specs.EstimatorSpec):
    """What is left out becomes empty, so that wrappers of a `model_fn` can add to it."""

    def __new__(cls, *args: Any, **fields: Any) -> "EstimatorSpec":
        given = estimator_specs.EstimatorSpec(*args, **fields).checked()._asdict()
        given |= {key: tuple(value or ()) for key, value in given.items() if key.endswith("hooks")}
        given["scaffold"] = given["scaffold"] or v1.train.Scaffold()
        given["eval_metric_ops"] = {key: _as_pair(metric) for key, metric in (given["eval_metric_ops"] or {}).items()}
        if given["predictions"] is None:
            given["predictions"] = {}
        if given["mode"] == ModeKeys.PREDICT:
            given["export_outputs"] = graph_exports.with_default(given["export_outputs"], given["predictions"])
        return super().__new__(cls, **given)

    def _replace(self, **changes: Any) -> "EstimatorSpec":
        return EstimatorSpec(**{**self._asdict(), **changes})


def _as_pair(metric: Any) -> Any:
    """(value, update), also for a Keras metric."""
    if isinstance(metric, tuple):
        return metric
    for key in (v1.GraphKeys.LOCAL_VARIABLES, v1.GraphKeys.METRIC_VARIABLES):
        known = v1.get_collection_ref(key)
        known += [variable for variable in metric.variables if all(variable is not other for other in known)]
    return metric.result(), metric.updates[0]


class _StartInput(v1.train.SessionRunHook):
    def __init__(self, iterator: Any) -> None:
        self._initializer = iterator.initializer

    def after_create_session(self, session: Any, coord: Any) -> None:
        session.run(self._initializer)


class Estimator(BaseEstimator):
    def __init__(
        self,
        model_fn: Callable[..., Any],
        model_dir: Any = None,
        config: Any = None,
        params: Any = None,
        warm_start_from: Any = None,
    ) -> None:
        super().__init__(model_fn, model_dir, config or RunConfig(), params, warm_start_from)
        self._session_config = self.config.session_config or v1.ConfigProto(allow_soft_placement=True)

    @property
    def model_fn(self) -> Callable[..., Any]:
        return lambda features, labels, mode, config: self.build_model(features, labels, mode, config)

    def train(
        self,
        input_fn: Callable[..., Any],
        hooks: Iterable[Any] | None = None,
        steps: int | None = None,
        max_steps: int | None = None,
        saving_listeners: Iterable[Any] | None = None,
    ) -> "Estimator":
        """Takes `steps` more steps, or goes on to `max_steps`, or to the end of the input."""
        if self._has_trained(steps, max_steps):
            return self
        config, loss = self.config, None
        with self.new_graph():
            training_util._get_or_create_global_step_read()  # stock hooks read the step through it
            spec, watching = self._spec_for(input_fn, ModeKeys.TRAIN)
            if self._warm_start:
                v1.train.warm_start(*self._warm_start)
            if all(summary.op.name != "loss" for summary in v1.get_collection(v1.GraphKeys.SUMMARIES)):
                v1.summary.scalar("loss", spec.loss)
            v1.add_to_collection(v1.GraphKeys.LOSSES, spec.loss)
            watching += [*(hooks or ()), *([v1.train.StopAtStepHook(steps, max_steps)] if steps or max_steps else [])]
            watching.append(v1.train.NanTensorHook(spec.loss))
            if config.log_step_count_steps:
                logged = {"loss": spec.loss, "step": v1.train.get_global_step()}
                watching.append(v1.train.LoggingTensorHook(logged, config.log_step_count_steps))
            watching += spec.training_hooks
            saving = self._saving([*watching, *spec.training_chief_hooks], spec.scaffold, list(saving_listeners or ()))
            with graph_loops.training(
                checkpoint_dir=self.model_dir,
                scaffold=spec.scaffold,
                hooks=watching,
                chief_only_hooks=[*saving, *spec.training_chief_hooks],
                save_checkpoint_secs=None,
                save_summaries_steps=config.save_summary_steps,
                config=self._session_config,
                log_step_count_steps=config.log_step_count_steps,
            ) as loop:
                while not loop.should_stop():
                    _, loss = loop.run([spec.train_op, spec.loss])
        v1.logging.info("Loss for final step: %s.", loss)
        return self

    def _saving(self, hooks: list[Any], scaffold: Any, listeners: list[Any]) -> list[Any]:
        """The hook that writes checkpoints, unless the program has its own."""
        config = self.config
        if not (scaffold.saver or v1.get_collection(v1.GraphKeys.SAVERS)):
            saver = v1.train.Saver(
                sharded=True,
                max_to_keep=config.keep_checkpoint_max,
                keep_checkpoint_every_n_hours=config.keep_checkpoint_every_n_hours,
                defer_build=True,  # hooks may still add variables
                save_relative_paths=True,
            )
            v1.add_to_collection(v1.GraphKeys.SAVERS, saver)
        if own := [hook for hook in hooks if isinstance(hook, v1.train.CheckpointSaverHook)]:
            own[0]._listeners += [listener for listener in listeners if listener not in own[0]._listeners]
            return []
        seconds, steps = config.save_checkpoints_secs, config.save_checkpoints_steps
        if seconds or steps:
            hook = v1.train.CheckpointSaverHook(self.model_dir, seconds, steps, scaffold=scaffold, listeners=listeners)
            return [hook]
        if listeners:
            raise ValueError("There is nothing to listen to, because the RunConfig saves no checkpoints.")
        return []

    def evaluate(
        self,
        input_fn: Callable[..., Any],
        steps: int | None = None,
        hooks: Iterable[Any] | None = None,
        checkpoint_path: Any = None,
        name: str | None = None,
    ) -> dict[str, Any]:
        """The metrics over `steps` batches or the whole input, with the mean of the batches' losses."""
        check_positive(steps=steps)
        return self.evaluate_from(checkpoint_path or self.latest_checkpoint(), input_fn, steps, hooks, name)

    def evaluate_from(
        self, source: Any, input_fn: Callable[..., Any], steps: int | None, hooks: Any, name: str | None
    ) -> dict[str, Any]:
        """`source` is the path of a checkpoint, None, or the values of variables by their names."""
        values, path = (source, None) if isinstance(source, Mapping) else (None, source)
        with self.new_graph():
            spec, watching = self._spec_for(input_fn, ModeKeys.EVAL)
            if spec.eval_metric_ops.keys() & {"loss", "global_step"}:
                raise ValueError("A metric needs a name other than loss and global_step.")
            pairs = dict(sorted({**spec.eval_metric_ops, "loss": v1.metrics.mean(spec.loss)}.items()))
            self._warm_start_without(source)
            watching += [*(hooks or ()), graph_loops.StopAfterNEvalsHook(steps), *spec.evaluation_hooks]
            scaffold = spec.scaffold
            if scaffold.local_init_op is not None:  # the sums of the metrics are local variables too
                both = tf.group(scaffold.local_init_op, v1.train.Scaffold.default_local_init_op())
                scaffold = v1.train.Scaffold(local_init_op=both, copy_from_scaffold=scaffold)
            if values:
                scaffold = v1.train.Scaffold(init_fn=_loader(values), copy_from_scaffold=scaffold)
            results: dict[str, Any] = graph_loops.evaluate_once(
                path,
                scaffold=scaffold,
                eval_ops=tf.group([update for _, update in pairs.values()]),
                final_ops={**{key: pair[0] for key, pair in pairs.items()}, "global_step": v1.train.get_global_step()},
                hooks=watching,
                config=self._session_config,
            )
            writer = v1.summary.FileWriterCache.get(self.eval_dir(name))
            writer.add_summary(estimator_specs.reported(v1.Summary, results, path), results["global_step"])
            writer.flush()
        return results

    def predict(
        self,
        input_fn: Callable[..., Any],
        predict_keys: Any = None,
        hooks: Iterable[Any] | None = None,
        checkpoint_path: Any = None,
        yield_single_examples: bool = True,
    ) -> Iterator[Any]:
        checkpoint_path = checkpoint_path or self.latest_checkpoint()
        with self.new_graph() as graph:
            spec, watching = self._spec_for(input_fn, ModeKeys.PREDICT)
            self._warm_start_without(checkpoint_path)
        predictions = estimator_specs.chosen(spec.predictions, predict_keys)

        def batches() -> Any:
            every = [*watching, *(hooks or ()), *spec.prediction_hooks]
            with graph_loops.monitored(checkpoint_path, spec.scaffold, every, config=self._session_config) as loop:
                while not loop.should_stop():
                    yield loop.run(predictions)

        source = batches()
        try:
            while True:
                with graph.as_default():  # but not while the caller has its turn
                    batch = next(source, None)
                if batch is None:
                    return
                yield from estimator_specs.examples_of(batch) if yield_single_examples else [batch]
        finally:
            with graph.as_default():
                source.close()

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
        reject(experimental_mode=experimental_mode != ModeKeys.PREDICT)
        checkpoint_path = self._checkpoint_to_export(checkpoint_path)
        with self.new_graph(), estimator_specs.export_folder(export_dir_base, assets_extra) as (unfinished, final):
            receiver = serving_input_receiver_fn()
            spec = self.build_model(receiver.features, None, ModeKeys.PREDICT)
            graph_exports.write(unfinished, receiver, spec, checkpoint_path, as_text, self._session_config)
        return os.fsencode(final)

    @contextlib.contextmanager
    def new_graph(self, graph: Any = None) -> Iterator[Any]:
        graph = graph or tf.Graph()
        with graph.as_default(), graph.device(self.config.device_fn):
            v1.set_random_seed(self.config.tf_random_seed)
            self._create_global_step()
            yield graph

    def _create_global_step(self) -> None:
        v1.train.create_global_step()

    def _warm_start_without(self, checkpoint: Any) -> None:
        if self._warm_start and not checkpoint:
            v1.train.warm_start(*self._warm_start)

    def _spec_for(self, input_fn: Callable[..., Any], mode: str) -> tuple[Any, list[Any]]:
        """The spec, and the hooks that start its input."""
        hooks = []
        with tf.device("/cpu:0"):
            batch = self._call(input_fn, mode)
        if isinstance(batch, tf.data.Dataset):
            iterator = v1.data.make_initializable_iterator(batch)
            batch, hooks = iterator.get_next(), [_StartInput(iterator)]
        features, labels = batch if isinstance(batch, list | tuple) else (batch, None)
        return self.build_model(features, None if mode == ModeKeys.PREDICT else labels, mode), hooks


def _loader(values: Mapping[str, Any]) -> Callable[..., None]:
    def load(_: Any, runner: Any) -> None:
        for variable in (found for found in v1.global_variables() if found.name in values):
            runner.run(variable.initializer, {variable.initializer.inputs[1]: values[variable.name]})

    return load


class _Evaluation(v1.train.CheckpointSaverListener):
    """Evaluates each new checkpoint that is `throttle_secs` after the last evaluation, and the final one."""

    def __init__(self, evaluator: estimator_specs.Evaluator) -> None:
        self._evaluator, self._has_started = evaluator, False
        self._timer = v1.train.SecondOrStepTimer(every_secs=evaluator.spec.throttle_secs)

    def after_save(self, session: Any, global_step_value: int) -> None:
        if self._has_started and self._timer.should_trigger_for_step(global_step_value):
            self.end(session, global_step_value)
        self._has_started = True

    def end(self, session: Any, global_step_value: int) -> None:
        if global_step_value != self._timer.last_triggered_step():
            self._timer.update_last_triggered_step(global_step_value)
            self._evaluator.evaluate_and_export()


def train_and_evaluate(estimator: Estimator, train_spec: TrainSpec, eval_spec: EvalSpec) -> tuple[Any, Any]:
    """The results of the last evaluation, and what its exporters wrote."""
    evaluator = estimator_specs.Evaluator(estimator, eval_spec, train_spec.max_steps)
    estimator.train(train_spec.input_fn, train_spec.hooks, None, train_spec.max_steps, [_Evaluation(evaluator)])
    return evaluator.results, evaluator.exported


def with_changed_spec(estimator: Estimator, change: Callable[..., Any]) -> Estimator:
    """An Estimator with the same files, whose specs go through `change(spec, features, labels, config)`."""

    def model_fn(features: Any, labels: Any, mode: str, config: Any) -> Any:
        return change(estimator.model_fn(features, labels, mode, config), features, labels, config)

    return Estimator(model_fn, config=copy.copy(estimator.config), warm_start_from=estimator._warm_start)


def add_metrics(estimator: Estimator, metric_fn: Callable[..., Any]) -> Estimator:
    def change(spec: Any, features: Any, labels: Any, config: Any) -> Any:
        if spec.mode != ModeKeys.EVAL:
            return spec
        added = call_with(metric_fn, features=features, labels=labels, predictions=spec.predictions, config=config)
        return spec._replace(eval_metric_ops={**spec.eval_metric_ops, **added})

    return with_changed_spec(estimator, change)
