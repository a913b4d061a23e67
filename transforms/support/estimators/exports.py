"""What an Estimator serves, and how it is exported."""

import os
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import tensorflow as tf

from ..files import serving
from ..state.weight_store import store
from ..training.early_stopping import read_results


class TensorServingInputReceiver(NamedTuple):
    """The receivers are `tf.TensorSpec`s. The features are a nest of the same specs, or a function of them."""

    features: Any
    receiver_tensors: Any


def ServingInputReceiver(features: Any, receiver_tensors: Any) -> TensorServingInputReceiver:
    """The same, but `model_fn` gets a single tensor under the key "feature"."""

    def keyed(found: Any) -> Any:
        return found if isinstance(found, dict) else {"feature": found}

    return TensorServingInputReceiver(
        (lambda given: keyed(features(given))) if callable(features) else keyed(features), receiver_tensors
    )


def build_raw_serving_input_receiver_fn(features: Mapping[str, Any], default_batch_size: int | None = None) -> Any:
    specs = {key: tf.TensorSpec([default_batch_size, *item.shape[1:]], item.dtype) for key, item in features.items()}
    return lambda: ServingInputReceiver(specs, specs)


def build_parsing_serving_input_receiver_fn(feature_spec: Any, default_batch_size: int | None = None) -> Any:
    receivers = {"examples": tf.TensorSpec([default_batch_size], tf.string)}
    return lambda: ServingInputReceiver(lambda given: tf.io.parse_example(given["examples"], feature_spec), receivers)


class _Output(NamedTuple):
    tensors: dict[str, Any]
    method_name: str


def PredictOutput(outputs: Any) -> _Output:
    return _Output(outputs if isinstance(outputs, dict) else {"output": outputs}, tf.saved_model.PREDICT_METHOD_NAME)


def RegressionOutput(value: Any) -> _Output:
    return _Output({"outputs": value}, tf.saved_model.REGRESS_METHOD_NAME)


def ClassificationOutput(scores: Any = None, classes: Any = None) -> _Output:
    given = {key: value for key, value in {"scores": scores, "classes": classes}.items() if value is not None}
    return _Output(given, tf.saved_model.CLASSIFY_METHOD_NAME)


def export(estimator: Any, base: Any, receiver: Any, assets: Mapping[str, str], checkpoint_path: Any) -> bytes:
    if not (checkpoint_path := checkpoint_path or estimator.latest_checkpoint()):
        raise ValueError(f"There is no trained model in {estimator.model_dir}.")
    while tf.io.gfile.exists(folder := os.path.join(os.fsdecode(base), str(time.time_ns() // 10**9))):
        time.sleep(0.2)
    with estimator.variables_for(checkpoint_path):
        signatures, spec = _signatures(estimator, receiver)
        estimator.restored(spec, checkpoint_path).close()
        # A server that watches the base folder must not see half a model.
        serving.save(
            unfinished := os.path.join(os.path.dirname(folder), f"temp-{os.path.basename(folder)}"), signatures
        )
    for name, source in assets.items():
        tf.io.gfile.makedirs(os.path.dirname(target := os.path.join(unfinished, "assets.extra", name)))
        tf.io.gfile.copy(source, target)
    tf.io.gfile.rename(unfinished, folder)
    return os.fsencode(folder)


def _signatures(estimator: Any, receiver: TensorServingInputReceiver) -> tuple[dict[str, serving.Signature], Any]:
    receivers, traced = receiver.receiver_tensors, {}
    specs = receivers if isinstance(receivers, dict) else {"input": receivers}

    @tf.function(autograph=False)
    @store.collecting()
    def predict(given: dict[str, Any]) -> dict[str, Any]:
        if callable(receiver.features):
            features = receiver.features(given if specs is receivers else given["input"])
        else:
            by_spec = {id(spec): given[key] for key, spec in specs.items()}
            features = tf.nest.map_structure(lambda spec: by_spec[id(spec)], receiver.features)
        spec = traced["spec"] = estimator.build_model(features, None, "infer")
        outputs = traced["outputs"] = dict(spec.export_outputs or {"serving_default": PredictOutput(spec.predictions)})
        if len(outputs) > 1 and "serving_default" not in outputs:
            raise ValueError("One of several export_outputs must be named serving_default.")
        outputs.setdefault("serving_default", next(iter(outputs.values())))
        return {name: output.tensors for name, output in outputs.items()}

    function, signatures = predict.get_concrete_function(specs), {}

    def only(name: str) -> Callable[..., Any]:
        return lambda *values: function(dict(zip(specs, values, strict=True)))[name]

    for name, (_, method) in traced["outputs"].items():
        takes_examples = method != tf.saved_model.PREDICT_METHOD_NAME
        if not takes_examples or [spec.dtype for spec in specs.values()] == [tf.string]:
            keys = ["inputs"] if takes_examples else list(specs)
            signatures[name] = serving.Signature(only(name), dict(zip(keys, specs.values(), strict=True)), method)
    return signatures, traced["spec"]


class FinalExporter:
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
        *args: Any,
        **options: Any,
    ) -> None:
        super().__init__(name, serving_input_receiver_fn, *args, **options)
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
