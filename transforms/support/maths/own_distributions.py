"""The base class for a project's own distributions, which write `_sample_n`, `_log_prob` and their siblings."""

from typing import Any

import tensorflow as tf

from .distributions import kl_divergence

FULLY_REPARAMETERIZED = "FULLY_REPARAMETERIZED"
NOT_REPARAMETERIZED = "NOT_REPARAMETERIZED"


class Distribution:
    def __init__(
        self,
        dtype: Any,
        reparameterization_type: Any,
        validate_args: bool,
        allow_nan_stats: bool,
        parameters: Any = None,
        graph_parents: Any = None,
        name: str | None = None,
    ) -> None:
        self.dtype = self._dtype = dtype
        self.validate_args, self.allow_nan_stats = validate_args, allow_nan_stats
        self.reparameterization_type, self.name = reparameterization_type, name or type(self).__name__
        self.parameters = {key: value for key, value in (parameters or {}).items() if key not in ("self", "__class__")}
        self._graph_parents = graph_parents or []

    def _own(self, method: str, *args: Any) -> Any:
        if not hasattr(self, method):
            raise NotImplementedError(f"{type(self).__name__} has no `{method}`.")
        with tf.name_scope(method.lstrip("_")):
            return getattr(self, method)(*args)

    def _shape(self, method: str) -> Any:
        return tf.TensorShape(getattr(self, method)() if hasattr(self, method) else None)

    def _shape_tensor(self, method: str) -> Any:
        known = self._shape(method)
        return tf.constant(known.as_list(), tf.int32) if known.is_fully_defined() else self._own(f"{method}_tensor")

    @property
    def batch_shape(self) -> Any:
        return self._shape("_batch_shape")

    @property
    def event_shape(self) -> Any:
        return self._shape("_event_shape")

    def batch_shape_tensor(self, name: Any = None) -> Any:
        return self._shape_tensor("_batch_shape")

    def event_shape_tensor(self, name: Any = None) -> Any:
        return self._shape_tensor("_event_shape")

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: Any = None) -> Any:
        sizes = tf.convert_to_tensor(sample_shape, tf.int32)
        known, sizes = tf.get_static_value(sizes), tf.reshape(sizes, [-1])
        draws = self._own("_sample_n", tf.reduce_prod(sizes) if known is None else tf.constant(int(known.prod())), seed)
        samples = tf.reshape(draws, tf.concat([sizes, tf.shape(draws)[1:]], 0))
        leading = tf.TensorShape([None] * sizes.shape[0] if known is None else known.ravel())
        shape = leading + self.batch_shape + self.event_shape
        return samples if shape.rank is None else tf.ensure_shape(samples, shape)

    def _at(self, value: Any, method: str, other: str = "", convert: Any = None) -> Any:
        """The method's result for a value, worked out from the other's if only that is there."""
        value = tf.convert_to_tensor(value, dtype_hint=self.dtype)
        uses_other = not hasattr(self, method) and hasattr(self, other)
        return convert(self._own(other, value)) if uses_other else self._own(method, value)

    def log_prob(self, value: Any, name: Any = None) -> Any:
        return self._at(value, "_log_prob", "_prob", tf.math.log)

    def prob(self, value: Any, name: Any = None) -> Any:
        return self._at(value, "_prob", "_log_prob", tf.exp)

    def log_cdf(self, value: Any, name: Any = None) -> Any:
        return self._at(value, "_log_cdf", "_cdf", tf.math.log)

    def cdf(self, value: Any, name: Any = None) -> Any:
        return self._at(value, "_cdf", "_log_cdf", tf.exp)

    def survival_function(self, value: Any, name: Any = None) -> Any:
        return self._at(value, "_survival_function") if hasattr(self, "_survival_function") else 1 - self.cdf(value)

    def quantile(self, value: Any, name: Any = None) -> Any:
        return self._at(value, "_quantile")

    def entropy(self, name: Any = None) -> Any:
        return self._own("_entropy")

    def mean(self, name: Any = None) -> Any:
        return self._own("_mean")

    def mode(self, name: Any = None) -> Any:
        return self._own("_mode")

    def covariance(self, name: Any = None) -> Any:
        return self._own("_covariance")

    def variance(self, name: Any = None) -> Any:
        return self._own("_variance") if hasattr(self, "_variance") else tf.square(self._own("_stddev"))

    def stddev(self, name: Any = None) -> Any:
        return self._own("_stddev") if hasattr(self, "_stddev") else tf.sqrt(self._own("_variance"))

    def kl_divergence(self, other: Any, name: Any = None) -> Any:
        return self._own("_kl_divergence", other) if hasattr(self, "_kl_divergence") else kl_divergence(self, other)

    def cross_entropy(self, other: Any, name: Any = None) -> Any:
        return self.entropy() + self.kl_divergence(other)
