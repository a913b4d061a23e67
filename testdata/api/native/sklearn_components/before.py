import numpy as np
from sklearn import cluster, decomposition
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mean_absolute_error, mean_squared_error

np.random.seed(0)
tall, small = np.random.randn(600, 8) * np.arange(1, 9), np.random.randn(20, 5)
results = {
    "tall": PCA(n_components=3).fit_transform(tall)[:2],
    "next_draw": np.random.rand(),
    "small": PCA(4, whiten=True).fit(small).transform(small[:2]),
    "share": PCA(0.9).fit(tall).components_,
    "truncated": decomposition.TruncatedSVD(4).fit(small).components_,
    "weights": LogisticRegression(C=100).fit(tall / 50, tall[:, 7] > tall[:, 0] ** 2).coef_.round(2),
    "clusters": cluster.KMeans(4).fit(small).labels_,
    "draw_after_clusters": np.random.rand(),
    "cells": mean_squared_error(small, small**2, sample_weight=small > 0),
    "rows": mean_absolute_error(small, small**2, sample_weight=small[:, 0] > 0),
}
