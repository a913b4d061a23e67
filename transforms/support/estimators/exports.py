"""What an Estimator serves, and how it is exported."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import tensorflow as tf

from ..files import serving
from ..state.weight_store import store
from .exporters import BestExporter as BestExporter
from .exporters import FinalExporter as FinalExporter
from .exporters import LatestExporter as LatestExporter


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


def export(estimator: Any, folder: str, receiver: Any, checkpoint_path: Any) -> None:
    with estimator.variables_for(checkpoint_path):
        signatures, spec = _signatures(estimator, receiver)
        estimator.restored(spec, checkpoint_path).close()
        serving.save(folder, signatures)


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
