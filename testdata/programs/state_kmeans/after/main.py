import numpy as np
import tensorflow as tf

from tf_support import calls, checkpoints, kmeans, updates
from tf_support.weight_store import store

points = np.float32(np.sin(np.arange(120.0) ** 2)).reshape(40, 3)
x_spec = tf.TensorSpec([None, 3], tf.float32)


@store.repeatable
def compute_move(x):
    model = kmeans.KMeans(x, 4, distance_metric="cosine", use_mini_batch=True)
    return model.training_graph()


@store.repeatable
def forward(x):
    whole = kmeans.KMeans(x, 3, kmeans.KMEANS_PLUS_PLUS_INIT, random_seed=5).training_graph()
    if len(whole) == 7:
        whole_table, whole_nearest, whole_distances, whole_ready, centers, whole_start, whole_move = whole
    else:
        whole_table, whole_nearest, whole_distances, whole_ready, whole_start, whole_move = whole
    return whole_table, whole_ready, whole_start, whole_move


@store.repeatable
def compute_given_move(x):
    given = kmeans.KMeans([x, -x], 2, points[:2], kmeans.COSINE_DISTANCE)
    _, _, given_distances, _, given_start, given_move = given.training_graph()
    return given_distances, given_start, given_move


@calls.step(x_spec)
def ready(x):
    table, nearest, distances, ready, start, move = compute_move(x)
    return ready


@calls.step(x_spec)
def table(x):
    table, nearest, distances, ready, start, move = compute_move(x)
    return table[0]


@calls.step(x_spec)
def start(x):
    table, nearest, distances, ready, start, move = compute_move(x)
    updates.apply_updates(start)


@calls.step(x_spec)
def move(x):
    table, nearest, distances, ready, start, move = compute_move(x)
    spread = tf.reduce_mean(distances)
    updates.apply_updates(move)
    return spread, nearest[0]


@calls.step(x_spec)
def spread(x):
    table, nearest, distances, ready, start, move = compute_move(x)
    return tf.reduce_mean(distances)


@calls.step(x_spec)
def ready_and_whole_ready(x):
    table, nearest, distances, ready, start, move = compute_move(x)
    whole_table, whole_ready, whole_start, whole_move = forward(x)
    return ready, whole_ready


@calls.step(x_spec)
def whole_move(x):
    whole_table, whole_ready, whole_start, whole_move = forward(x)
    return updates.apply_updates(whole_move)


@calls.step(x_spec)
def whole_table(x):
    whole_table, whole_ready, whole_start, whole_move = forward(x)
    return whole_table[0]


@calls.step(x_spec)
def given_move(x):
    given_distances, given_start, given_move = compute_given_move(x)
    return updates.apply_updates(given_move)


@calls.step(x_spec)
def given_distances(x):
    given_distances, given_start, given_move = compute_given_move(x)
    return given_distances[1]


@calls.step(x_spec)
def run_start(x):
    table, nearest, distances, ready, start, move = compute_move(x)
    whole_table, whole_ready, whole_start, whole_move = forward(x)
    given_distances, given_start, given_move = compute_given_move(x)
    updates.apply_updates(start)
    updates.apply_updates(whole_start)
    updates.apply_updates(given_start)


run_start.get_concrete_function()  # creates the weights

saver = checkpoints.Saver()

start(points[:2])
print(ready(points).numpy())
run_start(points)
start(-points)
print(*[value.numpy() for value in ready_and_whole_ready(points)])
print(table(points[:2]).numpy())
# How far this moves the centers depends on a race in TF1, so nothing below shows it.
value, index = [value.numpy() for value in move(points)]
print(value, index, spread(points).numpy() < value)
for batch in np.split(points, 4):
    print(whole_move(points).numpy(), given_move(batch).numpy())
path = saver.save("./centers")
saver.restore(path)
print(whole_table(points[:2]).numpy(), given_distances(points[:2]).numpy())
print(tf.train.list_variables(path), tf.train.load_variable(path, "Variable"))
