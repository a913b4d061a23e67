import random

import networkx as nx
import scipy.sparse as sp

graph = nx.path_graph(3)
adjacency = nx.adjacency_matrix(graph)
dense = nx.to_numpy_matrix(graph)
print(sp.isspmatrix_csr(adjacency), sorted(nx.node_link_data(graph)), len(random.sample(graph.nodes(), 2)))
results = {
    "square": (adjacency * adjacency).toarray(),
    "degrees": adjacency.sum(1),
    "row": nx.laplacian_matrix(graph)[0].todense(),
    "dense": dense * dense,
    "columns": nx.to_scipy_sparse_matrix(graph, format="coo").col.astype("int64"),
}
