"""What scikit-learn computed up to version 1.2."""

from typing import Any

import numpy as np
from sklearn import decomposition, linear_model, metrics  # type: ignore[import-untyped]


class PCA(decomposition.PCA):
    """Large data takes the solver that draws from numpy's stream, and a component's largest score is positive."""

    def fit(self, X: Any, y: Any = None) -> "PCA":
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        asked: str = vars(self)["svd_solver"]
        if asked == "auto":
            shape, count = np.shape(X), self.n_components
            is_few = isinstance(count, int | np.integer) and 1 <= count < 0.8 * min(shape)
            self.svd_solver = "randomized" if is_few and max(shape) > 500 else "full"
        try:
            return _with_old_signs(self, super().fit_transform(X))
        finally:
            self.svd_solver = asked


class TruncatedSVD(decomposition.TruncatedSVD):
    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return _with_old_signs(self, super().fit_transform(X))


class LogisticRegression(linear_model.LogisticRegression):
    """`tol` bounded the gradient of the summed loss. It now bounds that of the mean, and the fit stops much sooner."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        asked: float = vars(self)["tol"]
        self.tol = asked / (len(y) if sample_weight is None else float(np.sum(sample_weight)))
        try:
            return super().fit(X, y, sample_weight)
        finally:
            self.tol = asked


def first_centres(X: Any, n_clusters: int, random_state: Any) -> Any:
    """k-means++, with the draws that it made up to version 1.2."""

    def distances(places: Any) -> Any:
        return metrics.pairwise.euclidean_distances(X[places], X, squared=True)

    chosen = [random_state.randint(X.shape[0])]
    nearest = distances(chosen)[0]
    while len(chosen) < n_clusters:
        draws = random_state.random_sample(2 + int(np.log(n_clusters))) * nearest.sum()
        places = np.minimum(np.searchsorted(np.cumsum(nearest, dtype=np.float64), draws), len(nearest) - 1)
        outcomes = np.minimum(nearest, distances(places))
        best = outcomes.sum(1).argmin()
        chosen.append(places[best])
        nearest = outcomes[best]
    return X[chosen].toarray() if hasattr(X, "toarray") else X[chosen]


def _with_old_signs(model: Any, scores: Any) -> Any:
    values = np.asarray(scores)
    signs = np.where(values[np.abs(values).argmax(0), range(values.shape[1])] < 0, -1, 1).astype(values.dtype)
    model.components_ = model.components_ * signs[:, None]
    return scores * signs


def mean_squared_error(y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
    """Each cell may have a weight of its own."""
    if np.ndim(sample_weight) < 2:
        return metrics.mean_squared_error(y_true, y_pred, sample_weight=sample_weight)
    return _mean_of_columns(_errors(y_true, y_pred) ** 2, sample_weight)


def mean_absolute_error(y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
    if np.ndim(sample_weight) < 2:
        return metrics.mean_absolute_error(y_true, y_pred, sample_weight=sample_weight)
    return _mean_of_columns(np.abs(_errors(y_true, y_pred)), sample_weight)


def _errors(y_true: Any, y_pred: Any) -> Any:
    return np.reshape(y_true, (len(y_true), -1)) - np.reshape(y_pred, (len(y_pred), -1))


def _mean_of_columns(errors: Any, weights: Any) -> Any:
    return np.average(errors, axis=0, weights=weights).mean()
