import io

import imageio
import matplotlib
import networkx as nx
import numpy as np
import pandas as pd

from tf_support import old_imageio, old_pandas

pd.set_option("future.infer_string", False)

matplotlib.use("agg")
import matplotlib.pyplot as plt

table = pd.DataFrame(np.arange(6.0).reshape(3, 2), columns=["left", "right"])
old_pandas.ix(table)[1, "left"] += 10
old_pandas.ix(table)[2, 1] = -1
table.at[0, 'right'] = 7
print(old_pandas.ix(table)[0, 1], old_pandas.ix(table)[:1, 0].tolist(), old_pandas.ix(table)[[0, 2], :1].shape, old_pandas.ix(table)[1].tolist())
print(table.at[1, "left"], table[["right"]].to_numpy(copy=True).tolist(), old_pandas.writable(table.values).shape)
people = pd.read_csv(io.StringIO("sex,age,code\nm,1,a1\nf,,b2\nm,5,c3\n"))
print([name for name in people if people[name].dtype == "object"], people.corr(numeric_only=True).shape)
print(people.fillna(people.mean(numeric_only=True))["age"].tolist(), people.groupby("sex").mean(numeric_only=True).shape)
print(people["code"].str.replace("[0-9]", "", regex=True).tolist(), [old_pandas.ix(row)[0] for _, row in people.iterrows()])
people.loc[people["sex"] == "m", "sex"] = 0
print(people["sex"].tolist())

G = nx.path_graph(3)
G.add_edge(2, 2, weight=3)
G.nodes[0]["test"] = True
print(G.nodes[0], G.adj[2][2], len(list(G.neighbors(1))), sorted(dict(G.degree()).values()), list(nx.selfloop_edges(G)))
print([node for node in G.nodes()], list(G.nodes()) + [7], nx.number_of_selfloops(G))

old_imageio.imwrite("unit.png", np.linspace(0, 1, 6).reshape(2, 3, 1))
old_imageio.imwrite("wide.png", np.linspace(-1, 1, 12).reshape(2, 2, 3))
old_imageio.mimwrite("film.gif", [np.eye(2), 1 - np.eye(2)], fps=5)
print(imageio.get_reader("film.gif").get_meta_data(0)["duration"])

figure = plt.figure(figsize=(1, 1), dpi=10)
ax = plt.subplot(1, int(4 / 2), 1)
ax.set_adjustable("box")
lines = ax.plot([1, 2])
lines[0].remove()
figure.canvas.draw()
print(len(ax.lines), len(np.asarray(figure.canvas.buffer_rgba())[..., :3].tobytes()))
results = {"unit": imageio.imread("unit.png"), "wide": imageio.imread("wide.png"), "table": old_pandas.writable(table.values)}
