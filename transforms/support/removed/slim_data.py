"""Slim's datasets, and the queues that read them."""

import contextlib
import types
from collections.abc import Iterator
from typing import Any

import tensorflow as tf
import tensorflow.compat.v1 as v1


class Dataset(types.SimpleNamespace):
    def __init__(
        self, data_sources: Any, reader: Any, decoder: Any, num_samples: Any, items_to_descriptions: Any, **more: Any
    ) -> None:
        super().__init__(data_sources=data_sources, reader=reader, decoder=decoder, num_samples=num_samples, **more)
        self.items_to_descriptions = items_to_descriptions


class DataDecoder:
    """Subclasses have `decode(data, items)` and `list_items()`."""


class DataProvider:
    def __init__(self, items_to_tensors: dict[str, Any], num_samples: Any) -> None:
        self._items_to_tensors, self._num_samples = items_to_tensors, num_samples

    def get(self, items: Any) -> list[Any]:
        if unknown := [item for item in items if item not in self._items_to_tensors]:
            raise ValueError(f"There is no item {unknown[0]}, only {list(self.list_items())}.")
        return [self._items_to_tensors[item] for item in items]

    def list_items(self) -> Any:
        return self._items_to_tensors.keys()

    def num_samples(self) -> Any:
        return self._num_samples


class DatasetDataProvider(DataProvider):
    def __init__(
        self,
        dataset: Any,
        num_readers: int = 1,
        reader_kwargs: Any = None,
        shuffle: bool = True,
        num_epochs: int | None = None,
        common_queue_capacity: int = 256,
        common_queue_min: int = 128,
        record_key: str = "record_key",
        seed: int | None = None,
        scope: Any = None,
    ) -> None:
        readers = (dataset.reader, num_epochs, num_readers, reader_kwargs, shuffle)
        sizes = (common_queue_capacity, common_queue_min)
        key, data = parallel_read(dataset.data_sources, *readers, None, *sizes, seed, scope)
        items = dataset.decoder.list_items()
        decoded = dict(zip(items, dataset.decoder.decode(data, items), strict=True))
        super().__init__({**decoded, record_key: key}, dataset.num_samples)


def get_data_files(data_sources: Any) -> list[str]:
    found: list[str] = []
    for source in tf.nest.flatten(data_sources):
        found += tf.io.gfile.glob(source) if set(source) & set("*?[") else [source]
    if not found:
        raise ValueError(f"There are no files at {data_sources}.")
    return found


def _keep_filled(queue: Any, capacity: int, steps: list[Any]) -> None:
    v1.train.add_queue_runner(v1.train.QueueRunner(queue, steps))
    v1.summary.scalar(f"fraction_of_{capacity}_full", tf.cast(queue.size(), tf.float32) / capacity)


def parallel_read(
    data_sources: Any,
    reader_class: Any,
    num_epochs: int | None = None,
    num_readers: int = 4,
    reader_kwargs: Any = None,
    shuffle: bool = True,
    dtypes: Any = None,
    capacity: int = 256,
    min_after_dequeue: int = 128,
    seed: int | None = None,
    scope: Any = None,
) -> Any:
    """The key and the value of the next record."""
    with v1.name_scope(scope, "parallel_read"):
        files = v1.train.string_input_producer(
            get_data_files(data_sources), num_epochs, shuffle, seed, name="filenames"
        )
        kinds = dtypes or [tf.string, tf.string]
        if shuffle:
            queue = tf.queue.RandomShuffleQueue(capacity, min_after_dequeue, kinds, seed=seed)
        else:
            queue = tf.queue.FIFOQueue(capacity, kinds)
        readers = [reader_class(**(reader_kwargs or {})) for _ in range(num_readers)]
        _keep_filled(queue, capacity, [queue.enqueue(reader.read(files)) for reader in readers])
        return queue.dequeue()


def single_pass_read(data_sources: Any, reader_class: Any, reader_kwargs: Any = None, scope: Any = None) -> Any:
    with v1.name_scope(scope, "single_pass_read"):
        files = v1.train.string_input_producer(get_data_files(data_sources), 1, False, capacity=1, name="filenames")
        return reader_class(**(reader_kwargs or {})).read(files)


def prefetch_queue(
    tensors: Any,
    capacity: int = 8,
    num_threads: int = 1,
    dynamic_pad: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    names = sorted(tensors) if isinstance(tensors, dict) else None
    kinds, shapes = zip(*((part.dtype, part.shape) for part in tf.nest.flatten(tensors)), strict=True)
    with v1.name_scope(name, "prefetch_queue"):
        kind = tf.queue.PaddingFIFOQueue if dynamic_pad else tf.queue.FIFOQueue
        queue = kind(capacity, list(kinds), list(shapes), names, shared_name)
        _keep_filled(queue, capacity, [queue.enqueue(tensors)] * num_threads)
        return queue


@contextlib.contextmanager
def QueueRunners(session: Any) -> Iterator[None]:
    coordinator = tf.train.Coordinator()
    threads = v1.train.start_queue_runners(session, coordinator)
    try:
        yield
    finally:
        coordinator.request_stop()
        coordinator.join(threads, ignore_live_threads=True)
