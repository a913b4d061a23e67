import numpy as np
from sklearn import metrics

from tf_support import old_sklearn

true, guessed, weights = np.array([0, 1, 2, 2]), np.array([0, 2, 2, 1]), np.array([1.0, 0.5, 2.0, 0.0])
results = {
    "squared": float(old_sklearn.mean_squared_error(true, guessed, sample_weight=weights)),
    "absolute": float(metrics.mean_absolute_error(true, guessed, sample_weight=weights, multioutput="uniform_average")),
    "f1": float(metrics.f1_score(true, guessed, labels=[1, 2], pos_label=1, average="macro")),
    "kappa": float(metrics.cohen_kappa_score(true, guessed, labels=None, weights="linear")),
}
