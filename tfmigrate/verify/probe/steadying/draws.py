"""Lets verify choose the outcome of each TensorFlow random op, each time that it runs.

An op becomes its stateless twin, whose seed is asked for at run time. The question carries an identity taken from
the op's own seeds, which repeats exactly when the real op would have repeated its values. So a fixed seed shows.
"""

from __future__ import annotations

import importlib
import os
import zlib
from typing import Any, Callable, NamedTuple

import numpy as np
import tensorflow as tf

from ..records.places import Places, frames
from . import callbacks, sampling

# Random ops that are left as they are, so two runs that use them cannot be compared.
UNPINNED = frozenset(
    {
        "FixedUnigramCandidateSampler",
        "LearnedUnigramCandidateSampler",
        "ParameterizedTruncatedNormal",
        "RandomGamma",
        "RandomPoissonV2",
        "RandomShuffleQueueV2",
        "RandomStandardNormal",
        "TruncatedNormal",
    }
)
# The numbers of the ops in a loaded graph start here.
_LOADED = 1 << 40
_PIPELINE_FILES = ("structured_function.py", "dataset_ops.py")
_INITIALIZING_FILES = ("resource_variable_ops.py", "random_initializers.py", "init_ops_v2.py", "init_ops.py")


class Draw(NamedTuple):
    kind: str
    size: int
    # Counts the random ops in the order that the program made them.
    op: int
    identity: str
    stack: list[Any]
    # "graph", "eager", "initializer" (eager, for a variable) or "pipeline" (in tf.data, ahead of the steps).
    context: str


def key_for(*parts: Any) -> int:
    return zlib.crc32(repr(parts).encode())


def _ops(name: str) -> Any:
    return importlib.import_module("tensorflow.python.ops." + name)


