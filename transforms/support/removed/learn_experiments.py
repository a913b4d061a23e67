"""Trains and evaluates an Estimator on one machine, as `tf.contrib.learn.Experiment` did."""

from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as v1

from ..graph_estimators import graph_estimator
from ..state.variables import reject


class RunConfig(graph_estimator.RunConfig):
    def __init__(
        self,
        master: Any = None,
        num_cores: int = 0,
        log_device_placement: bool = False,
        gpu_memory_fraction: float = 1,
        tf_random_seed: int | None = None,
        save_summary_steps: int = 100,
        save_checkpoints_secs: Any = ...,
        save_checkpoints_steps: int | None = None,
        **options: Any,
    ) -> None:
        reject(master=master, evaluation_master=options.pop("evaluation_master", None))
        steps = save_checkpoints_steps or ...
        super().__init__(
            options.pop("model_dir", None), tf_random_seed, save_summary_steps, steps, save_checkpoints_secs, **options
        )


class _EvaluateNewCheckpoints(v1.train.SessionRunHook):
    def __init__(self, experiment: "Experiment", every: int) -> None:
        self._experiment, self._timer, self._seen = experiment, v1.train.SecondOrStepTimer(every_steps=every), None

    def before_run(self, run_context: Any) -> Any:
        return v1.train.SessionRunArgs(v1.train.get_global_step(run_context.session.graph))

    def after_run(self, run_context: Any, run_values: Any) -> None:
        if self._timer.should_trigger_for_step(run_values.results):
            self._timer.update_last_triggered_step(run_values.results)
            if (path := self._experiment.estimator.latest_checkpoint()) != self._seen:
                self._seen = path
                self._experiment.evaluate()


class Experiment:
    """The delays were for the other machines of a cluster."""

    def __init__(
        self,
        estimator: Any,
        train_input_fn: Callable[..., Any],
        eval_input_fn: Callable[..., Any],
        eval_metrics: Any = None,
        train_steps: int | None = None,
        eval_steps: int | None = 100,
        train_monitors: Any = None,
        eval_hooks: Any = None,
        local_eval_frequency: int | None = None,
        eval_delay_secs: float = 120,
        continuous_eval_throttle_secs: float = 60,
        min_eval_frequency: int | None = None,
        delay_workers_by_global_step: bool = False,
        export_strategies: Any = None,
        train_steps_per_iteration: int | None = None,
        checkpoint_and_export: bool = False,
        saving_listeners: Any = None,
        check_interval_secs: float = 5,
    ) -> None:
        reject(eval_metrics=eval_metrics, export_strategies=export_strategies)
        self.estimator, self.train_steps, self.eval_steps = estimator, train_steps, eval_steps
        self._inputs, self._hooks = (train_input_fn, eval_input_fn), (list(train_monitors or ()), eval_hooks)
        self._every, self._listeners = 1 if min_eval_frequency is None else min_eval_frequency, saving_listeners

    def extend_train_hooks(self, additional_hooks: Any) -> None:
        self._hooks[0].extend(additional_hooks)

    def _train(self, *hooks: Any) -> Any:
        return self.estimator.train(self._inputs[0], [*self._hooks[0], *hooks], None, self.train_steps, self._listeners)

    def train(self, delay_secs: Any = None) -> Any:
        return self._train()

    def evaluate(self, delay_secs: Any = None, name: str | None = None) -> Any:
        return self.estimator.evaluate(self._inputs[1], self.eval_steps, self._hooks[1], name=name)

    def train_and_evaluate(self) -> tuple[Any, list[Any]]:
        self._train(*([_EvaluateNewCheckpoints(self, self._every)] if self._every else []))
        return self.evaluate(), []


def run(
    experiment_fn: Callable[..., Any],
    output_dir: Any = None,
    schedule: str | None = None,
    run_config: Any = None,
    hparams: Any = None,
) -> Any:
    given = {"run_config": run_config, "hparams": hparams} if run_config else {"output_dir": output_dir}
    return getattr(experiment_fn(**given), schedule or "train_and_evaluate")()
