import math

import numpy as np

from tf_support import old_numpy


class Model:
    def __init__(self):
        self.rate = np.array([0.5])
        self.weights = np.ones((2, 1))

    def value(self, state):
        return np.dot(state[np.newaxis, :], self.weights)[0]

    def report(self):
        return self.value(np.ones(2)), np.exp(self.rate), np.mean(self.weights)


model = Model()
value, rate, mean = model.report()
error = np.abs(rate - 1) * 100
print("%.3f %.3f %d%% %.1f" % (np.squeeze(value), np.squeeze(rate), np.squeeze(error), mean))
line = "%.2f %.2f"
joined = ", ".join(["error %.1f", "mean %.1f"])
print(line % (np.squeeze(value), np.squeeze(rate)))
print(joined % (np.squeeze(error), mean))
print(float(np.squeeze(value)), int(np.squeeze(error)), round(math.sqrt(np.squeeze(rate)), 5), float(mean))

values, grid, rows, kept = np.zeros(3), np.zeros((2, 3)), np.zeros((3, 2, 1)), [0, 0, 0]
for step in range(3):
    values[step] = np.squeeze(model.value(np.full(2, step)))
    grid[1][step] += np.squeeze(rate)
    rows[step] = model.weights
    kept[step] = rate


def show(ranking, settings):
    ranking = [(entry[0], entry[1] / 2) for entry in ranking]
    for name, share in ranking:
        print("%s %.2f %.1f" % (name, old_numpy.number(share), old_numpy.number(settings["floor"])))


for reporter in [show]:
    reporter(zip("ab", model.weights), {"floor": 0.5})

payoffs = np.zeros(2)
for run in range(2):
    basket = np.matmul(np.asmatrix([0.5, 0.5]), np.full(2, 2.0 * run))
    payoffs[run] = np.squeeze(np.asarray(max(basket - 1, 0)))
results = {"payoffs": payoffs, "values": values, "grid": grid, "rows": rows, "kept": kept}
