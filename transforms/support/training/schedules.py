"""Learning rates as functions of the step. Each returns the rate now, so call it inside the training step."""

import math
from collections.abc import Sequence
from typing import Any

import tensorflow as tf


def _in_type_of_rate(learning_rate: Any, *values: Any) -> list[Any]:
    rate = tf.convert_to_tensor(learning_rate)
    return [rate, *(tf.cast(tf.convert_to_tensor(value), rate.dtype) for value in values)]


def exponential_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False, name: Any = None
) -> Any:
    rate, step, period, factor = _in_type_of_rate(learning_rate, global_step, decay_steps, decay_rate)
    return rate * factor ** (tf.floor(step / period) if staircase else step / period)


def natural_exp_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False, name: Any = None
) -> Any:
    return exponential_decay(learning_rate, global_step, decay_steps, tf.exp(tf.negative(decay_rate)), staircase)


def inverse_time_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, decay_rate: Any, staircase: bool = False, name: Any = None
) -> Any:
    rate, step, period, factor = _in_type_of_rate(learning_rate, global_step, decay_steps, decay_rate)
    return rate / (1 + factor * (tf.floor(step / period) if staircase else step / period))


def piecewise_constant(x: Any, boundaries: Sequence[Any], values: Sequence[Any], name: Any = None) -> Any:
    """`values[0]` up to and including `boundaries[0]`, then the next value, and so on."""
    if len(values) != len(boundaries) + 1:
        raise ValueError("There must be one more value than there are boundaries.")
    x = tf.convert_to_tensor(x)
    passed = tf.math.count_nonzero([x > tf.cast(boundary, x.dtype) for boundary in boundaries])
    return tf.gather(tf.stack(list(values)), passed)


def polynomial_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    end_learning_rate: Any = 0.0001,
    power: Any = 1.0,
    cycle: bool = False,
    name: Any = None,
) -> Any:
    rate, step, period, end, power = _in_type_of_rate(learning_rate, global_step, decay_steps, end_learning_rate, power)
    if cycle:
        period *= tf.maximum(tf.math.ceil(step / period), 1)
    return (rate - end) * (1 - tf.minimum(step, period) / period) ** power + end


def cosine_decay(learning_rate: Any, global_step: Any, decay_steps: Any, alpha: Any = 0.0, name: Any = None) -> Any:
    rate, step, period = _in_type_of_rate(learning_rate, global_step, decay_steps)
    wave = 0.5 * (1 + tf.cos(math.pi * (tf.minimum(step, period) / period)))
    return rate * ((1 - alpha) * wave + alpha)


def cosine_decay_restarts(
    learning_rate: Any,
    global_step: Any,
    first_decay_steps: Any,
    t_mul: Any = 2.0,
    m_mul: Any = 1.0,
    alpha: Any = 0.0,
    name: Any = None,
) -> Any:
    rate, step, period, growth, shrink, alpha = _in_type_of_rate(
        learning_rate, global_step, first_decay_steps, t_mul, m_mul, alpha
    )
    periods = step / period
    # The lengths of the cycles form a geometric series, unless they are all equal.
    equal = tf.equal(growth, 1)
    restarts = tf.floor(tf.where(equal, periods, tf.math.log(1 - periods * (1 - growth)) / tf.math.log(growth)))
    finished = tf.where(equal, restarts, (1 - growth**restarts) / (1 - growth))
    wave = 0.5 * shrink**restarts * (1 + tf.cos(math.pi * ((periods - finished) / growth**restarts)))
    return rate * ((1 - alpha) * wave + alpha)


def linear_cosine_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    num_periods: Any = 0.5,
    alpha: Any = 0.0,
    beta: Any = 0.001,
    name: Any = None,
) -> Any:
    rate, step, period = _in_type_of_rate(learning_rate, global_step, decay_steps)
    done = tf.minimum(step, period) / period
    wave = 0.5 * (1 + tf.cos(math.pi * (2 * num_periods * done)))
    return rate * ((alpha + (1 - done)) * wave + beta)


def noisy_linear_cosine_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    initial_variance: Any = 1.0,
    variance_decay: Any = 0.55,
    num_periods: Any = 0.5,
    alpha: Any = 0.0,
    beta: Any = 0.001,
    name: Any = None,
) -> Any:
    rate, step, period = _in_type_of_rate(learning_rate, global_step, decay_steps)
    variance = initial_variance / (1 + tf.minimum(step, period)) ** variance_decay
    noise = tf.random.normal([], stddev=tf.sqrt(variance), dtype=rate.dtype)
    return linear_cosine_decay(rate, step, period, num_periods, alpha + noise, beta)
