import numpy as np
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
import sklearn.metrics

from tf_support import old_sklearn

points = np.array([[0.0], [1.0], [5.0]])
print(KMeans(2, n_init=10, init=old_sklearn.first_centres).n_init, TSNE(max_iter=300, init="random", learning_rate=200.0).perplexity)
results = {
    "errors": [sklearn.metrics.root_mean_squared_error(points, 2 * points), mean_squared_error(points, 2 * points)],
    "scaled": MinMaxScaler(feature_range=(-1, 1)).fit_transform(points),
    "one_hot": OneHotEncoder(sparse_output=False).fit_transform(points),
}
