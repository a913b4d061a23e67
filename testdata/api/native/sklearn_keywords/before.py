import numpy as np
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

points = np.array([[0.0], [1.0], [5.0]])
print(KMeans(2).n_init, TSNE(n_iter=300).perplexity)
results = {
    "errors": [mean_squared_error(points, 2 * points, squared=False), mean_squared_error(points, 2 * points)],
    "scaled": MinMaxScaler(feature_range=[-1, 1]).fit_transform(points),
    "one_hot": OneHotEncoder(sparse=False).fit_transform(points),
}
