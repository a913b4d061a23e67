import numpy as np
import tensorflow as tf
from tensorflow.contrib import factorization

points = np.float32(np.sin(np.arange(120.0) ** 2)).reshape(40, 3)
x = tf.placeholder(tf.float32, [None, 3])

model = factorization.KMeans(x, 4, distance_metric="cosine", use_mini_batch=True)
table, nearest, distances, ready, start, move = model.training_graph()
spread = tf.reduce_mean(distances)
whole = factorization.KMeans(x, 3, factorization.KMEANS_PLUS_PLUS_INIT, random_seed=5).training_graph()
if len(whole) == 7:
    whole_table, whole_nearest, whole_distances, whole_ready, centers, whole_start, whole_move = whole
else:
    whole_table, whole_nearest, whole_distances, whole_ready, whole_start, whole_move = whole
given = factorization.KMeans([x, -x], 2, points[:2], factorization.COSINE_DISTANCE)
_, _, given_distances, _, given_start, given_move = given.training_graph()
saver = tf.train.Saver()

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(start, {x: points[:2]})
    print(sess.run(ready, {x: points}))
    sess.run([start, whole_start, given_start], {x: points})
    sess.run(start, {x: -points})
    print(*sess.run([ready, whole_ready], {x: points}))
    print(sess.run(table[0], {x: points[:2]}))
    # How far this moves the centers depends on a race in TF1, so nothing below shows it.
    _, value, index = sess.run([move, spread, nearest[0]], {x: points})
    print(value, index, sess.run(spread, {x: points}) < value)
    for batch in np.split(points, 4):
        print(sess.run(whole_move, {x: points}), sess.run(given_move, {x: batch}))
    path = saver.save(sess, "./centers")
    sess.run(tf.global_variables_initializer())
    saver.restore(sess, path)
    print(sess.run(whole_table[0], {x: points[:2]}), sess.run(given_distances[1], {x: points[:2]}))
    print(tf.train.list_variables(path), tf.train.load_variable(path, "Variable"))
