"""`tf.estimator.export`: what a graph's Estimator serves. TensorFlow still has the classes of the outputs."""

import collections
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1
from tensorflow.python.saved_model.model_utils import export_output, export_utils

from . import runners

ExportOutput = export_output.ExportOutput
PredictOutput = export_output.PredictOutput
RegressionOutput = export_output.RegressionOutput
ClassificationOutput = export_output.ClassificationOutput
_Receiver = collections.namedtuple("_Receiver", ["features", "receiver_tensors", "receiver_tensors_alternatives"])


def _keyed(tensors: Any, key: str) -> Any:
    return tensors if isinstance(tensors, dict) else {key: tensors}


class TensorServingInputReceiver(_Receiver):
    def __new__(cls, features: Any, receiver_tensors: Any, receiver_tensors_alternatives: Any = None) -> Any:
        return super().__new__(cls, features, _keyed(receiver_tensors, "input"), receiver_tensors_alternatives)


class ServingInputReceiver(TensorServingInputReceiver):
    """`model_fn` gets a single tensor under the key "feature"."""

    def __new__(cls, features: Any, receiver_tensors: Any, receiver_tensors_alternatives: Any = None) -> Any:
        return super().__new__(cls, _keyed(features, "feature"), receiver_tensors, receiver_tensors_alternatives)


def build_raw_serving_input_receiver_fn(
    features: Mapping[str, Any], default_batch_size: int | None = None
) -> Callable[[], Any]:
    def like(tensor: Any) -> Any:
        name = tensor.op.name if tf.is_symbolic_tensor(tensor) else None
        return v1.placeholder(tensor.dtype, tf.TensorShape([default_batch_size]).concatenate(tensor.shape[1:]), name)

    def receiver() -> Any:
        given = {key: like(tensor) for key, tensor in features.items()}
        return ServingInputReceiver(given, given)

    return receiver


def build_parsing_serving_input_receiver_fn(
    feature_spec: Any, default_batch_size: int | None = None
) -> Callable[[], Any]:
    def receiver() -> Any:
        examples = v1.placeholder(tf.string, [default_batch_size], "input_example_tensor")
        return ServingInputReceiver(v1.parse_example(examples, feature_spec), {"examples": examples})

    return receiver


def with_default(outputs: Any, predictions: Any) -> Any:
    """The outputs, with one that is served by default."""
    return export_utils.get_export_outputs(outputs, predictions)


def write(folder: str, receiver: Any, spec: Any, checkpoint_path: Any, as_text: bool, config: Any) -> None:
    """Saves the default graph with the variables of the checkpoint."""
    alternatives = getattr(receiver, "receiver_tensors_alternatives", None)
    signatures = export_utils.build_all_signature_defs(receiver.receiver_tensors, spec.export_outputs, alternatives)
    saver, start = spec.scaffold.saver or v1.train.Saver(sharded=True), spec.scaffold.local_init_op
    builder, runner = v1.saved_model.Builder(folder), runners.open_runner(config=config)
    try:
        saver.restore(runner, checkpoint_path)
        builder.add_meta_graph_and_variables(
            runner,
            [tf.saved_model.SERVING],
            signatures,
            v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS),
            main_op=v1.train.Scaffold.default_local_init_op() if start is None else start,
            strip_default_attrs=True,
            saver=saver,
        )
    finally:
        runner.close()
    builder.save(as_text)
