import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler

words = CountVectorizer()
counts = words.fit_transform(["aa bb", "bb cc cc", "aa"]).todense()
print(words.get_feature_names())
scaler = StandardScaler()
scaled = scaler.fit_transform(counts)
forest = RandomForestRegressor(1, max_features="auto", criterion="mse", bootstrap=False).fit(scaled, [1, 2, 3])
classes = LogisticRegression(multi_class="multinomial", penalty="none").fit(scaled, [0, 1, 2])
results = {
    "scaled": scaled,
    "alike": cosine_similarity(counts),
    "forest": forest.predict(scaled),
    "classes": classes.predict(scaled),
    "line": LinearRegression(normalize=False).fit(np.eye(3)[:, :1], [1, 2, 3]).coef_,
}
