"""Functions that SciPy and scikit-learn dropped."""

from typing import Any

import numpy as np
from scipy import integrate, optimize


def dense(matrix: Any) -> Any:
    """`matrix.A`, which sparse matrices have lost."""
    return matrix.A if hasattr(matrix, "A") else matrix.toarray()


def linear_assignment(costs: Any) -> Any:
    """One (row, column) for each match. Where several matchings are best, it may pick another."""
    return np.column_stack(optimize.linear_sum_assignment(costs))


def simps(y: Any, x: Any = None, dx: float = 1, axis: int = -1, even: str = "avg") -> Any:
    """An even number of samples leaves one interval to the trapezoid rule: the last, the first, or the mean of both."""
    y = np.moveaxis(np.asarray(y), axis, -1)
    if x is not None:
        x = np.moveaxis(np.asarray(x), axis if np.ndim(x) > 1 else -1, -1)

    def over(rule: Any, part: slice) -> Any:
        return rule(y[..., part], x=None if x is None else x[..., part], dx=dx)

    if y.shape[-1] % 2:
        return over(integrate.simpson, slice(None))
    first = over(integrate.simpson, slice(-1)) + over(integrate.trapezoid, slice(-2, None))
    last = over(integrate.simpson, slice(1, None)) + over(integrate.trapezoid, slice(2))
    return {"first": first, "last": last, "avg": (first + last) / 2}[even]
