"""Makes points on interleaved spirals, one spiral for each class."""
import numpy as np


def spirals(count, classes, seed):
    random = np.random.RandomState(seed)
    labels = random.randint(classes, size=count)
    radius = random.uniform(0.1, 1.0, size=count)
    angle = 3 * radius + 2 * np.pi * labels / classes + random.normal(0, 0.1, size=count)
    points = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)
    return points.astype(np.float), labels
