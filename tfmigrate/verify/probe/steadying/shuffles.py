"""Turns `Dataset.shuffle` off, since no seed gives one order on both versions, and notes the order of each pass."""

from __future__ import annotations

import importlib
from typing import Any

import numpy as np
import tensorflow as tf

from ..records.places import Places
from . import callbacks

# Two shuffles of this many items hardly ever agree by chance.
_ITEMS = 16


class Shuffles:
    def __init__(self, places: Places) -> None:
        self._places = places
        self.requests: list[dict[str, Any]] = []
        # For each pass over a shuffled data set, the order that it would have given to `_ITEMS` items.
        self.orders: list[str] = []

    def note(self) -> None:
        self.requests.append({"stack": self._places.here()})

    def _note_order(self, items: Any) -> Any:
        self.orders.append("".join(f"{item:x}" for item in items))
        return np.int64(0)

    def install(self) -> None:
        datasets = importlib.import_module("tensorflow.python.data.ops.dataset_ops").DatasetV2
        real = datasets.shuffle
        callbacks.answer("order", self._note_order)

        def noted(items: Any) -> Any:
            return tf.reshape(callbacks.ask("order", [items], [tf.int64])[0], [])

        def shuffle(dataset: Any, buffer_size: Any, *args: Any, **kwargs: Any) -> Any:
            self.note()
            # A stand-in is shuffled with the real op and its seeds, once for each pass over the data.
            order = real(datasets.range(_ITEMS), _ITEMS, *args, **kwargs).batch(_ITEMS).map(noted)
            endless = order.concatenate(datasets.range(1).repeat())
            return datasets.zip((dataset, endless)).map(lambda element, _: element)

        datasets.shuffle = shuffle
