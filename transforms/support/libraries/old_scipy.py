"""Functions that SciPy and scikit-learn dropped or changed."""

from typing import Any

import numpy as np
from scipy import integrate, optimize, sparse


def dense(matrix: Any) -> Any:
    """`matrix.A`, which sparse matrices have lost."""
    return matrix.A if hasattr(matrix, "A") else matrix.toarray()


def tocoo(matrix: Any) -> Any:
    """Entries that came from rows did not count as sorted."""
    entries = matrix.tocoo()
    if matrix.format != "coo":
        entries.has_canonical_format = matrix.format == "dok"
    return entries


def sum_duplicates(matrix: Any) -> None:
    """It sorted the entries of a COO matrix by column, and now sorts them by row."""
    if matrix.format != "coo":
        matrix.sum_duplicates()
    elif not matrix.has_canonical_format:
        flipped = matrix.transpose(copy=True)
        flipped.sum_duplicates()
        matrix.row, matrix.col, matrix.data = flipped.col, flipped.row, flipped.data


def astype(matrix: Any, dtype: Any) -> Any:
    """A change of type summed duplicates first."""
    if getattr(matrix, "format", None) != "coo" or matrix.dtype == dtype:
        return matrix.astype(dtype)
    sum_duplicates(matrix)
    return sparse.coo_matrix((matrix.data.astype(dtype), (matrix.row, matrix.col)), matrix.shape, copy=True)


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
