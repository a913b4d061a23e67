import random

import networkx as nx
import numpy as np
import scipy.sparse as sp

from tf_support import old_networkx, old_numpy, old_scipy

graph = nx.path_graph(3)
adjacency = sp.csr_matrix(nx.adjacency_matrix(graph))
dense = np.asmatrix(nx.to_numpy_array(graph))
print(sp.isspmatrix_csr(adjacency), sorted(nx.node_link_data(graph, edges="links")), len(random.sample(tuple(graph.nodes()), 2)))


def entries(matrix):
    if not sp.isspmatrix_coo(matrix):
        matrix = old_scipy.tocoo(matrix)
    matrix = old_scipy.astype(matrix, np.float32)
    return np.vstack((matrix.row, matrix.col, matrix.data)).astype("float64")


uneven = np.array([[0, 1, 2], [3, 0, 0], [4, 5, 0]])
listed = sp.coo_matrix(([1.0, 2, 3, 4], ([0, 0, 1, 0], [2, 1, 0, 1])))
old_scipy.sum_duplicates(listed)
old_networkx.write_gpickle(graph, "graph.pkl.gz")
results = {
    "entries of rows": entries(sp.csr_matrix(uneven)),
    "entries of an array": entries(sp.coo_matrix(uneven)),
    "entries of the same type": entries(sp.csr_matrix(uneven, dtype=np.float32)),
    "summed": entries(listed),
    "stored": old_numpy.array(list(old_networkx.read_gpickle("graph.pkl.gz").edges())),
    "square": (adjacency * adjacency).toarray(),
    "degrees": adjacency.sum(1),
    "row": sp.csr_matrix(nx.laplacian_matrix(graph))[0].todense(),
    "dense": dense * dense,
    "columns": sp.coo_matrix(nx.to_scipy_sparse_array(graph, format="coo")).col.astype("int64"),
}
