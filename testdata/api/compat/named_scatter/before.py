import tensorflow as tf

weights = tf.Variable([1.0, 2.0, 3.0])
updates = [
    tf.scatter_nd_update(weights, [[0]], [5.0], name="set"),
    tf.scatter_nd_add(weights, [[1]], [5.0], name="add"),
    tf.scatter_nd_sub(weights, [[2]], [5.0], False, "subtract"),
]
with tf.Session() as session:
    session.run(weights.initializer)
    results = {"weights": [session.run(update) for update in updates]}
