import scipy.misc
from scipy.misc import comb, logsumexp

try:
    from collections.abc import Iterable
except ImportError:
    from collections import Iterable

print(comb(4, 2), logsumexp([1]), scipy.misc.factorial(3), Iterable)
face = scipy.misc.face()
