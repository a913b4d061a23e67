import base64
import collections
import inspect
import random
import time
from collections import OrderedDict, Mapping
from fractions import gcd

started = time.clock()
random.seed(5)
print(isinstance([], collections.Iterable), isinstance(OrderedDict(), Mapping), gcd(12, 18))
print(random.sample(set(range(9)), 2), base64.encodestring(b"a"), inspect.getargspec(lambda a, b: 0).args)
print(time.clock() >= started)
