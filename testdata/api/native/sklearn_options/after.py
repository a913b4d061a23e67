import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler

from tf_support import old_sklearn

words = CountVectorizer()
counts = words.fit_transform(["aa bb", "bb cc cc", "aa"]).todense()
print(words.get_feature_names_out().tolist())
scaler = StandardScaler()
scaled = scaler.fit_transform(np.asarray(counts))
forest = RandomForestRegressor(1, max_features=1.0, criterion="squared_error", bootstrap=False).fit(scaled, [1, 2, 3])
classes = old_sklearn.LogisticRegression(penalty=None).fit(scaled, [0, 1, 2])
results = {
    "scaled": scaled,
    "alike": cosine_similarity(np.asarray(counts)),
    "forest": forest.predict(scaled),
    "classes": classes.predict(scaled),
    "line": LinearRegression().fit(np.eye(3)[:, :1], [1, 2, 3]).coef_,
}
