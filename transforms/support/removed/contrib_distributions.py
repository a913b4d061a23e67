"""`tf.contrib.distributions`: those that `tf.compat.v1.distributions` lacks."""

from typing import Any

import tensorflow.compat.v1 as v1

from ..maths import distributions
from ..maths.distributions import (
    MultivariateNormalDiag,
    MultivariateNormalFullCovariance,
    MultivariateNormalTriL,
    OneHotCategorical,
    Poisson,
    RelaxedOneHotCategorical,
    fill_triangular,
    percentile,
)

FULLY_REPARAMETERIZED = v1.distributions.FULLY_REPARAMETERIZED
NOT_REPARAMETERIZED = v1.distributions.NOT_REPARAMETERIZED
RegisterKL = v1.distributions.RegisterKL


def kl_divergence(distribution_a: Any, distribution_b: Any, allow_nan_stats: bool = True, name: Any = None) -> Any:
    is_stock = isinstance(distribution_a, v1.distributions.Distribution)
    return (v1.distributions.kl_divergence if is_stock else distributions.kl_divergence)(
        distribution_a, distribution_b, allow_nan_stats, name
    )
