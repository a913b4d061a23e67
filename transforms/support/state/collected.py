"""Named lists of variables, tensors and updates that a builder fills as it goes."""

import collections
import contextlib
import re
import threading
from collections.abc import Iterator
from typing import Any

import tensorflow as tf

from .updates import Update


class GraphKeys:
    """The standard names of collections."""

    GLOBAL_VARIABLES = VARIABLES = "variables"
    LOCAL_VARIABLES = "local_variables"
    METRIC_VARIABLES = "metric_variables"
    MODEL_VARIABLES = "model_variables"
    MOVING_AVERAGE_VARIABLES = "moving_average_variables"
    TRAINABLE_VARIABLES = "trainable_variables"
    TRAINABLE_RESOURCE_VARIABLES = "trainable_resource_variables"
    GLOBAL_STEP = "global_step"
    WEIGHTS = "weights"
    BIASES = "biases"
    ACTIVATIONS = "activations"
    LOSSES = "losses"
    REGULARIZATION_LOSSES = "regularization_losses"
    SUMMARIES = "summaries"
    UPDATE_OPS = "update_ops"
    TRAIN_OP = "train_op"


class _Run:
    """What one run of a builder has added."""

    def __init__(self, items: dict[str, list[Any]]) -> None:
        self.items = items
        self.names: dict[int, str] = {}
        self.repeats: collections.Counter[tuple[str, int]] = collections.Counter()


class OpenRuns(threading.local):
    def __init__(self) -> None:
        self.stack: list[_Run] = []

    @contextlib.contextmanager
    def open(self, items: dict[str, list[Any]] | None) -> Iterator[dict[str, list[Any]]]:
        self.stack.append(_Run({} if items is None else items))
        try:
            yield self.stack[-1].items
        finally:
            self.stack.pop()


class Collections:
    """Variables and plain values last. Tensors and updates belong to the innermost open run."""

    def __init__(self, runs: OpenRuns) -> None:
        self.runs = runs
        self.lasting: dict[str, list[Any]] = collections.defaultdict(list)
        self.regularized: list[tuple[Any, Any]] = []

    def add(self, key: str, value: Any, name: str) -> None:
        run = self.runs.stack[-1] if self.runs.stack else None
        parts = tf.nest.flatten(value)
        if run is None:
            if not any(map(_is_traced, parts)):
                self.lasting[key].append(value)
        elif any(isinstance(part, tf.Tensor) or _is_traced(part) for part in parts):
            run.items.setdefault(key, []).append(value)
            run.names[id(value)] = value.name if tf.is_symbolic_tensor(value) else name
        else:
            # Running a builder again must not double what its first run added.
            run.repeats[key, id(value)] += 1
            if run.repeats[key, id(value)] > sum(item is value for item in self.lasting[key]):
                self.lasting[key].append(value)

    def clear(self, key: str) -> None:
        for items in [self.lasting, *(run.items for run in self.runs.stack[-1:])]:
            items.pop(key, None)

    def read(self, key: str, scope: str | None) -> list[Any]:
        def in_scope(name: Any) -> bool:
            return scope is None or (isinstance(name, str) and re.match(scope, name) is not None)

        found = []
        if key == GraphKeys.REGULARIZATION_LOSSES:
            penalties = (penalty(variable) for variable, penalty in self.regularized if in_scope(variable.name))
            found += [penalty for penalty in penalties if penalty is not None]
        found += [item for item in self.lasting.get(key, ()) if in_scope(getattr(item, "name", None))]
        for run in self.runs.stack[-1:]:
            items = run.items.get(key, ())
            found += [item for item in items if in_scope(run.names.get(id(item), getattr(item, "name", None)))]
        return found


def _is_traced(value: Any) -> bool:
    if isinstance(value, tf.SparseTensor | tf.IndexedSlices):
        value = value.values
    return isinstance(value, Update) or bool(tf.is_symbolic_tensor(value))
