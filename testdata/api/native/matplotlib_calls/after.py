import matplotlib

matplotlib.use("Agg")
import matplotlib.pyplot as plt
from mpl_toolkits.mplot3d import Axes3D

plt.style.use('seaborn-v0_8-whitegrid')
figure = plt.figure()
axes = figure.add_subplot(projection="3d")
axes.xaxis.set_ticks([0])
print((figure.gca() if figure.axes and figure.gca().name == '3d' else figure.add_subplot(projection="3d")) is axes, (plt.gcf().gca() if plt.gcf().axes and plt.gcf().gca().name == '3d' else plt.gcf().add_subplot(projection="3d")) is axes, len(figure.axes))
other = plt.figure()
other.add_axes(Axes3D(other))
print(len(other.axes), plt.get_cmap("jet", 5).N, plt.get_cmap("jet").N)

figure, axes = plt.subplots()
figure.canvas.manager.set_window_title("loss")
plt.grid(visible=True)
axes.boxplot([[1, 2]], tick_labels=["a"])
for tick in axes.xaxis.get_major_ticks():
    tick.label1.set_fontsize(8)
plt.savefig("loss.png")
