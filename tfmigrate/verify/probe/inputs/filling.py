"""Puts samples in the place of absent inputs: the old side makes them, and the new side looks them up by token."""

from __future__ import annotations

import collections
import inspect
from typing import Any

import numpy as np
import tensorflow as tf

from ..records.places import Places
from ..records.recording import Recording
from ..watching.sessions import Run
from . import samples
from .absent import SIZE, NoData, token_of


class Maker:
    def __init__(self, places: Places, inputs: str | None) -> None:
        self._places = places
        self._given = dict(np.load(inputs, allow_pickle=False)) if inputs else {}
        self.unused = set(self._given)
        self._made: dict[Any, Any] = {}
        self._batches: dict[Any, int] = {}
        self._switches: collections.Counter[str] = collections.Counter()

    def fill(self, run: Run) -> dict[str, str]:
        """Returns the token of each feed that it replaced."""
        tokens = {name: token for name, token in zip(run.feeds, map(token_of, run.feeds.values())) if token}
        wanted = {name: token for name, token in tokens.items() if not self._take_given(run, name)}
        if not wanted:
            return tokens
        free: dict[int, int] = {}
        for name in set(run.feeds) - set(wanted):
            free.update(samples.free_lengths(run.tensor(name), np.shape(run.feeds[name])))
        self._switches.update(wanted.keys())
        if 0 not in free and run.graph not in self._batches:
            self._batches[run.graph] = self._working_batch(run, wanted, free)
        self._generate(run, wanted, {0: self._batches.get(run.graph, SIZE), **free})
        return tokens

    def _take_given(self, run: Run, name: str) -> bool:
        op = run.tensor(name).op
        for label in (op.name, *self._places.labels(self._places.of_op(op))):
            if label in self._given:
                run.feeds[name] = self._given[label]
                self.unused.discard(label)
                return True
        return False

    def _generate(self, run: Run, wanted: dict[str, str], free: dict[int, int]) -> None:
        for name, token in wanted.items():
            sample = samples.generate(run.tensor(name), run.graph.ops, free, token, self._switches[name] % 2 == 1)
            run.feeds[name] = self._made.setdefault((token, sample.shape, sample.dtype), sample)

    def _working_batch(self, run: Run, wanted: dict[str, str], free: dict[int, int]) -> int:
        for size in samples.batch_sizes(run.graph.ops) if run.graph.repeatable else ():
            self._generate(run, wanted, {**free, 0: size})
            if run.would_work():
                return size
        return SIZE


class Finder:
    def __init__(self, old: Recording) -> None:
        self._old = old
        self._feeds = collections.defaultdict(list)
        for number, run in enumerate(old["runs"]):
            for feed in run["feeds"]:
                self._feeds[feed["token"]].append((number, feed["array"]))

    def sample(self, value: Any, position: int, spec: Any = None) -> Any:
        """What the old side fed for `value`, at or soon after run `position`. Any other value comes back as it is."""
        token = token_of(value)
        if token is None:
            return value
        found = self._feeds.get(token)
        if not found and isinstance(value, (list, tuple)):
            return tf.nest.map_structure(lambda part: self.sample(part, position), value)
        if not found:
            raise NoData("the old side had no sample for this input")

        def misfit(feed: Any) -> Any:
            fits = not isinstance(getattr(spec, "shape", None), tf.TensorShape) or (
                spec.shape.is_compatible_with(feed[1]["shape"]) and spec.dtype == np.dtype(feed[1]["dtype"])
            )
            return not fits, feed[0] < position, abs(feed[0] - position)

        return self._old.array(min(found, key=misfit)[1])

    def arguments(self, function: Any, args: Any, kwargs: Any, position: int) -> tuple[Any, Any]:
        specs = list(getattr(function, "input_signature", None) or ())
        by_name = dict(zip(inspect.signature(function.python_function).parameters, specs)) if specs else {}
        return (
            [self.sample(value, position, spec) for value, spec in zip(args, [*specs, *[None] * len(args)])],
            {name: self.sample(value, position, by_name.get(name)) for name, value in kwargs.items()},
        )
