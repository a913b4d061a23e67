import base64
import collections.abc
import inspect
import random
import time
from collections import OrderedDict
from collections.abc import Mapping
from math import gcd

started = time.perf_counter()
random.seed(5)
print(isinstance([], collections.abc.Iterable), isinstance(OrderedDict(), Mapping), gcd(12, 18))
print(random.sample(tuple(set(range(9))), 2), base64.encodebytes(b"a"), inspect.getfullargspec(lambda a, b: 0).args)
print(time.perf_counter() >= started)
