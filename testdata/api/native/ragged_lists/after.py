import io
import random

import numpy as np

from tf_support import old_numpy

lines = ["a b c", "d", "e f"]
sentences = old_numpy.array([line.split() for line in lines])
print(sentences.shape, sentences.dtype, sentences[[2, 0]].tolist())
even = old_numpy.asarray([[len(word) for word in line.split()] for line in ["a bb", "ccc d"]])

memory = []
for step in range(3):
    state, action, reward, following = np.full(2, step), step, 0.5, np.full(2, step + 1)
    memory.append((state, action, reward, following))
batch = old_numpy.array(memory)

rewards, scores, targets = [1.0, 2.0], np.ones((2, 1)), []
for k in range(2):
    if k == 0:
        targets.append(rewards[k])
    else:
        targets.append(rewards[k] + 0.5 * scores[k])

weights = [np.ones((3, 2)), np.zeros(2)]
np.save("weights.npy", old_numpy.rows(weights))

grown = []
for step in range(3):
    if old_numpy.is_empty_list(grown):
        grown = np.ones((1, 2))
    else:
        grown = np.vstack([grown, np.ones(2)])
for value in ([], [0], np.ones(0), np.ones(1), np.ones(2), np.ones((2, 1)), None):
    print(bool(old_numpy.is_empty_list(value)), bool(old_numpy.differs_from_empty_list(value)))

for seed in np.arange(2):
    random.seed(int(seed))
    print(random.sample(tuple({1, 2, 3}.difference([2])), 1))

results = {
    "even": even,
    "states": np.vstack(batch[:, 0]),
    "targets": np.reshape(old_numpy.rows(targets), (2, 1)).astype(np.float32),
    "mixed": old_numpy.array([scores[0], 2.0], dtype=np.float32),
    "saved": list(np.load("weights.npy", allow_pickle=True)),
    "grown": grown,
    "ratings": old_numpy.loadtxt(io.StringIO("1::2\n3::4\n"), delimiter="::"),
    "density": np.histogram([1, 2, 2], 2, density=True)[0],
    "place": np.unravel_index(5, shape=(2, 3)),
}
np.savetxt("column.txt", [1, 2])
results["column"] = old_numpy.loadtxt("column.txt", delimiter="\n")


def batches(pairs):
    pairs = old_numpy.array(pairs)
    return pairs[[1, 0]]


class Buffer:
    def __init__(self, size):
        self.values = np.zeros(size, np.float32)

    def store(self, place, value):
        self.values[place] = old_numpy.number(value)


elsewhere = {"batches": batches, "store": Buffer.store}
zipped = elsewhere["batches"](list(zip(np.ones((2, 3)), np.eye(2))))
print(zipped.shape, zipped.dtype, [part.tolist() for part in zipped[0]])
buffer = Buffer(2)
elsewhere["store"](buffer, 1, np.array([0.25]))
results["stored"] = buffer.values
paths = []
for length in (1, 2):
    paths.append(list(range(length)))
print(np.append(old_numpy.rows(paths), old_numpy.rows([[4], [5, 6]])).tolist(), [part.tolist() for part in np.array_split(old_numpy.rows(paths), 2)])
print(old_numpy.asarray([np.zeros((2, 3)), np.zeros(3)]).shape, np.array([float(len(path)) for path in paths]).tolist())
splits = []
for parts in ([2, 1], [3], [1, 2]):
    splits.append(tuple(sorted(parts)))
print(np.unique(old_numpy.rows(splits)).tolist(), np.sort(old_numpy.rows(splits)).tolist())