class Draws:
    def __init__(self, places: Places, choose: Callable[[Draw], int]) -> None:
        self.places, self.choose = places, choose
        self.number_of: dict[Any, int] = {}
        # Above 0 while traced ops are run again, to give a variable its initial value.
        self.initializing = 0
        # For each op: where it was made, and in what context.
        self._made: list[tuple[list[Any], str]] = []
        # Tells this process's ops from those in a graph that an earlier command saved.
        self._process = int.from_bytes(os.urandom(7), "big")
        self._stateful = _ops("gen_random_ops")
        self._uniform = self._stateful.random_uniform

    def install(self, by_contest: bool) -> None:
        callbacks.answer("seed", self._answer)
        sampling.install()
        stateless = _ops("gen_stateless_random_ops")
        uniform = stateless.stateless_random_uniform
        floats = {
            "uniform": ("random_uniform", "stateless_random_uniform"),
            "normal": ("random_standard_normal", "stateless_random_normal"),
            "truncated normal": ("truncated_normal", "stateless_truncated_normal"),
        }
        for kind, (name, twin) in floats.items():
            self._pin_floats(kind, name, twin, getattr(stateless, twin))
        self._pin_choices(stateless, uniform if by_contest else None)
        self._pin_samplers()
        self._pin_crops()

    def _seed(self, kind: str, shape: Any, identity: Any) -> Any:
        op = np.array([self._process, len(self._made)], np.int64)
        self._made.append((self.places.here(), _context()))
        size = tf.reduce_prod(tf.cast(tf.convert_to_tensor(shape), tf.int64))
        if tf.executing_eagerly():
            return self._answer(op, kind.encode(), np.asarray(size), np.asarray(identity))
        # The last input stops constant folding.
        inputs = [op, kind, size, identity, self._uniform([1], tf.float32, seed=1, seed2=1)]
        (seed,) = callbacks.ask("seed", inputs, [tf.int64])
        seed.set_shape([2])
        self.number_of[seed.op] = int(op[1])
        return seed

    def _answer(self, op: Any, kind: Any, size: Any, identity: Any, _: Any = None) -> Any:
        process, number = map(int, op)
        stack, context = self._made[number] if process == self._process else ([], "graph")
        number += 0 if process == self._process else _LOADED
        context = "initializer" if self.initializing else context
        draw = Draw(sampling.text(kind), int(size), number, np.asarray(identity).tobytes().hex(), stack, context)
        return np.array([self.choose(draw), 7], np.int64)

    def _stream(self, seed: int, seed2: int) -> Any:
        return self._uniform([4], tf.float32, seed=seed, seed2=seed2)

    def _pin_floats(self, kind: str, name: str, twin_name: str, twin: Any) -> None:
        def stateful(shape: Any, dtype: Any, seed: int = 0, seed2: int = 0, name: Any = None) -> Any:
            return twin(shape, self._seed(kind, shape, self._stream(seed, seed2)), dtype, name)

        def seeded(shape: Any, seed: Any, dtype: Any = tf.float32, name: Any = None) -> Any:
            return twin(shape, self._seed(kind, shape, tf.cast(seed, tf.int64)), dtype, name)

        def keyed(shape: Any, key: Any, counter: Any, alg: Any, dtype: Any = tf.float32, name: Any = None) -> Any:
            return twin(shape, self._seed(kind, shape, _joined(key, counter)), dtype, name)

        setattr(self._stateful, name, stateful)
        setattr(_ops("gen_stateless_random_ops"), twin_name, seeded)
        if not tf.__version__.startswith("1."):
            setattr(_ops("gen_stateless_random_ops_v2"), twin_name + "_v2", keyed)

    def _pin_choices(self, stateless: Any, uniform: Any) -> None:
        integers, classes = stateless.stateless_random_uniform_int, stateless.stateless_multinomial

        def uniform_int(shape: Any, minval: Any, maxval: Any, seed: int = 0, seed2: int = 0, name: Any = None) -> Any:
            return integers(shape, self._seed("integer", shape, self._stream(seed, seed2)), minval, maxval, name)

        def keyed_int(shape: Any, key: Any, counter: Any, alg: Any, minval: Any, maxval: Any, name: Any = None) -> Any:
            return integers(shape, self._seed("integer", shape, _joined(key, counter)), minval, maxval, name)

        def seeded_classes(logits: Any, num_samples: Any, seed: Any, output_dtype: Any = None, name: Any = None) -> Any:
            pinned = self._seed("categorical", [tf.shape(logits)[0], num_samples], seed)
            drawn = classes(logits, num_samples, pinned, output_dtype or tf.int64, name)
            if uniform is None:
                return drawn
            # Rounding often tips a draw among thousands of classes, but hardly ever one by the Gumbel-max method.
            noise = -tf.math.log(-tf.math.log(uniform(tf.shape(logits), pinned, tf.float32) + 1e-20))
            winners = tf.argmax(tf.cast(logits, tf.float32) + noise, 1, output_type=drawn.dtype)[:, None]
            return drawn + tf.cast(tf.equal(num_samples, 1), drawn.dtype) * (winners - drawn)

        def multinomial(logits: Any, num_samples: Any, seed: int = 0, seed2: int = 0, **rest: Any) -> Any:
            return seeded_classes(logits, num_samples, self._stream(seed, seed2), **rest)

        def shuffle(value: Any, seed: int = 0, seed2: int = 0, name: Any = None) -> Any:
            value = tf.convert_to_tensor(value)
            if value.shape.ndims == 0:
                return value
            rows = tf.shape(value)[:1]
            ranks = self._stateful.random_uniform(rows, tf.float32, seed, seed2)
            shuffled = tf.gather(value, tf.nn.top_k(ranks, rows[0]).indices, name=name)
            shuffled.set_shape(value.shape)
            return shuffled

        self._stateful.random_uniform_int = uniform_int
        self._stateful.multinomial = multinomial
        self._stateful.random_shuffle = shuffle
        stateless.stateless_multinomial = seeded_classes
        if not tf.__version__.startswith("1."):
            _ops("gen_stateless_random_ops_v2").stateless_random_uniform_int_v2 = keyed_int

    def _pin_samplers(self) -> None:
        """The negative samples of `nce_loss` and `sampled_softmax_loss`."""

        def sampler(kind: str) -> Any:
            def sample(true_classes: Any, num_true: int, count: int, unique: bool, top: int, **rest: Any) -> Any:
                true = tf.convert_to_tensor(true_classes, tf.int64)
                seed = self._seed(kind, [count], self._stream(rest.get("seed", 0), rest.get("seed2", 0)))
                inputs = [kind, true, count, unique, np.int64(top), seed[0]]
                results = callbacks.ask("candidates", inputs, [tf.int64, tf.float32, tf.float32])
                for result, shape in zip(results, ([count], true.shape, [count])):
                    result.set_shape(shape)
                return tuple(results)

            return sample

        for kind in ("log_uniform", "uniform"):
            setattr(_ops("gen_candidate_sampling_ops"), kind + "_candidate_sampler", sampler(kind + " candidate"))

    def _pin_crops(self) -> None:
        def crop(image_size: Any, bounding_boxes: Any, seed: int = 0, seed2: int = 0, **rest: Any) -> Any:
            size = tf.convert_to_tensor(image_size)
            ranges = [rest.get("aspect_ratio_range") or (0.75, 1.33), rest.get("area_range") or (0.05, 1.0)]
            drawn = self._seed("crop", [4], self._stream(seed, seed2))[0]
            inputs = [size, bounding_boxes, rest["min_object_covered"], np.array(ranges, np.float64), drawn]
            results = callbacks.ask("crop", inputs, [size.dtype, size.dtype, tf.float32])
            for result, shape in zip(results, ([3], [3], [1, 1, 4])):
                result.set_shape(shape)
            return _Crop(*results)

        _ops("gen_image_ops").sample_distorted_bounding_box_v2 = crop


class _Crop(NamedTuple):
    begin: Any
    size: Any
    bboxes: Any


def _context() -> str:
    files = {os.path.basename(frame.f_code.co_filename) for frame in frames()}
    if tf.executing_eagerly():
        return "initializer" if files.intersection(_INITIALIZING_FILES) else "eager"
    return "pipeline" if files.intersection(_PIPELINE_FILES) else "graph"


def _joined(key: Any, counter: Any) -> Any:
    return tf.concat([tf.bitcast(key, tf.int64), tf.bitcast(counter, tf.int64)], 0)
