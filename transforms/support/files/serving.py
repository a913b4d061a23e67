"""SavedModels with the signatures that TensorFlow 1 wrote, made from steps."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

from ..state.variables import active_store, reject


class Signature(NamedTuple):
    """A function from tensors to a dict of tensors, and the key and spec of each of its arguments."""

    function: Callable[..., Any]
    specs: Mapping[str, Any]
    method_name: str | None


def build_signature_def(
    inputs: Mapping[str, Any], outputs: Callable[..., Any], method_name: str | None = None
) -> Signature:
    """`inputs` holds specs. `outputs` takes a tensor for each, and returns a dict of tensors."""
    return Signature(outputs, inputs, method_name)


def predict_signature_def(inputs: Mapping[str, Any], outputs: Callable[..., Any]) -> Signature:
    return Signature(outputs, inputs, tf.saved_model.PREDICT_METHOD_NAME)


def simple_save(export_dir: Any, inputs: Mapping[str, Any], outputs: Callable[..., Any]) -> None:
    save(export_dir, {"serving_default": predict_signature_def(inputs, outputs)})


class SavedModelBuilder:
    """The variables are written as they are at `add_meta_graph_and_variables`."""

    def __init__(self, export_dir: Any) -> None:
        self._folder, self._is_written = os.fspath(export_dir), False
        _make_empty_folder(self._folder)

    def add_meta_graph_and_variables(
        self,
        tags: Iterable[str],
        signature_def_map: Mapping[str, Signature] | None = None,
        clear_devices: bool = False,
        strip_default_attrs: bool = False,
    ) -> None:
        save(self._folder, signature_def_map or {}, tags)
        self._is_written = True

    def save(self, as_text: bool = False) -> bytes:
        reject(as_text=as_text)
        if not self._is_written:
            raise ValueError("Call add_meta_graph_and_variables before save.")
        return os.fsencode(os.path.join(self._folder, "saved_model.pb"))


def save(export_dir: Any, signatures: Mapping[str, Signature], tags: Iterable[str] = ("serve",)) -> None:
    folder = os.fsdecode(export_dir)
    _make_empty_folder(folder)
    functions = {name: _traced(signature) for name, signature in signatures.items()}
    root, store = tf.Module(), active_store()
    used = [variable for function in functions.values() for variable in function.variables]
    root.weights = list({id(variable): variable for variable in [*(store.all() if store else ()), *used]}.values())
    root.tables = list(store.space.tables.values()) if store else []
    tf.saved_model.save(root, folder, functions)
    _label(folder, signatures, list(tags))


def _make_empty_folder(folder: str) -> None:
    if tf.io.gfile.exists(folder) and tf.io.gfile.listdir(folder):
        raise AssertionError(f"The export directory {folder} is not empty.")
    tf.io.gfile.makedirs(folder)


def _plain(key: str) -> str:
    """A key that an operation can be named for."""
    return re.sub(r"[^\w./-]", "_", key, flags=re.ASCII)


def _traced(signature: Signature) -> Any:
    specs = [tf.TensorSpec(spec.shape, spec.dtype, _plain(key)) for key, spec in signature.specs.items()]
    return tf.function(signature.function, autograph=False, input_signature=specs).get_concrete_function()


def _label(folder: str, signatures: Mapping[str, Signature], tags: list[str]) -> None:
    """`tf.saved_model.save` has no say in the tags and method names, and takes only plain keys."""
    with tf.io.gfile.GFile(path := os.path.join(folder, "saved_model.pb"), "rb") as file:
        model = saved_model_pb2.SavedModel.FromString(file.read())
    (graph,) = model.meta_graphs
    graph.meta_info_def.tags[:] = tags
    for name, signature in signatures.items():
        written = graph.signature_def[name]
        written.method_name = signature.method_name or ""
        for key in (key for key in signature.specs if key != _plain(key)):
            written.inputs[key].CopyFrom(written.inputs[_plain(key)])
            del written.inputs[_plain(key)]
    with tf.io.gfile.GFile(path, "wb") as file:
        file.write(model.SerializeToString(deterministic=True))
    tf.io.gfile.remove(os.path.join(folder, "fingerprint.pb"))  # it is optional, and describes the file as it was
