"""Decide which of an Estimator's evaluated checkpoints are exported."""

import os
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from ..training.early_stopping import read_results


class Exporter:
    """Subclasses have a `name`, and an `export` like that of `FinalExporter`."""


class FinalExporter(Exporter):
    """Exports after the evaluation at `max_steps`."""

    def __init__(
        self, name: str, serving_input_receiver_fn: Any, assets_extra: Any = None, as_text: bool = False
    ) -> None:
        self.name, self._arguments = name, (serving_input_receiver_fn, assets_extra, as_text)

    def export(
        self, estimator: Any, export_path: str, checkpoint_path: str, eval_result: Any, is_the_final_export: bool
    ) -> Any:
        if not self._is_wanted(estimator.model_dir, eval_result, is_the_final_export):
            return None
        path = estimator.export_saved_model(export_path, *self._arguments, checkpoint_path)
        self._tidy(export_path)
        return path

    def _is_wanted(self, model_dir: str, results: Any, is_final: bool) -> bool:
        return is_final

    def _tidy(self, folder: str) -> None:
        pass


class LatestExporter(FinalExporter):
    """Exports after each evaluation, and keeps the last few."""

    def __init__(
        self,
        name: str,
        serving_input_receiver_fn: Callable[[], Any],
        assets_extra: Any = None,
        as_text: bool = False,
        exports_to_keep: int | None = 5,
    ) -> None:
        super().__init__(name, serving_input_receiver_fn, assets_extra, as_text)
        self._kept = exports_to_keep

    def _is_wanted(self, model_dir: str, results: Any, is_final: bool) -> bool:
        return True

    def _tidy(self, folder: str) -> None:
        names = (name.rstrip("/") for name in tf.io.gfile.listdir(folder))
        times = sorted(name for name in names if name.isdigit() and len(name) == 10)
        for name in times[: -self._kept] if self._kept else ():
            tf.io.gfile.rmtree(os.path.join(folder, name))


def _has_lower_loss(best_eval_result: Any, current_eval_result: Any) -> bool:
    return bool(current_eval_result["loss"] < best_eval_result["loss"])


class BestExporter(LatestExporter):
    """Exports after an evaluation that beats all in the event files. The first is among those, and never does."""

    def __init__(
        self,
        name: str = "best_exporter",
        serving_input_receiver_fn: Any = None,
        event_file_pattern: str | None = "eval/*.tfevents.*",
        compare_fn: Any = _has_lower_loss,
        assets_extra: Any = None,
        as_text: bool = False,
        exports_to_keep: int | None = 5,
    ) -> None:
        super().__init__(name, serving_input_receiver_fn, assets_extra, as_text, exports_to_keep)
        self._unread, self._is_better = event_file_pattern, compare_fn
        self._best: Any = None

    def _is_wanted(self, model_dir: str, results: Any, is_final: bool) -> bool:
        pattern, self._unread = self._unread, None
        for earlier in read_results(os.path.join(model_dir, pattern)).values() if pattern else ():
            self._wins(earlier)
        return self._wins(results)

    def _wins(self, results: Any) -> bool:
        wins = self._best is None or bool(self._is_better(best_eval_result=self._best, current_eval_result=results))
        self._best = results if wins else self._best
        return wins
