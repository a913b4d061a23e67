import matplotlib

matplotlib.use("Agg")
import matplotlib.pyplot as plt
from matplotlib import cm
from mpl_toolkits.mplot3d import Axes3D

plt.style.use("seaborn-whitegrid")
figure = plt.figure()
axes = figure.gca(projection="3d")
axes.w_xaxis.set_ticks([0])
print(figure.gca(projection="3d") is axes, plt.gca(projection="3d") is axes, len(figure.axes))
other = plt.figure()
Axes3D(other)
print(len(other.axes), cm.get_cmap("jet", 5).N, plt.cm.get_cmap("jet").N)

figure, axes = plt.subplots()
figure.canvas.set_window_title("loss")
plt.grid(b=True)
axes.boxplot([[1, 2]], labels=["a"])
for tick in axes.xaxis.get_major_ticks():
    tick.label.set_fontsize(8)
plt.savefig("loss.png", papertype=None)
