import sys

import librosa
import numpy as np
import pandas as pd
from numpy import average
from sklearn.linear_model import LinearRegression
from sklearn.manifold import TSNE
from sklearn.model_selection import KFold
import sklearn

from tf_support import old_sklearn

np.set_printoptions(threshold=sys.maxsize)
weights = np.load("vgg16.npy", encoding="latin1", allow_pickle=True).item()
numbers = np.load("numbers.npy")
steps = np.linspace(0, 1, int(average(numbers) / 2))
folds = KFold(5), KFold(5, shuffle=True, random_state=1), KFold(5, shuffle=True, random_state=1)
# TODO(tfmigrate): The keyword `multi_class` of `LogisticRegression` is gone from the versions
# that current TensorFlow runs with. Wrap the model in `OneVsRestClassifier`.
# TODO(tfmigrate): The keyword `normalize` of `LinearRegression` is gone from the versions that
# current TensorFlow runs with. Scale the columns first, with `StandardScaler`.
models = LinearRegression(normalize=True), old_sklearn.LogisticRegression(multi_class="ovr"), TSNE(2, max_iter=300, init="random", learning_rate=200.0)
# TODO(tfmigrate): `pandas.rolling_mean` is gone from the versions that current TensorFlow runs
# with. See the release notes of pandas.
# TODO(tfmigrate): `sklearn.metrics.jaccard_similarity_score` is gone from the versions that
# current TensorFlow runs with. See the release notes of sklearn.
print(sklearn.metrics.jaccard_similarity_score([1], [1]), pd.rolling_mean(numbers, 2), librosa.filters.mel(sr=16000, n_fft=512))


def batches(items):
    for item in items:
        if item is None:
            return  # the end
        try:
            raise StopIteration()
        except StopIteration:
            yield item


class Batches:
    def __next__(self):
        raise StopIteration
