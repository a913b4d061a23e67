import numpy as np
from numpy import NaN, product

grid = np.arange(6, dtype=np.float).reshape(2, 3)


def truncated(int):
    return grid.astype(np.int) + int


writable = np.fromstring(grid.tostring(), np.float_)
writable[0] = np.Inf
results = {
    "types": [np.zeros(1, np.int), truncated(1), np.array(["a"], np.object), np.float("2.5"), np.zeros(1, np.bool8)],
    "constants": [NaN, np.NINF, 2 ** np.NINF, np.infty],
    "renamed": [product(grid.shape), np.cumproduct([2, 3]), np.alltrue(grid), np.round_(1.26, 1), np.trapz(grid)],
    "matrix": np.mat(grid) * np.mat(grid).T,
    "scalar": np.asscalar(grid[0, :1] + 1),
    "floats": [np.asfarray([1, 2]), np.cast["float32"](grid)],
    "members": np.in1d(grid, [1, 4]),
    "bytes": writable,
    "text": np.fromstring("1 2", sep=" "),
    "no_copy": [np.array([1, 2], copy=False), np.array([1, 2], copy=False, ndmin=2)],
    "reshaped": [np.reshape(grid, newshape=(3, 2)), np.reshape(a=grid, newshape=-1)],
    "lazy": [np.vstack(row * 2 for row in grid), np.hstack(map(np.sqrt, grid)), np.sum(row for row in grid)],
    "spread": grid.ptp(axis=0),
    "median": np.percentile(grid, 50, interpolation="lower"),
    "padded": np.lib.pad(grid[0], 1, "constant"),
    "sorted": np.msort(-grid),
    "single": ["%d of %s" % (np.argmax(grid[:1], 1), [2]), float(np.mean(grid[1:], axis=1)), int(np.abs([-2.5]) * 2)],
    "abstract": [np.zeros(2, dtype=np.integer), grid.astype(np.floating)],
    "math": np.math.factorial(4),
}
