"""Attention that moves through its memory from left to right."""

from typing import Any

import numpy as np
import tensorflow as tf

from ..state.weight_store import store
from .attention import BahdanauAttention, LuongAttention


def safe_cumprod(x: Any, *args: Any, **options: Any) -> Any:
    """The running product of chances, through their logarithms."""
    x = tf.convert_to_tensor(x)
    return tf.exp(tf.cumsum(tf.math.log(tf.clip_by_value(x, np.finfo(x.dtype.name).tiny, 1)), *args, **options))


def monotonic_attention(p_choose_i: Any, previous_attention: Any, mode: str) -> Any:
    """The chance to stop at each place, when going on from where the last step stopped."""
    stop, previous = tf.convert_to_tensor(p_choose_i), tf.convert_to_tensor(previous_attention)
    if mode == "hard":
        stop *= tf.cumsum(previous, 1)
        return stop * tf.math.cumprod(1 - stop, 1, exclusive=True)
    if mode == "parallel":
        passed = safe_cumprod(1 - stop, 1, exclusive=True)
        return stop * passed * tf.cumsum(previous / tf.clip_by_value(passed, 1e-10, 1.0), 1)
    if mode != "recursive":
        raise ValueError(f"The mode is recursive, parallel or hard, not {mode!r}.")
    steps = (tf.transpose(tf.roll(1 - stop, 1, 1)), tf.transpose(previous))
    return stop * tf.transpose(tf.scan(lambda here, step: here * step[0] + step[1], steps, tf.zeros_like(stop[:, 0])))


class _Monotonic:
    _alignments_size: Any
    _probability_fn: Any
    _start: Any

    def _start_monotonic(self, given: dict[str, Any]) -> None:
        noise, mode = given["sigmoid_noise"], given["mode"]

        def probabilities(scores: Any, previous: Any) -> Any:
            if noise > 0:
                scores += noise * tf.random.normal(tf.shape(scores), 0, 1, scores.dtype, given["sigmoid_noise_seed"])
            stop = tf.cast(scores > 0, scores.dtype) if mode == "hard" else tf.sigmoid(scores)
            return monotonic_attention(stop, previous, mode)

        memory = (given["num_units"], given["memory"], given["memory_sequence_length"])
        self._start(*memory, probabilities, given["dtype"], score_mask_value=given["score_mask_value"])
        self._score_bias_init = given["score_bias_init"]

    def _scores(self, query: Any) -> Any:
        scores = super()._scores(query)  # type: ignore[misc]
        return scores + store.get("attention_score_bias", dtype=scores.dtype, initializer=self._score_bias_init)

    def initial_alignments(self, batch_size: Any, dtype: Any) -> Any:
        return tf.one_hot(tf.zeros([batch_size], tf.int32), self._alignments_size, dtype=dtype)


class BahdanauMonotonicAttention(_Monotonic, BahdanauAttention):
    _default_scope = "bahdanau_monotonic_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        normalize: bool = False,
        score_mask_value: Any = None,
        sigmoid_noise: float = 0.0,
        sigmoid_noise_seed: int | None = None,
        score_bias_init: float = 0.0,
        mode: str = "parallel",
        dtype: Any = None,
        name: Any = "BahdanauMonotonicAttention",
    ) -> None:
        self._start_monotonic(locals())
        self._normalize = normalize


class LuongMonotonicAttention(_Monotonic, LuongAttention):
    _default_scope = "luong_monotonic_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        scale: bool = False,
        score_mask_value: Any = None,
        sigmoid_noise: float = 0.0,
        sigmoid_noise_seed: int | None = None,
        score_bias_init: float = 0.0,
        mode: str = "parallel",
        dtype: Any = None,
        name: Any = "LuongMonotonicAttention",
    ) -> None:
        self._start_monotonic(locals())
        self._scale = scale
