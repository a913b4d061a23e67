import numpy as np
from sklearn import cluster
from tf_support import old_sklearn

np.random.seed(0)
tall, small = np.random.randn(600, 8) * np.arange(1, 9), np.random.randn(20, 5)
results = {
    "tall": old_sklearn.PCA(n_components=3).fit_transform(tall)[:2],
    "next_draw": np.random.rand(),
    "small": old_sklearn.PCA(4, whiten=True).fit(small).transform(small[:2]),
    "share": old_sklearn.PCA(0.9).fit(tall).components_,
    "truncated": old_sklearn.TruncatedSVD(4).fit(small).components_,
    "weights": old_sklearn.LogisticRegression(C=100).fit(tall / 50, tall[:, 7] > tall[:, 0] ** 2).coef_.round(2),
    "clusters": cluster.KMeans(4, n_init=10, init=old_sklearn.first_centres).fit(small).labels_,
    "draw_after_clusters": np.random.rand(),
    "cells": old_sklearn.mean_squared_error(small, small**2, sample_weight=small > 0),
    "rows": old_sklearn.mean_absolute_error(small, small**2, sample_weight=small[:, 0] > 0),
}
