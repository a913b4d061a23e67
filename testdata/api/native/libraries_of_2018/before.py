import io

import imageio
import matplotlib
import networkx as nx
import numpy as np
import pandas as pd

matplotlib.use("agg")
import matplotlib.pyplot as plt

table = pd.DataFrame(np.arange(6.0).reshape(3, 2), columns=["left", "right"])
table.ix[1, "left"] += 10
table.ix[2, 1] = -1
table.set_value(0, "right", 7)
print(table.ix[0, 1], table.ix[:1, 0].tolist(), table.ix[[0, 2], :1].shape, table.ix[1].tolist())
print(table.get_value(1, "left"), table.as_matrix(["right"]).tolist(), table.as_matrix().shape)
people = pd.read_csv(io.StringIO("sex,age,code\nm,1,a1\nf,,b2\nm,5,c3\n"))
print([name for name in people if people[name].dtype == "object"], people.corr().shape)
print(people.fillna(people.mean())["age"].tolist(), people.groupby("sex").mean().shape)
print(people["code"].str.replace("[0-9]", "").tolist(), [row[0] for _, row in people.iterrows()])
people.loc[people["sex"] == "m", "sex"] = 0
print(people["sex"].tolist())

G = nx.path_graph(3)
G.add_edge(2, 2, weight=3)
G.node[0]["test"] = True
print(G.node[0], G.edge[2][2], len(G.neighbors(1)), sorted(G.degree().values()), G.selfloop_edges())
print([node for node in G.nodes_iter()], G.nodes() + [7], G.number_of_selfloops())

imageio.imwrite("unit.png", np.linspace(0, 1, 6).reshape(2, 3, 1))
imageio.imsave("wide.png", np.linspace(-1, 1, 12).reshape(2, 2, 3))
imageio.mimsave("film.gif", [np.eye(2), 1 - np.eye(2)], fps=5)
print(imageio.get_reader("film.gif").get_meta_data(0)["duration"])

figure = plt.figure(figsize=(1, 1), dpi=10)
plt.hold(True)
ax = plt.subplot(1, 4 / 2, 1)
ax.set_adjustable("box-forced")
lines = ax.plot([1, 2])
ax.lines.remove(lines[0])
figure.canvas.draw()
print(len(ax.lines), len(figure.canvas.tostring_rgb()))
results = {"unit": imageio.imread("unit.png"), "wide": imageio.imread("wide.png"), "table": table.values}
