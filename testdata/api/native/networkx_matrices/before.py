import random

import networkx as nx
import numpy as np
import scipy.sparse as sp

graph = nx.path_graph(3)
adjacency = nx.adjacency_matrix(graph)
dense = nx.to_numpy_matrix(graph)
print(sp.isspmatrix_csr(adjacency), sorted(nx.node_link_data(graph)), len(random.sample(graph.nodes(), 2)))


def entries(matrix):
    if not sp.isspmatrix_coo(matrix):
        matrix = matrix.tocoo()
    matrix = matrix.astype(np.float32)
    return np.vstack((matrix.row, matrix.col, matrix.data)).astype("float64")


uneven = np.array([[0, 1, 2], [3, 0, 0], [4, 5, 0]])
listed = sp.coo_matrix(([1.0, 2, 3, 4], ([0, 0, 1, 0], [2, 1, 0, 1])))
listed.sum_duplicates()
nx.write_gpickle(graph, "graph.pkl.gz")
results = {
    "entries of rows": entries(sp.csr_matrix(uneven)),
    "entries of an array": entries(sp.coo_matrix(uneven)),
    "entries of the same type": entries(sp.csr_matrix(uneven, dtype=np.float32)),
    "summed": entries(listed),
    "stored": np.array(nx.read_gpickle("graph.pkl.gz").edges()),
    "square": (adjacency * adjacency).toarray(),
    "degrees": adjacency.sum(1),
    "row": nx.laplacian_matrix(graph)[0].todense(),
    "dense": dense * dense,
    "columns": nx.to_scipy_sparse_matrix(graph, format="coo").col.astype("int64"),
}
