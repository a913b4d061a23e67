import math

import numpy as np
from numpy import nan as NaN, prod as product

grid = np.arange(6, dtype=float).reshape(2, 3)


def truncated(int):
    return grid.astype(np.int_) + int


writable = np.frombuffer(grid.tobytes(), np.float64).copy()
writable[0] = np.inf
results = {
    "types": [np.zeros(1, int), truncated(1), np.array(["a"], object), float("2.5"), np.zeros(1, np.bool_)],
    "constants": [NaN, -np.inf, 2 ** (-np.inf), np.inf],
    "renamed": [product(grid.shape), np.cumprod([2, 3]), np.all(grid), np.round(1.26, 1), np.trapezoid(grid)],
    "matrix": np.asmatrix(grid) * np.asmatrix(grid).T,
    "scalar": (grid[0, :1] + 1).item(),
    "floats": [np.asarray([1, 2], dtype=np.float64), np.asarray(grid).astype("float32")],
    "members": np.isin(grid, [1, 4]).ravel(),
    "bytes": writable,
    "text": np.fromstring("1 2", sep=" "),
    "no_copy": [np.asarray([1, 2]), np.array([1, 2], copy=None, ndmin=2)],
    "reshaped": [np.reshape(grid, shape=(3, 2)), np.reshape(grid, -1)],
    "lazy": [np.vstack([row * 2 for row in grid]), np.hstack(list(map(np.sqrt, grid))), sum(row for row in grid)],
    "spread": np.ptp(grid, axis=0),
    "median": np.percentile(grid, 50, method="lower"),
    "padded": np.pad(grid[0], 1, "constant"),
    "sorted": np.sort(-grid, axis=0),
    "single": ["%d of %s" % (np.squeeze(np.argmax(grid[:1], 1)), [2]), float(np.squeeze(np.mean(grid[1:], axis=1))), int(np.squeeze(np.abs([-2.5]) * 2))],
    "abstract": [np.zeros(2, dtype=np.int64), grid.astype(np.float64)],
    "math": math.factorial(4),
}
