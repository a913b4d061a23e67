"""Summaries as serialized values that a step returns, and a writer of TensorBoard's event files."""

import os
import re
import socket
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import tensorflow as tf
from tensorflow.core.framework import summary_pb2
from tensorflow.core.util import event_pb2

from ..state.variables import active_store, required_store

Summary = summary_pb2.Summary
SummaryMetadata = summary_pb2.SummaryMetadata
HistogramProto = summary_pb2.HistogramProto
Event = event_pb2.Event

# A step that runs eagerly has no graph to keep its summaries in.
_stepped_through: deque[Any] = deque(maxlen=1000)


def wall_time() -> float:
    """Leaves `time.time` to the program, whose tests may replace it."""
    return time.time_ns() / 1e9


def scalar(name: str, tensor: Any, collections: Any = None, family: str | None = None, *, tag: str = "") -> Any:
    return _collect(tf.raw_ops.ScalarSummary(tags=tag or _tag(name, family), values=tensor), collections)


def histogram(name: str, values: Any, collections: Any = None, family: str | None = None, *, tag: str = "") -> Any:
    return _collect(tf.raw_ops.HistogramSummary(tag=tag or _tag(name, family), values=values), collections)


def image(
    name: str, tensor: Any, max_outputs: int = 3, collections: Any = None, family: str | None = None, *, tag: str = ""
) -> Any:
    summary = tf.raw_ops.ImageSummary(tag=tag or _tag(name, family), tensor=tensor, max_images=max_outputs)
    return _collect(summary, collections)


def audio(
    name: str,
    tensor: Any,
    sample_rate: Any,
    max_outputs: int = 3,
    collections: Any = None,
    family: str | None = None,
    *,
    tag: str = "",
) -> Any:
    tag, rate = tag or _tag(name, family), tf.cast(sample_rate, tf.float32)
    summary = tf.raw_ops.AudioSummaryV2(tag=tag, tensor=tensor, sample_rate=rate, max_outputs=max_outputs)
    return _collect(summary, collections)


def text(name: str, tensor: Any, collections: Any = None, *, tag: str = "") -> Any:
    metadata = SummaryMetadata(plugin_data={"plugin_name": "text"}).SerializeToString()
    summary = tf.raw_ops.TensorSummaryV2(tag=tag or _tag(name), tensor=tensor, serialized_summary_metadata=metadata)
    return _collect(summary, collections)


def tensor_summary(
    name: str,
    tensor: Any,
    summary_description: str | None = None,
    collections: Any = None,
    summary_metadata: Any = None,
    family: str | None = None,
    display_name: str | None = None,
    *,
    tag: str = "",
) -> Any:
    metadata = SummaryMetadata() if summary_metadata is None else summary_metadata
    metadata.MergeFrom(SummaryMetadata(summary_description=summary_description, display_name=display_name))
    tag, described = tag or _tag(name, family), metadata.SerializeToString()
    return _collect(
        tf.raw_ops.TensorSummaryV2(tag=tag, tensor=tensor, serialized_summary_metadata=described), collections
    )


def merge(inputs: Iterable[Any], collections: Any = None, name: str | None = None) -> Any:
    # A list of lists of equal length is accepted too.
    return _collect(tf.raw_ops.MergeSummary(inputs=tf.nest.flatten(list(inputs))), collections or [])


def merge_all(key: str = "summaries", scope: str | None = None, name: str | None = None) -> Any:
    """The summaries collected so far as one, or None if there are none."""
    if (store := active_store()) is not None or scope:
        found = (store or required_store("Gathering the summaries of a scope")).collection(key, scope)
    elif tf.executing_eagerly():
        found = [_stepped_through.popleft() for _ in range(len(_stepped_through))]
    else:
        found = tf.constant(0).graph.get_collection(key)
    return merge(found) if found else None


def _tag(name: str, family: str | None = None) -> str:
    name, family = (re.sub(r"[^-/\w.]", "_", part or "").lstrip("/") for part in (name, family))
    prefix = family and f"{family}/"
    store = active_store()
    return prefix + (prefix + name if store is None else str(store.unique_name(prefix + name)))


def _collect(summary: Any, collections: Any) -> Any:
    keys = ["summaries"] if collections is None else collections
    if (store := active_store()) is not None:
        store.collect(keys, summary)
    elif tf.is_symbolic_tensor(summary):
        summary.graph.add_to_collections(keys, summary)
    elif keys:
        _stepped_through.append(summary)
    return summary


class FileWriter:
    """Appends summaries to a new event file in `logdir`. Graphs are not written."""

    def __init__(
        self,
        logdir: Any,
        graph: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        graph_def: Any = None,
        filename_suffix: str | None = None,
    ) -> None:
        self._logdir, self._suffix = os.fspath(logdir), filename_suffix or ""
        self._lock = threading.Lock()
        self._file: Any = None
        self.reopen()

    def __enter__(self) -> "FileWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def get_logdir(self) -> str:
        return str(self._logdir)

    def reopen(self) -> None:
        if self._file is not None:
            return
        tf.io.gfile.makedirs(self._logdir or ".")
        path = os.path.join(self._logdir, f"events.out.tfevents.{int(wall_time())}.{socket.gethostname()}")
        while tf.io.gfile.exists(path + self._suffix):  # another writer started in the same second
            path += "_"
        self._file = tf.io.TFRecordWriter(path + self._suffix)
        self.add_event(Event(wall_time=wall_time(), file_version="brain.Event:2"))

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        """Takes a `Summary`, or one that is serialized."""
        summary = summary.numpy() if tf.is_tensor(summary) else summary
        event = Event(
            wall_time=wall_time(), summary=Summary.FromString(summary) if isinstance(summary, bytes) else summary
        )
        if global_step is not None:
            event.step = int(global_step)
        self.add_event(event)

    def add_event(self, event: Any) -> None:
        with self._lock:
            if self._file is None:
                tf.get_logger().warning("An event was dropped because its FileWriter is closed.")
                return
            self._file.write(event.SerializeToString())
            self._file.flush()

    def add_graph(self, graph: Any = None, global_step: Any = None, graph_def: Any = None) -> None:
        """There is no single graph to show. `tf.summary.graph` writes that of one function."""
        pass

    def flush(self) -> None:
        """Every event is already flushed when it is added."""
        pass

    def close(self) -> None:
        with self._lock:
            if self._file is not None:
                self._file.close()
                self._file = None


class FileWriterCache:
    """One writer for each folder."""

    _writers: dict[str, FileWriter] = {}

    @classmethod
    def get(cls, logdir: Any) -> FileWriter:
        if logdir not in cls._writers:
            cls._writers[logdir] = FileWriter(logdir)
        return cls._writers[logdir]

    @classmethod
    def clear(cls) -> None:
        while cls._writers:
            cls._writers.popitem()[1].close()


def summary_iterator(path: Any) -> Iterator[Any]:
    """The events in an event file, up to one that is still being written."""
    with tf.io.gfile.GFile(os.fspath(path), "rb") as file:
        # A record is its length, a checksum of that, the event, and a checksum of the event.
        while len(head := file.read(12)) == 12:
            size = int.from_bytes(head[:8], "little")
            if len(record := file.read(size + 4)) < size + 4:
                return
            yield Event.FromString(record[:size])
