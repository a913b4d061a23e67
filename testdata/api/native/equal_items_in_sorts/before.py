import numpy as np

lengths = [(7 * index) % 3 for index in range(40)]
scores = np.float32(np.outer([1, -1], lengths))
results = {
    "list": np.argsort(lengths),
    "rows": np.argsort(-scores, axis=1),
    "method": scores[0].argsort()[::-1],
    "stable": np.argsort(lengths, kind="mergesort"),
    "best": np.argpartition(scores[0], 5)[:5],
    "words": np.argsort(["b", "a"]),
}
