"""Reads TensorFlow's own formats as named arrays. A saved graph is read by running it on sample inputs."""

from __future__ import annotations

import collections
import importlib
import os
from typing import Any, Iterator, Tuple

import numpy as np
import tensorflow as tf

from ..inputs import samples
from ..inputs.absent import SIZE
from ..records.names import OPTIONAL, PIXELS
from ..records.recording import plain
from ..steadying import callbacks, sampling
from ..steadying.subgraph import reachable

Parts = Iterator[Tuple[str, Any]]
_RECORD_FRAME = 16
_v1 = tf.compat.v1
_PLACEHOLDERS = ("Placeholder", "PlaceholderV2")


def install() -> None:
    """The graphs were built under verify, so their random ops ask for a seed."""
    callbacks.answer("seed", lambda *_: np.array([1, 7], np.int64))
    sampling.install()


def checkpoint(prefix: str) -> Parts:
    reader = _v1.train.NewCheckpointReader(prefix)
    for name, dtype in sorted(reader.get_variable_to_dtype_map().items()):
        array = None if dtype == tf.variant else plain(reader.get_tensor(name))
        if array is not None:
            yield name, array


def records(path: str) -> list[Any]:
    found: list[Any] = []
    unread = os.path.getsize(path)
    for record in _v1.io.tf_record_iterator(path):
        features = tf.train.Example.FromString(record).features.feature
        kinds = {name: features[name].WhichOneof("kind") or "bytes_list" for name in features}
        lists = {name: list(getattr(features[name], kind).value) for name, kind in kinds.items()}
        arrays = {
            name: np.array(lists[name], "f") if kind == "float_list" else lists[name] for name, kind in kinds.items()
        }
        # Anything that is no plain Example has to be the same bytes.
        whole = tf.train.Example(features={"feature": dict(features)}).ByteSize() == len(record)
        found.append(arrays if whole else record)
        unread -= len(record) + _RECORD_FRAME
    if unread:
        raise ValueError("this is no file of records")
    return found


def pixels(data: bytes) -> Any:
    with tf.Graph().as_default(), _v1.Session() as session:
        return session.run(tf.image.decode_image(data))


def summaries(paths: list[str]) -> Parts:
    seen: collections.Counter[str] = collections.Counter()
    for event in (event for path in sorted(paths) for event in _v1.train.summary_iterator(path)):
        for value in event.summary.value:
            # These measure the machine and its threads.
            if value.tag.endswith("/sec") or "fraction_of_" in value.tag or "fraction_over_" in value.tag:
                continue
            key = f"{value.tag} at step {event.step}"
            seen[key] += 1
            yield from _summary(key + (f" (number {seen[key]})" if seen[key] > 1 else ""), value)


def _summary(key: str, value: Any) -> Parts:
    kind = value.WhichOneof("value")
    if kind == "simple_value":
        yield key, np.asarray(value.simple_value, np.float32)
    elif kind == "histo":
        histogram, count = value.histo, max(value.histo.num, 1)
        ends = [histogram.min, histogram.max]
        yield key, np.array(ends, np.float32)
        yield key + OPTIONAL, np.array([*ends, histogram.sum / count, (histogram.sum_squares / count) ** 0.5], "f")
    elif kind == "image":
        yield f"{key}, {PIXELS}", pixels(value.image.encoded_image_string)
    elif kind == "audio":
        yield key, np.frombuffer(value.audio.encoded_audio_string[44:], np.int16).astype(np.float16)
    elif kind == "tensor":
        array = plain(tf.make_ndarray(value.tensor))
        is_histogram = value.metadata.plugin_data.plugin_name == "histograms" and array.size
        yield key, np.array([array[0, 0], array[-1, 1]], np.float32) if is_histogram else array


def as_graph(path: str, data: bytes) -> Any:
    """The GraphDef that a file holds, or None."""
    graph = _v1.GraphDef()
    try:
        if data.startswith(b"node {"):
            importlib.import_module("google.protobuf.text_format").Parse(data.decode(), graph)
        elif path.endswith(".meta") or data.startswith(b"meta_info_def {"):
            return graph
        elif data.startswith(b"\n"):
            graph.ParseFromString(data)
    except Exception:
        return None
    return graph if graph.node and all(node.op and node.name for node in graph.node) else None


def is_frozen(graph: Any) -> bool:
    kinds = {node.op for node in graph.node}
    return bool(kinds) and not any(kind.startswith(("Variable", "VarHandle", "Iterator")) for kind in kinds)


