from tf_support import old_numpy


def lightest_first(weights):
    return old_numpy.argsort(weights)
