import numpy as np


def lightest_first(weights):
    return np.argsort(weights)
