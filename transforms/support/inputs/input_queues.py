"""Producers, readers and batches of TensorFlow 1's input queues, as `tf.data` pipelines that need no threads.

Each call gives the next element. `batch` moves the operations between a reader and itself into a `Dataset.map`.
"""

from collections.abc import Iterable
from typing import Any

import tensorflow as tf

from ..state.initial_values import evaluate, value_now
from ..state.variables import reject
from ..state.weight_store import store
from .iterators import make_one_shot_iterator


class Source:
    """A dataset that is read one element at a time."""

    def __init__(self, dataset: Any) -> None:
        self.dataset, self.iterator = dataset, make_one_shot_iterator(dataset)

    def dequeue(self, name: Any = None) -> Any:
        element = self.iterator.get_next()
        if tf.is_symbolic_tensor(first := tf.nest.flatten(element)[0]):
            first.op.input_source = self
        return element

    def dequeue_many(self, n: int, name: Any = None) -> Any:
        return batch([self.dequeue()], n)

    def dequeue_up_to(self, n: int, name: Any = None) -> Any:
        return batch([self.dequeue()], n, allow_smaller_final_batch=True)


def input_producer(
    input_tensor: Any,
    element_shape: Any = None,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    *unused: Any,
    **unused_options: Any,
) -> Source:
    """The rows of a tensor, in a new order for each epoch if they are shuffled."""
    rows = value_now(input_tensor)
    if not len(rows):
        raise ValueError("There is nothing to read.")
    with tf.init_scope():
        epochs = tf.data.Dataset.from_tensors(rows).repeat(num_epochs)
        return Source((epochs.map(lambda rows: tf.random.shuffle(rows, seed)) if shuffle else epochs).unbatch())


def string_input_producer(string_tensor: Any, *args: Any, **options: Any) -> Source:
    return input_producer(value_now(string_tensor, tf.string), None, *args, **options)


def range_input_producer(limit: Any, *args: Any, **options: Any) -> Source:
    return input_producer(tf.range(limit), None, *args, **options)


def slice_input_producer(tensor_list: Iterable[Any], *args: Any, **options: Any) -> list[Any]:
    tensors = [value_now(tensor) for tensor in tensor_list]
    index = range_input_producer(len(tensors[0]), *args, **options).dequeue()
    return [tf.gather(tensor, index) for tensor in tensors]


class _Reader:
    def __init__(self, name: Any = None) -> None:
        self._sources: dict[Source, Source] = {}

    def read(self, queue: Source, name: Any = None) -> Any:
        """The next (key, record) of the files that `queue` names."""
        return self._next(queue, self._records)

    def read_up_to(self, queue: Source, num_records: Any, name: Any = None) -> Any:
        """The next (keys, records). They all come from one file."""
        count = value_now(num_records).numpy().item()
        return self._next(queue, lambda path: self._records(path).batch(count))

    def _next(self, queue: Source, read_file: Any) -> Any:
        if queue not in self._sources:
            with tf.init_scope():
                self._sources[queue] = Source(queue.dataset.flat_map(read_file))
        return self._sources[queue].dequeue()

    def _records(self, path: Any) -> Any:
        raise NotImplementedError


def _key(path: Any, number: Any) -> Any:
    return tf.strings.join([path, tf.strings.as_string(number)], ":")


class IdentityReader(_Reader):
    def _records(self, path: Any) -> Any:
        return tf.data.Dataset.from_tensors((path, path))


class WholeFileReader(_Reader):
    def _records(self, path: Any) -> Any:
        return tf.data.Dataset.from_tensors((path, tf.io.read_file(path)))


class TextLineReader(_Reader):
    def __init__(self, skip_header_lines: int | None = None, name: Any = None) -> None:
        super().__init__()
        self._skipped = skip_header_lines or 0

    def _records(self, path: Any) -> Any:
        lines = tf.data.TextLineDataset(path).enumerate(1).skip(self._skipped)
        return lines.map(lambda number, line: (_key(path, number), line))


class FixedLengthRecordReader(_Reader):
    def __init__(
        self,
        record_bytes: int,
        header_bytes: int | None = None,
        footer_bytes: int | None = None,
        hop_bytes: int | None = None,
        name: Any = None,
        encoding: str | None = None,
    ) -> None:
        reject(hop_bytes=hop_bytes)
        super().__init__()
        self._layout = (record_bytes, header_bytes, footer_bytes, None, encoding)

    def _records(self, path: Any) -> Any:
        records = tf.data.FixedLengthRecordDataset(path, *self._layout).enumerate()
        return records.map(lambda number, record: (_key(path, number), record))


