import math

import numpy as np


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
print("%.3f %.3f %d%% %.1f" % (value, rate, error, mean))
line = "%.2f %.2f"
joined = ", ".join(["error %.1f", "mean %.1f"])
print(line % (value, rate))
print(joined % (error, mean))
print(float(value), int(error), round(math.sqrt(rate), 5), float(mean))

values, grid, rows, kept = np.zeros(3), np.zeros((2, 3)), np.zeros((3, 2, 1)), [0, 0, 0]
for step in range(3):
    values[step] = model.value(np.full(2, step))
    grid[1][step] += rate
    rows[step] = model.weights
    kept[step] = rate


def show(ranking, settings):
    ranking = [(entry[0], entry[1] / 2) for entry in ranking]
    for name, share in ranking:
        print("%s %.2f %.1f" % (name, share, settings["floor"]))


for reporter in [show]:
    reporter(zip("ab", model.weights), {"floor": 0.5})

payoffs = np.zeros(2)
for run in range(2):
    basket = np.matmul(np.asmatrix([0.5, 0.5]), np.full(2, 2.0 * run))
    payoffs[run] = max(basket - 1, 0)
results = {"payoffs": payoffs, "values": values, "grid": grid, "rows": rows, "kept": kept}
