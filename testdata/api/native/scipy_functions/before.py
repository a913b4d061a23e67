import numpy as np
import scipy
import scipy.linalg
import scipy.sparse as sp
import yaml
from scipy import stats
from scipy.integrate import simps

x = np.array([0.0, 0.5, 1.5, 2.0, 3.0, 3.2])
table = np.outer(x, x) ** 3
identity = sp.identity(2, format="csr")
print(yaml.load("a: 1"))
results = {
    "even": [simps(x**3, x), simps(x**3, dx=0.5), simps(x**3, x, even="first"), simps(x[:2], x[:2])],
    "odd": simps(x[:5] ** 3, x[:5]),
    "columns": simps(table[:, :2], x, axis=0),
    "mode": stats.mode([1, 1, 2])[0][0],
    "largest": scipy.linalg.eigh(np.diag([1.0, 2.0]), eigvals=(1, 1))[0],
    "dense": [identity.dot(identity).A, identity.A, identity.sum(1).A],
    "numpy": [scipy.sign(-2.0), abs(scipy.sqrt(-4.0))],
}