class TFRecordReader(_Reader):
    def __init__(self, name: Any = None, options: Any = None) -> None:
        super().__init__()
        self._compression = tf.io.TFRecordOptions.get_compression_type_string(options)

    def _records(self, path: Any) -> Any:
        def keyed(offset: Any, record: Any) -> Any:
            framing = 16  # a length and two checksums
            return offset + tf.cast(tf.strings.length(record), tf.int64) + framing, (_key(path, offset), record)

        return tf.data.TFRecordDataset(path, self._compression).scan(tf.constant(0, tf.int64), keyed)


def _examples(tensors: list[Any]) -> Any:
    """The values that the tensors take for each element of the sources that they are computed from."""
    graph, needed, pending = tensors[0].graph, set(), [tensor.op for tensor in tensors]
    while pending:
        if (op := pending.pop()) not in needed:
            needed.add(op)
            pending += [] if hasattr(op, "input_source") else [*(item.op for item in op.inputs), *op.control_inputs]
    ops = [op for op in graph.get_operations() if op in needed]
    reads = [op for op in ops if hasattr(op, "input_source")]
    reject(reading_twice_for_one_example=len({op.input_source for op in reads}) < len(reads))
    functions = graph.as_graph_def()
    del functions.node[:]

    def compute(_: Any, *elements: Any) -> Any:
        tf.graph_util.import_graph_def(functions)
        copies = {op: tf.nest.flatten(element) for op, element in zip(reads, elements, strict=True)}
        made: dict[Any, Any] = {}
        for op in (op for op in ops if op not in reads):
            if not op.inputs and op.type != "Const":
                with tf.init_scope():
                    copies[op] = [evaluate(output) for output in op.outputs]
                continue
            inputs = [copies[item.op][item.value_index] for item in op.inputs]
            with tf.control_dependencies([made[other] for other in op.control_inputs if other in made]):
                made[op] = tf.constant(0).graph.create_op(op.type, inputs, attrs=dict(op.node_def.attr))
            copies[op] = list(made[op].outputs)
        return tuple(tf.ensure_shape(copies[item.op][item.value_index], item.shape) for item in tensors)

    store.space.iterators[f"graph {id(graph)}"] = graph  # it owns the Python functions that the copies call
    with tf.init_scope():
        for source in (op.input_source for op in reads if op.input_source.iterator.is_new):
            source.iterator.start_now(source.dataset.repeat())  # the trace still reads it, which must not end the input
        endless = tf.data.Dataset.from_tensors(0).repeat()
        return tf.data.Dataset.zip((endless, *(op.input_source.dataset for op in reads))).map(compute)


def _batches(tensors: Any, size: Any, many: bool, shapes: Any, pads: bool, keeps_rest: bool, mix: Any = None) -> Any:
    parts = [tensors[key] for key in sorted(tensors)] if isinstance(tensors, dict) else list(tensors)
    reject(sparse_tensors=any(isinstance(part, tf.SparseTensor) for part in parts), eager_use=tf.executing_eagerly())
    examples, size = _examples([tf.identity(part) for part in parts]), value_now(size).numpy().item()
    with tf.init_scope():
        examples = examples.unbatch() if many else examples
        if shapes and not pads:
            examples = examples.map(lambda *values: tuple(map(tf.ensure_shape, values, shapes)))
        examples = mix(examples) if mix else examples
        source = Source((examples.padded_batch if pads else examples.batch)(size, drop_remainder=not keeps_rest))
    batches = list(source.dequeue())
    if isinstance(tensors, dict):
        return dict(zip(sorted(tensors), batches, strict=True))
    return batches[0] if len(batches) == 1 else batches


def batch(
    tensors: Any,
    batch_size: Any,
    num_threads: int = 1,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: Any = None,
    name: Any = None,
) -> Any:
    """Keeps the order of the examples, as one thread did."""
    return _batches(tensors, batch_size, enqueue_many, shapes, dynamic_pad, allow_smaller_final_batch)


def shuffle_batch(
    tensors: Any,
    batch_size: Any,
    capacity: int,
    min_after_dequeue: int,
    num_threads: int = 1,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: Any = None,
    name: Any = None,
) -> Any:
    """Draws from `capacity` waiting examples. With threads, the order depended on their timing."""

    def mix(examples: Any) -> Any:
        return examples.shuffle(capacity, seed)

    return _batches(tensors, batch_size, enqueue_many, shapes, False, allow_smaller_final_batch, mix)
