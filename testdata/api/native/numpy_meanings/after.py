from numpy import *
from builtins import abs, max, min, round
import numpy as np

from tf_support import old_numpy

np.set_printoptions(legacy="1.25")

print(max(1, 2), min(3, 4), round(2.5), abs(-1), np.isin([1], [1, 2]).ravel().tolist())
fan_in = 4
start = np.ones((2, 2)).astype(np.float32) / old_numpy.weak(np.sqrt(fan_in))


def scaled(weights, sizes):
    return np.asarray(weights, dtype="float32") * old_numpy.weak(np.sqrt(2.0 / sizes[0]))


table = np.arange(6).reshape(2, 3)
picks = [slice(None)] * 2
picks[1] = slice(1, 2)
order = old_numpy.argsort([2, 1])
history = []
for row in table:
    history.append(np.mean(row))
print(history, "means: %s %d" % (history, 1))
np.save("weights.npy", {"a": 1})
print(np.load("weights.npy", allow_pickle=True).item())
results = {
    "start": start,
    "scaled": scaled(*[[1.0], [8]]),
    "sliced": table[old_numpy.index(picks)],
    "cells": table[old_numpy.index([[0, 1], [1, 2]])],
    "rows": table[old_numpy.index([order])],
    "plain": table[[1, 0]],
    "inverse": np.unique(np.ravel(np.eye(2)), return_inverse=True)[1],
}
