from scipy.special import comb, logsumexp
import scipy

try:
    from collections.abc import Iterable
except ImportError:
    from collections import Iterable

print(comb(4, 2), logsumexp([1]), scipy.special.factorial(3), Iterable)
# TODO(tfmigrate): `scipy.misc.face` is gone from the versions that current TensorFlow runs with.
# Use Pillow for pictures, `scipy.datasets` for samples, and `scipy.differentiate` for
# derivatives.
face = scipy.misc.face()