class Graphs:
    def __init__(self, inputs: dict[str, Any], wanted: list[str], leads: bool) -> None:
        """The old side leads, and makes up the inputs. The new side is given those, and the outputs to compute."""
        self.inputs, self._wanted, self._leads = inputs, wanted, leads

    def saved_model(self, folder: str) -> Parts:
        loader = importlib.import_module("tensorflow.python.saved_model.loader_impl")
        for described in loader.parse_saved_model(folder).meta_graphs:
            tags = sorted(described.meta_info_def.tags)
            with tf.Graph().as_default() as graph, _v1.Session() as session:
                signatures = _v1.saved_model.load(session, tags, folder).signature_def
                public = sorted(name for name in signatures if not name.startswith("__"))
                for name in public:
                    inputs, outputs = (
                        {key: graph.as_graph_element(info.name) for key, info in side.items()}
                        for side in (signatures[name].inputs, signatures[name].outputs)
                    )
                    yield from self._run(session, f"{','.join(tags)} {name} ", inputs, outputs)
            if not public and (self._leads or "variables" in "".join(self._wanted)):
                yield from (("variables " + key, array) for key, array in checkpoint(folder + "/variables/variables"))

    def frozen(self, definition: Any) -> Parts:
        with tf.Graph().as_default() as graph, _v1.Session() as session:
            tf.import_graph_def(definition, name="")
            ops = [op for op in graph.get_operations() if op.outputs]
            ends = (op for op in ops if op.inputs and not any(output.consumers() for output in op.outputs))
            outputs = ends if self._leads else (op for op in ops if op.name in self._wanted)
            inputs = {op.name: op.outputs[0] for op in ops if op.type in _PLACEHOLDERS}
            yield from self._run(session, "", inputs, {op.name: op.outputs[0] for op in outputs})

    def _run(self, session: Any, prefix: str, inputs: dict[str, Any], outputs: dict[str, Any]) -> Parts:
        outputs = {key: tensor for key, tensor in outputs.items() if self._leads or prefix + key in self._wanted}
        if not outputs:
            return
        ops = reachable((tensor.op for tensor in outputs.values()), lambda op: [each.op for each in op.inputs])
        sizes = samples.batch_sizes(ops) if self._leads else [SIZE]
        for size in sizes:
            for key, tensor in inputs.items() if self._leads else ():
                self.inputs[prefix + key] = _sample(tensor, ops, size, prefix + key)
            given = {tensor: self.inputs.get(prefix + key) for key, tensor in inputs.items()}
            try:
                results = session.run(outputs, {tensor: value for tensor, value in given.items() if value is not None})
                break
            except tf.errors.InvalidArgumentError:
                if size == sizes[-1]:
                    raise
        arrays = ((prefix + key, plain(results[key])) for key in sorted(results))
        yield from ((key, array) for key, array in arrays if array is not None)


def _sample(tensor: Any, ops: Any, size: int, token: str) -> Any:
    if tensor.dtype != tf.string:
        return samples.generate(tensor, ops, {0: size}, token, switch=False)
    shape = [size] if tensor.shape.ndims is None else [length or size for length in tensor.shape.as_list()]
    parser = next((op for op in tensor.consumers() if op.type.startswith(("ParseExample", "ParseSingleEx"))), None)
    random = np.random.RandomState(0)
    items = [_example(parser, random) if parser else b"a" for _ in range(int(np.prod(shape)))]
    return np.array(items, "S").reshape(shape)


def _example(parser: Any, random: Any) -> bytes:
    """A serialized Example with a value for each dense feature that the op reads."""
    types = parser.get_attr("Tdense")
    if parser.type == "ParseSingleExample":
        keys = parser.get_attr("dense_keys")
    elif parser.type == "ParseExampleV2":
        keys = tf.get_static_value(parser.inputs[3])
    else:
        first = 2 + parser.get_attr("Nsparse")
        keys = [np.asarray(tf.get_static_value(parser.inputs[first + place])).item() for place in range(len(types))]
    example = tf.train.Example()
    for key, dtype, shape in zip(keys, types, parser.get_attr("dense_shapes")):
        feature = example.features.feature[key.decode()]
        count = int(np.prod([max(axis.size, 1) for axis in shape.dim]))
        if dtype == tf.float32:
            feature.float_list.value.extend(random.uniform(0.05, 0.95, count))
        elif dtype == tf.int64:
            feature.int64_list.value.extend(random.randint(2, size=count))
        else:
            feature.bytes_list.value.extend([b"a"] * count)
    # An array of bytes drops the zeros at an item's end, so the message must end in something else.
    last = tf.train.Example(features={"feature": {"verify": {"bytes_list": {"value": [b"a"]}}}})
    return bytes(example.SerializeToString() + last.SerializeToString())
