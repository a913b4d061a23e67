import numpy as np
import scipy
import scipy.linalg
import scipy.sparse as sp
import yaml
from scipy import stats
from tf_support.old_scipy import simps

from tf_support import old_scipy

x = np.array([0.0, 0.5, 1.5, 2.0, 3.0, 3.2])
table = np.outer(x, x) ** 3
identity = sp.identity(2, format="csr")
print(yaml.load("a: 1", Loader=yaml.FullLoader))
results = {
    "even": [simps(x**3, x), simps(x**3, dx=0.5), simps(x**3, x, even="first"), simps(x[:2], x[:2])],
    "odd": simps(x[:5] ** 3, x[:5]),
    "columns": simps(table[:, :2], x, axis=0),
    "mode": stats.mode([1, 1, 2], keepdims=True)[0][0],
    "largest": scipy.linalg.eigh(np.diag([1.0, 2.0]), subset_by_index=(1, 1))[0],
    "dense": [old_scipy.dense(identity.dot(identity)), old_scipy.dense(identity), identity.sum(1).A],
    "numpy": [np.sign(-2.0), abs(np.emath.sqrt(-4.0))],
}
