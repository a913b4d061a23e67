"""`tf.contrib.predictor`: a model as a function from named arrays to named arrays."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1

from ..graph_estimators import graph_loops, runners


class Predictor:
    def __init__(self, runner: Any, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> None:
        self.session, self.graph = runner, runner.graph
        self.feed_tensors, self.fetch_tensors = (
            {key: self.graph.get_tensor_by_name(name) for key, name in names.items()} for names in (inputs, outputs)
        )

    def __call__(self, input_dict: Mapping[str, Any]) -> Any:
        if unknown := input_dict.keys() - self.feed_tensors.keys():
            raise ValueError(f"The model takes {sorted(self.feed_tensors)}, and not {sorted(unknown)}.")
        given = {self.feed_tensors[key]: value for key, value in input_dict.items() if value is not None}
        return self.session.run(self.fetch_tensors, given)


def _of_signature(runner: Any, signature: Any) -> Predictor:
    return Predictor(runner, *({key: side[key].name for key in side} for side in (signature.inputs, signature.outputs)))


def from_saved_model(
    export_dir: Any,
    signature_def_key: str | None = None,
    signature_def: Any = None,
    input_names: Any = None,
    output_names: Any = None,
    tags: str | None = None,
    graph: Any = None,
    config: Any = None,
) -> Predictor:
    with (graph or tf.Graph()).as_default():
        runner = runners.open_runner(config=config)
        stored = v1.saved_model.load(runner, (tags or "serve").split(","), os.fsdecode(export_dir)).signature_def
    if input_names is not None:
        return Predictor(runner, input_names, output_names)
    key = signature_def_key or "serving_default"
    if signature_def is None and key not in stored:
        raise ValueError(f"The model has the signatures {sorted(stored)}, and not {key}.")
    return _of_signature(runner, stored[key] if signature_def is None else signature_def)


def from_estimator(
    estimator: Any,
    serving_input_receiver_fn: Callable[[], Any],
    output_key: str | None = None,
    graph: Any = None,
    config: Any = None,
) -> Predictor:
    with estimator.new_graph(graph):
        receiver = serving_input_receiver_fn()
        output = estimator.build_model(receiver.features, None, "infer").export_outputs[output_key or "serving_default"]
        runner = graph_loops.monitored(estimator.latest_checkpoint(), config=config)
    return _of_signature(runner, output.as_signature_def(receiver.receiver_tensors))
