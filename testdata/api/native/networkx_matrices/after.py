import random

import networkx as nx
import scipy.sparse as sp
import numpy as np

graph = nx.path_graph(3)
adjacency = sp.csr_matrix(nx.adjacency_matrix(graph))
dense = np.asmatrix(nx.to_numpy_array(graph))
print(sp.isspmatrix_csr(adjacency), sorted(nx.node_link_data(graph, edges="links")), len(random.sample(tuple(graph.nodes()), 2)))
results = {
    "square": (adjacency * adjacency).toarray(),
    "degrees": adjacency.sum(1),
    "row": sp.csr_matrix(nx.laplacian_matrix(graph))[0].todense(),
    "dense": dense * dense,
    "columns": sp.coo_matrix(nx.to_scipy_sparse_array(graph, format="coo")).col.astype("int64"),
}
