import librosa
import numpy as np
import pandas as pd
from numpy.lib.function_base import average
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.manifold import TSNE
from sklearn.metrics import jaccard_similarity_score
from sklearn.model_selection import KFold

np.set_printoptions(threshold=np.nan)
weights = np.load("vgg16.npy", encoding="latin1").item()
numbers = np.load("numbers.npy")
steps = np.linspace(0, 1, average(numbers) / 2)
folds = KFold(5, random_state=1), KFold(5, True, 1), KFold(5, shuffle=True, random_state=1)
models = LinearRegression(normalize=True), LogisticRegression(multi_class="ovr"), TSNE(2, n_iter=300)
print(jaccard_similarity_score([1], [1]), pd.rolling_mean(numbers, 2), librosa.filters.mel(16000, 512))


def batches(items):
    for item in items:
        if item is None:
            raise StopIteration  # the end
        try:
            raise StopIteration()
        except StopIteration:
            yield item


class Batches:
    def __next__(self):
        raise StopIteration
