"""Probability distributions. They draw their samples with the random operations that TensorFlow 1 used."""

import itertools
import math
from typing import Any

import numpy as np
import tensorflow as tf

from ..state import seeds

_LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
_registered: dict[tuple[type, type], Any] = {}


def _same_type(*values: Any) -> list[Any]:
    typed = (value.dtype for value in values if tf.is_tensor(value) or isinstance(value, np.ndarray | np.generic))
    dtype = next(typed, tf.float32)
    return [tf.convert_to_tensor(value, dtype) for value in values]


def _logits_and_probs(logits: Any, probs: Any, to_probs: Any, to_logits: Any) -> tuple[Any, Any]:
    if (logits is None) == (probs is None):
        raise ValueError("Give either `logits` or `probs`.")
    given = tf.convert_to_tensor(probs if logits is None else logits)
    return (to_logits(given), given) if logits is None else (given, to_probs(given))


class Distribution:
    """A batch of distributions. `batch` is any tensor with one element for each."""

    def __init__(
        self,
        batch: Any,
        dtype: Any,
        event_shape: Any = (),
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str | None = None,
    ) -> None:
        self._checks = [tf.debugging.assert_positive(part) for part in self._positives()] if validate_args else []
        self._batch, self.dtype, self.name = batch, tf.as_dtype(dtype), name or type(self).__name__
        self.batch_shape, self.event_shape = batch.shape, tf.TensorShape(event_shape)

    def batch_shape_tensor(self, name: Any = None) -> Any:
        return tf.shape(self._batch)

    def event_shape_tensor(self, name: Any = None) -> Any:
        return tf.constant(self.event_shape.as_list(), tf.int32)

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: Any = None) -> Any:
        sizes = self._checked(tf.reshape(tf.cast(sample_shape, tf.int32), [-1]))
        draws = self._draw(tf.concat([[tf.reduce_prod(sizes)], self.batch_shape_tensor()], 0), seed)
        samples = tf.reshape(draws, tf.concat([sizes, tf.shape(draws)[1:]], 0))
        known = tf.get_static_value(sizes)
        leading = tf.TensorShape([None] * sizes.shape[0] if known is None else known)
        return tf.ensure_shape(samples, leading + self.batch_shape + self.event_shape)

    def log_prob(self, value: Any, name: Any = None) -> Any:
        return self._log_prob(self._value(value))

    def prob(self, value: Any, name: Any = None) -> Any:
        return tf.exp(self.log_prob(value))

    def cdf(self, value: Any, name: Any = None) -> Any:
        return self._cdf(self._value(value))

    def log_cdf(self, value: Any, name: Any = None) -> Any:
        return tf.math.log(self.cdf(value))

    def survival_function(self, value: Any, name: Any = None) -> Any:
        return 1 - self.cdf(value)

    def entropy(self, name: Any = None) -> Any:
        return self._for_each(self._entropy())

    def mean(self, name: Any = None) -> Any:
        return self._for_each(self._moments()[0])

    def variance(self, name: Any = None) -> Any:
        return self._for_each(self._moments()[1])

    def stddev(self, name: Any = None) -> Any:
        return tf.sqrt(self.variance())

    def kl_divergence(self, other: Any, name: Any = None) -> Any:
        return kl_divergence(self, other)

    def cross_entropy(self, other: Any, name: Any = None) -> Any:
        return self.entropy() + self.kl_divergence(other)

    def _value(self, value: Any) -> Any:
        return self._checked(tf.convert_to_tensor(value, dtype_hint=self.dtype))

    def _checked(self, tensor: Any) -> Any:
        with tf.control_dependencies([check for check in self._checks if check is not None]):
            return tf.identity(tensor) if self._checks else tensor

    def _positives(self) -> list[Any]:
        """What `validate_args` checks."""
        names = ("scale", "rate", "temperature", "concentration", "df")
        return [vars(self)[name] for name in names if name in vars(self)]

    def _for_each(self, values: Any) -> Any:
        return values if self.event_shape.rank else values * tf.ones_like(self._batch, values.dtype)

    def _missing(self, *_: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not have this method.")

    _draw: Any = _missing
    _log_prob: Any = _missing
    _cdf: Any = _missing
    _entropy: Any = _missing
    _moments: Any = _missing
    _divergence: Any = _missing


def kl_divergence(distribution_a: Any, distribution_b: Any, allow_nan_stats: bool = True, name: Any = None) -> Any:
    kinds = type(distribution_a), type(distribution_b)
    pairs = itertools.product(*(enumerate(kind.__mro__) for kind in kinds))
    for (_, first), (_, second) in sorted(pairs, key=lambda pair: pair[0][0] + pair[1][0]):
        if (first, second) in _registered:
            with tf.name_scope("KullbackLeibler"):
                return _registered[first, second](distribution_a, distribution_b, name=name)
        if first is second and first is not Distribution and "_divergence" in vars(first):
            return distribution_a._divergence(distribution_b)
    raise NotImplementedError(f"No divergence is known from {kinds[0].__name__} to {kinds[1].__name__}.")


def RegisterKL(dist_cls_a: type, dist_cls_b: type) -> Any:
    """Decorates the function that gives the divergence for two classes, and their subclasses."""
    return lambda function: _registered.setdefault((dist_cls_a, dist_cls_b), function)


class Normal(Distribution):
    def __init__(self, loc: Any, scale: Any, *args: Any, **options: Any) -> None:
        self.loc, self.scale = _same_type(loc, scale)
        super().__init__(self.loc + self.scale, self.loc.dtype, (), *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        return tf.random.normal(shape, dtype=self.dtype, seed=seed) * self.scale + self.loc

    def _log_prob(self, value: Any) -> Any:
        return -0.5 * tf.square((value - self.loc) / self.scale) - (_LOG_ROOT_TWO_PI + tf.math.log(self.scale))

    def _cdf(self, value: Any) -> Any:
        return 0.5 * tf.math.erfc((self.loc - value) / self.scale * math.sqrt(0.5))

    def log_cdf(self, value: Any, name: Any = None) -> Any:
        z = (self._value(value) - self.loc) / self.scale
        # Far out, the probability underflows, and its asymptotic series takes over.
        near, far = tf.maximum(z, -10), tf.minimum(z, -10)
        series = (
            -0.5 * far**2 - tf.math.log(-far) - _LOG_ROOT_TWO_PI + tf.math.log1p(3 / far**4 - 1 / far**2 - 15 / far**6)
        )
        return tf.where(z > -10, tf.math.log(0.5 * tf.math.erfc(-near * math.sqrt(0.5))), series)

    def survival_function(self, value: Any, name: Any = None) -> Any:
        return self._cdf(2 * self.loc - self._value(value))

    def quantile(self, value: Any, name: Any = None) -> Any:
        return tf.math.ndtri(self._value(value)) * self.scale + self.loc

    def _entropy(self) -> Any:
        return _LOG_ROOT_TWO_PI + 0.5 + tf.math.log(self.scale)

    def _moments(self) -> Any:
        return self.loc, tf.square(self.scale)

    def stddev(self, name: Any = None) -> Any:
        return self._for_each(self.scale)

    def mode(self, name: Any = None) -> Any:
        return self.mean()

    def _divergence(self, other: Any) -> Any:
        ratio = tf.square(self.scale) / tf.square(other.scale)
        return tf.square(self.loc - other.loc) / (2 * tf.square(other.scale)) + 0.5 * (ratio - 1 - tf.math.log(ratio))


class MultivariateNormalDiag(Distribution):
    def __init__(
        self, loc: Any = None, scale_diag: Any = None, scale_identity_multiplier: Any = None, *args: Any, **options: Any
    ) -> None:
        if scale_identity_multiplier is not None:  # it is added to the diagonal
            given = [part for part in (loc, scale_diag) if part is not None]
            multiplier = _same_type(*given, scale_identity_multiplier)[-1][..., None]
            scale_diag = multiplier if scale_diag is None else scale_diag + multiplier
        self._parts = Normal(0.0 if loc is None else loc, 1.0 if scale_diag is None else scale_diag)
        self.loc, whole = self._parts.loc, self._parts.mean()
        super().__init__(whole[..., 0], whole.dtype, whole.shape[-1:], *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        whole = self._parts.batch_shape_tensor()
        noise = tf.random.normal([shape[0] * tf.reduce_prod(whole)], dtype=self.dtype, seed=seed)
        # The draws for one event lie together, and the samples vary slowest.
        return tf.reshape(noise, tf.concat([shape[:1], whole], 0)) * self._parts.scale + self.loc

    def _log_prob(self, value: Any) -> Any:
        return tf.reduce_sum(self._parts.log_prob(value), -1)

    def _entropy(self) -> Any:
        return tf.reduce_sum(tf.math.log(tf.abs(self._parts.stddev())) + _LOG_ROOT_TWO_PI + 0.5, -1)

    def _moments(self) -> Any:
        mean = self._parts.mean()  # the variance has only the batch axes of the scale
        return mean, tf.square(self._parts.scale) * tf.ones(tf.shape(mean)[-1:], mean.dtype)

    def mode(self, name: Any = None) -> Any:
        return self.mean()

    def covariance(self, name: Any = None) -> Any:
        return tf.linalg.diag(self.variance())

    def _divergence(self, other: Any) -> Any:
        if hasattr(self, "_parts") and hasattr(other, "_parts"):
            return tf.reduce_sum(self._parts.kl_divergence(other._parts), -1)
        own, others = self._factor(), other._factor()
        spread = tf.reduce_sum(tf.square(tf.linalg.triangular_solve(others, own)), [-2, -1])
        gap = tf.linalg.triangular_solve(others, (other.mean() - self.mean())[..., None])
        size = tf.cast(tf.shape(own)[-1], self.dtype)
        return other.entropy() - self.entropy() + (spread + tf.reduce_sum(tf.square(gap), [-2, -1]) - size) / 2

    def _positives(self) -> list[Any]:
        return [tf.abs(tf.linalg.diag_part(self._factor()))]

    def _factor(self) -> Any:
        """The lower triangle whose product with its transpose is the covariance."""
        return tf.linalg.diag(self._parts.stddev())


class MultivariateNormalTriL(MultivariateNormalDiag):
    def __init__(self, loc: Any = None, scale_tril: Any = None, *args: Any, **options: Any) -> None:
        if scale_tril is None:
            loc = tf.convert_to_tensor(loc)
            scale_tril = tf.eye(loc.shape[-1] or tf.shape(loc)[-1], dtype=loc.dtype)
        self.loc, scale_tril = _same_type(0.0 if loc is None else loc, scale_tril)
        self._lower = tf.linalg.band_part(scale_tril, -1, 0)
        self._centre = whole = self.loc + tf.zeros_like(self._lower[..., 0])
        Distribution.__init__(self, whole[..., 0], whole.dtype, whole.shape[-1:], *args, **options)

    def _factor(self) -> Any:
        return self._lower

    def _draw(self, shape: Any, seed: int | None) -> Any:
        whole = tf.shape(self._centre)
        noise = tf.random.normal([shape[0] * tf.reduce_prod(whole)], dtype=self.dtype, seed=seed)
        return tf.linalg.matvec(self._lower, tf.reshape(noise, tf.concat([shape[:1], whole], 0))) + self.loc

    def _log_size(self) -> Any:
        return tf.reduce_sum(tf.math.log(tf.abs(tf.linalg.diag_part(self._lower))) + _LOG_ROOT_TWO_PI, -1)

    def _log_prob(self, value: Any) -> Any:
        white = tf.linalg.triangular_solve(self._lower, (value - self._centre)[..., None])
        return -0.5 * tf.reduce_sum(tf.square(white), [-2, -1]) - self._log_size()

    def _entropy(self) -> Any:
        return self._log_size() + tf.reduce_sum(tf.ones_like(self._centre), -1) / 2

    def _moments(self) -> Any:
        return self._centre, tf.reduce_sum(tf.square(self._lower), -1)

    def covariance(self, name: Any = None) -> Any:
        return tf.matmul(self._lower, self._lower, transpose_b=True)


class MultivariateNormalFullCovariance(MultivariateNormalTriL):
    def __init__(self, loc: Any = None, covariance_matrix: Any = None, *args: Any, **options: Any) -> None:
        super().__init__(
            loc, None if covariance_matrix is None else tf.linalg.cholesky(covariance_matrix), *args, **options
        )


def fill_triangular(x: Any, upper: bool = False, name: Any = None) -> Any:
    """Lays the last axis into a triangle, in the spiral order that TensorFlow 1 used."""
    x = tf.convert_to_tensor(x)
    count = x.shape[-1] or tf.shape(x)[-1]
    if isinstance(count, int):
        side = math.isqrt(2 * count)
        if side * (side + 1) != 2 * count:
            raise ValueError(f"{count} values do not fill a triangle.")
    else:
        side = tf.cast(tf.sqrt(tf.cast(2 * count, tf.float64)), tf.int32)
    # Read row by row, the places count up to the last value and then down again.
    places = tf.reshape(tf.range(side * side), [side, side]) + (0 if upper else side)
    # Gathering from a vector's only axis would give a sparse gradient, which optimizers treat differently.
    square = tf.gather(x[None], tf.minimum(places, 2 * count - 1 - places), axis=-1)[0]
    return tf.linalg.band_part(square, 0, -1) if upper else tf.linalg.band_part(square, -1, 0)


class Laplace(Distribution):
    def __init__(self, loc: Any, scale: Any, *args: Any, **options: Any) -> None:
        self.loc, self.scale = _same_type(loc, scale)
        super().__init__(self.loc + self.scale, self.loc.dtype, (), *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        lowest = -1 + float(np.finfo(self.dtype.as_numpy_dtype).epsneg)
        uniform = tf.random.uniform(shape, lowest, 1.0, self.dtype, seed)
        return self.loc - self.scale * tf.sign(uniform) * tf.math.log1p(-tf.abs(uniform))

    def _log_prob(self, value: Any) -> Any:
        return -tf.abs((value - self.loc) / self.scale) - (math.log(2) + tf.math.log(self.scale))

    def _cdf(self, value: Any) -> Any:
        z = (value - self.loc) / self.scale
        return 0.5 + 0.5 * tf.sign(z) * (1 - tf.exp(-tf.abs(z)))

    def _entropy(self) -> Any:
        return math.log(2) + 1 + tf.math.log(self.scale)

    def _moments(self) -> Any:
        return self.loc, 2 * tf.square(self.scale)

    def mode(self, name: Any = None) -> Any:
        return self.mean()


class Uniform(Distribution):
    def __init__(self, low: Any = 0.0, high: Any = 1.0, *args: Any, **options: Any) -> None:
        self.low, self.high = _same_type(low, high)
        super().__init__(self.range(), self.low.dtype, (), *args, **options)

    def range(self, name: Any = None) -> Any:
        return self.high - self.low

    def _draw(self, shape: Any, seed: int | None) -> Any:
        return self.low + self.range() * tf.random.uniform(shape, dtype=self.dtype, seed=seed)

    def prob(self, value: Any, name: Any = None) -> Any:
        value = self._value(value)
        return tf.cast((value >= self.low) & (value < self.high), self.dtype) / self.range()

    def _log_prob(self, value: Any) -> Any:
        return tf.math.log(self.prob(value))

    def _cdf(self, value: Any) -> Any:
        return tf.clip_by_value((value - self.low) / self.range(), 0, 1)

    def _entropy(self) -> Any:
        return tf.math.log(self.range())

    def _moments(self) -> Any:
        return (self.low + self.high) / 2, tf.square(self.range()) / 12


class Bernoulli(Distribution):
    def __init__(
        self, logits: Any = None, probs: Any = None, dtype: Any = tf.int32, *args: Any, **options: Any
    ) -> None:
        self.logits, self.probs = _logits_and_probs(
            logits, probs, tf.sigmoid, lambda probs: tf.math.log(probs) - tf.math.log1p(-probs)
        )
        super().__init__(self.logits, dtype, (), *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        return tf.cast(tf.random.uniform(shape, dtype=self.probs.dtype, seed=seed) < self.probs, self.dtype)

    def _log_prob(self, value: Any) -> Any:
        value = tf.cast(value, self.logits.dtype)
        ones = tf.ones_like(value + self.logits)
        return -tf.nn.sigmoid_cross_entropy_with_logits(value * ones, self.logits * ones)

    def _entropy(self) -> Any:
        return self.logits * (1 - tf.sigmoid(self.logits)) + tf.nn.softplus(-self.logits)

    def _moments(self) -> Any:
        return self.probs, self.probs * (1 - self.probs)

    def mode(self, name: Any = None) -> Any:
        return tf.cast(self.probs > 0.5, self.dtype)

    def _divergence(self, other: Any) -> Any:
        def term(own: Any, others: Any) -> Any:
            return tf.sigmoid(own) * (tf.nn.softplus(-others) - tf.nn.softplus(-own))

        return term(self.logits, other.logits) + term(-self.logits, -other.logits)


class Categorical(Distribution):
    def __init__(
        self, logits: Any = None, probs: Any = None, dtype: Any = tf.int32, *args: Any, **options: Any
    ) -> None:
        self.logits, self.probs = _logits_and_probs(logits, probs, tf.nn.softmax, tf.math.log)
        self.event_size = self.logits.shape[-1] or tf.shape(self.logits)[-1]
        super().__init__(self.logits[..., 0], dtype, (), *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        draws = tf.random.categorical(tf.reshape(self.logits, [-1, self.event_size]), shape[0], seed=seed)
        return tf.cast(tf.reshape(tf.transpose(draws), shape), self.dtype)

    def _log_prob(self, value: Any) -> Any:
        classes = tf.cast(value, tf.int32) + tf.zeros_like(self._batch, tf.int32)
        logits = self.logits + tf.zeros_like(classes, self.logits.dtype)[..., None]
        return -tf.nn.sparse_softmax_cross_entropy_with_logits(classes, logits)

    def _entropy(self) -> Any:
        return -tf.reduce_sum(tf.nn.log_softmax(self.logits) * self.probs, -1)

    def mode(self, name: Any = None) -> Any:
        return tf.cast(tf.argmax(self.logits, -1), self.dtype)

    def _divergence(self, other: Any) -> Any:
        differences = tf.nn.log_softmax(self.logits) - tf.nn.log_softmax(other.logits)
        return tf.reduce_sum(tf.nn.softmax(self.logits) * differences, -1)


class OneHotCategorical(Categorical):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.event_shape = self.logits.shape[-1:]

    def _draw(self, shape: Any, seed: int | None) -> Any:
        return tf.one_hot(tf.cast(super()._draw(shape, seed), tf.int32), self.event_size, dtype=self.dtype)

    def _log_prob(self, value: Any) -> Any:
        value = tf.stop_gradient(tf.cast(value, self.logits.dtype))
        return tf.reduce_sum(value * tf.nn.log_softmax(self.logits), -1)

    def mode(self, name: Any = None) -> Any:
        return tf.one_hot(tf.argmax(self.logits, -1), self.event_size, dtype=self.dtype)


class Poisson(Distribution):
    def __init__(self, rate: Any = None, log_rate: Any = None, *args: Any, **options: Any) -> None:
        self.log_rate, self.rate = _logits_and_probs(log_rate, rate, tf.exp, tf.math.log)
        super().__init__(self.rate, self.rate.dtype, (), *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        return tf.random.poisson(shape[:1], self.rate, self.dtype, seed)

    def _log_prob(self, value: Any) -> Any:
        return value * self.log_rate - tf.math.lgamma(1 + value) - self.rate

    def _cdf(self, value: Any) -> Any:
        return tf.math.igammac(1 + value, self.rate)

    def _moments(self) -> Any:
        return self.rate, self.rate

    def mode(self, name: Any = None) -> Any:
        return tf.floor(self.rate)


class Gamma(Distribution):
    def __init__(self, concentration: Any, rate: Any, *args: Any, **options: Any) -> None:
        self.concentration, self.rate = _same_type(concentration, rate)
        super().__init__(self.concentration + self.rate, self.rate.dtype, (), *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        return tf.random.gamma(shape[:1], self.concentration, self.rate, self.dtype, seed)

    def _log_prob(self, value: Any) -> Any:
        scale = self.concentration * tf.math.log(self.rate) - tf.math.lgamma(self.concentration)
        return tf.math.xlogy(self.concentration - 1, value) - self.rate * value + scale

    def _cdf(self, value: Any) -> Any:
        return tf.math.igamma(self.concentration, self.rate * value)

    def _entropy(self) -> Any:
        shape = self.concentration
        return shape - tf.math.log(self.rate) + tf.math.lgamma(shape) + (1 - shape) * tf.math.digamma(shape)

    def _moments(self) -> Any:
        return self.concentration / self.rate, self.concentration / tf.square(self.rate)

    def _divergence(self, other: Any) -> Any:
        own, others = self.concentration, other.concentration
        shapes = (own - others) * tf.math.digamma(own) + tf.math.lgamma(others) - tf.math.lgamma(own)
        return shapes + others * tf.math.log(self.rate / other.rate) + own * (other.rate / self.rate - 1)


class Exponential(Gamma):
    def __init__(self, rate: Any, *args: Any, **options: Any) -> None:
        super().__init__(1.0, rate, *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        tiny = np.finfo(self.dtype.as_numpy_dtype).tiny
        return -tf.math.log(tf.random.uniform(shape, tiny, 1.0, self.dtype, seed)) / self.rate


class Dirichlet(Distribution):
    def __init__(self, concentration: Any, *args: Any, **options: Any) -> None:
        self.concentration = tf.convert_to_tensor(concentration)
        self.total_concentration = total = tf.reduce_sum(self.concentration, -1)
        super().__init__(total, total.dtype, self.concentration.shape[-1:], *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        draws = tf.random.gamma(shape[:1], self.concentration, dtype=self.dtype, seed=seed)
        return draws / tf.reduce_sum(draws, -1, keepdims=True)

    def _log_prob(self, value: Any) -> Any:
        return tf.reduce_sum(tf.math.xlogy(self.concentration - 1, value), -1) - tf.math.lbeta(self.concentration)

    def _expected_logs(self) -> Any:
        return tf.math.digamma(self.concentration) - tf.math.digamma(self.total_concentration)[..., None]

    def _entropy(self) -> Any:
        return tf.math.lbeta(self.concentration) - tf.reduce_sum((self.concentration - 1) * self._expected_logs(), -1)

    def _moments(self) -> Any:
        total = self.total_concentration[..., None]
        mean = self.concentration / total
        return mean, mean * (1 - mean) / (1 + total)

    def _divergence(self, other: Any) -> Any:
        gap = tf.reduce_sum((self.concentration - other.concentration) * self._expected_logs(), -1)
        return gap - tf.math.lbeta(self.concentration) + tf.math.lbeta(other.concentration)


class Beta(Distribution):
    def __init__(self, concentration1: Any = None, concentration0: Any = None, *args: Any, **options: Any) -> None:
        self.concentration1, self.concentration0 = sides = _same_type(concentration1, concentration0)
        self.total_concentration = total = self.concentration1 + self.concentration0
        self._pair = Dirichlet(tf.stack([side * tf.ones_like(total) for side in sides], -1))
        super().__init__(total, total.dtype, (), *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        other_seed = seeds.derived(seed, "beta")
        one = tf.random.gamma(shape[:1], self._for_each(self.concentration1), dtype=self.dtype, seed=seed)
        zero = tf.random.gamma(shape[:1], self._for_each(self.concentration0), dtype=self.dtype, seed=other_seed)
        return one / (one + zero)

    def _log_prob(self, value: Any) -> Any:
        return self._pair.log_prob(tf.stack([value, 1 - value], -1))

    def _cdf(self, value: Any) -> Any:
        ones = tf.ones_like(value + self.total_concentration)
        return tf.math.betainc(self.concentration1 * ones, self.concentration0 * ones, value * ones)

    def _entropy(self) -> Any:
        return self._pair.entropy()

    def _moments(self) -> Any:
        return self._pair.mean()[..., 0], self._pair.variance()[..., 0]

    def mode(self, name: Any = None) -> Any:
        peaked = (self.concentration1 > 1) & (self.concentration0 > 1)
        return tf.where(peaked, (self.concentration1 - 1) / (self.total_concentration - 2), tf.cast(np.nan, self.dtype))

    def _divergence(self, other: Any) -> Any:
        return self._pair.kl_divergence(other._pair)


class StudentT(Distribution):
    def __init__(self, df: Any, loc: Any, scale: Any, *args: Any, **options: Any) -> None:
        self.df, self.loc, self.scale = _same_type(df, loc, scale)
        super().__init__(self.df + self.loc + self.scale, self.df.dtype, (), *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        normal, df = tf.random.normal(shape, dtype=self.dtype, seed=seed), self._for_each(self.df)
        squares = tf.random.gamma(shape[:1], df / 2, 0.5, self.dtype, seeds.derived(seed, "student_t"))
        return self.loc + self.scale * normal * tf.math.rsqrt(squares / df)

    def _squared(self, value: Any) -> Any:
        return tf.square((value - self.loc) / self.scale)

    def _log_size(self) -> Any:
        gammas = tf.math.lgamma(self.df / 2) - tf.math.lgamma((self.df + 1) / 2)
        return tf.math.log(tf.abs(self.scale)) + tf.math.log(self.df * math.pi) / 2 + gammas

    def _log_prob(self, value: Any) -> Any:
        return -(self.df + 1) / 2 * tf.math.log1p(self._squared(value) / self.df) - self._log_size()

    def _cdf(self, value: Any) -> Any:
        share = self.df / (self._squared(value) + self.df)
        tail = tf.math.betainc(self.df / 2 * tf.ones_like(share), tf.ones_like(share) / 2, share) / 2
        return tf.where(value < self.loc, tail, 1 - tail)

    def _entropy(self) -> Any:
        return self._log_size() + (self.df + 1) / 2 * (
            tf.math.digamma((self.df + 1) / 2) - tf.math.digamma(self.df / 2)
        )

    def _moments(self) -> Any:
        nan, inf = (tf.cast(value, self.dtype) for value in (np.nan, np.inf))
        variance = tf.where(self.df > 2, tf.square(self.scale) * tf.math.divide_no_nan(self.df, self.df - 2), inf)
        return tf.where(self.df > 1, self.loc, nan), tf.where(self.df > 1, variance, nan)

    def mode(self, name: Any = None) -> Any:
        return tf.identity(self.loc)


def _log_orderings(total: Any, counts: Any) -> Any:
    return tf.math.lgamma(total + 1) - tf.reduce_sum(tf.math.lgamma(counts + 1), -1)


class Multinomial(Distribution):
    def __init__(self, total_count: Any, logits: Any = None, probs: Any = None, *args: Any, **options: Any) -> None:
        self.logits, self.probs = _logits_and_probs(logits, probs, tf.nn.softmax, tf.math.log)
        self.total_count = tf.convert_to_tensor(total_count, self.probs.dtype)
        super().__init__(
            self.probs[..., 0] * self.total_count, self.probs.dtype, self.probs.shape[-1:], *args, **options
        )

    def _draw(self, shape: Any, seed: int | None) -> Any:
        classes, ones = self.event_shape[0], tf.ones_like(self._batch)

        def counts(row: Any) -> Any:
            draws = tf.random.categorical(row[0][None], shape[0] * tf.cast(row[1], tf.int32), seed=seed)
            return tf.reduce_sum(tf.one_hot(tf.reshape(draws, [shape[0], -1]), classes, dtype=self.dtype), 1)

        rows = tf.reshape(self.logits * ones[..., None], [-1, classes]), tf.reshape(self.total_count * ones, [-1])
        drawn = tf.map_fn(counts, tf.nest.map_structure(tf.stop_gradient, rows), fn_output_signature=self.dtype)
        return tf.stop_gradient(tf.reshape(tf.transpose(drawn, [1, 0, 2]), tf.concat([shape, [classes]], 0)))

    def _log_prob(self, value: Any) -> Any:
        return tf.reduce_sum(value * tf.nn.log_softmax(self.logits), -1) + _log_orderings(self.total_count, value)

    def _moments(self) -> Any:
        mean = self.total_count[..., None] * self.probs
        return mean, mean * (1 - self.probs)


class RelaxedOneHotCategorical(Distribution):
    """The Gumbel softmax."""

    def __init__(
        self, temperature: Any, logits: Any = None, probs: Any = None, dtype: Any = None, *args: Any, **options: Any
    ) -> None:
        self.logits, self.probs = _logits_and_probs(logits, probs, tf.nn.softmax, tf.math.log)
        self.temperature = tf.convert_to_tensor(temperature, self.logits.dtype)
        super().__init__(self.logits[..., 0], self.logits.dtype, self.logits.shape[-1:], *args, **options)

    def _draw(self, shape: Any, seed: int | None) -> Any:
        tiny = np.finfo(self.dtype.as_numpy_dtype).tiny
        uniform = tf.random.uniform(tf.concat([shape, tf.shape(self.logits)[-1:]], 0), tiny, 1.0, self.dtype, seed)
        return tf.nn.softmax((self.logits - tf.math.log(-tf.math.log(uniform))) / self.temperature[..., None])

    def _log_prob(self, value: Any) -> Any:
        logs, classes = tf.math.log(value), tf.cast(tf.shape(self.logits)[-1], self.dtype)
        shape = tf.reduce_sum(tf.nn.log_softmax(self.logits - logs * self.temperature[..., None]) - logs, -1)
        return shape + tf.math.lgamma(classes) + (classes - 1) * tf.math.log(self.temperature)


def percentile(
    x: Any,
    q: Any,
    axis: Any = None,
    interpolation: str | None = None,
    keep_dims: bool = False,
    validate_args: bool = False,
    name: Any = None,
) -> Any:
    """Always one of the values."""
    x = tf.convert_to_tensor(x)
    axes = range(x.shape.rank) if axis is None else sorted(int(each) % x.shape.rank for each in np.ravel(axis))
    kept = [each for each in range(x.shape.rank) if each not in axes]
    sizes = [x.shape[each] or tf.shape(x)[each] for each in kept]
    rows = tf.reshape(tf.transpose(x, [*kept, *axes]), [*sizes, -1])
    last, rounding = tf.shape(rows)[-1] - 1, {"lower": tf.math.ceil, "higher": tf.floor, "nearest": tf.round}
    place = rounding[interpolation or "nearest"](tf.cast(last, tf.float64) * (1 - tf.cast(q, tf.float64) / 100))
    found = tf.math.top_k(rows, last + 1).values[..., tf.clip_by_value(tf.cast(place, tf.int32), 0, last)]
    for each in axes if keep_dims else ():
        found = tf.expand_dims(found, each)
    return found
