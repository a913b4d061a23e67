import numpy as np

from tf_support import old_numpy

lengths = [(7 * index) % 3 for index in range(40)]
scores = np.float32(np.outer([1, -1], lengths))
results = {
    "list": old_numpy.argsort(lengths),
    "rows": old_numpy.argsort(-scores, axis=1),
    "method": old_numpy.argsort(scores[0])[::-1],
    "stable": np.argsort(lengths, kind="mergesort"),
    "best": old_numpy.argpartition(scores[0], 5)[:5],
    "words": old_numpy.argsort(["b", "a"]),
}
