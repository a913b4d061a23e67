import tensorflow as tf


def log_graph(graph=None):
    if graph is None:
        graph = tf.get_default_graph()
    tf.summary.FileWriter("logs", graph=graph).close()


def batch():
    return {"x": tf.constant([1.0, 2.0])}, tf.constant([2.0, 3.0])


model = tf.estimator.LinearRegressor([tf.feature_column.numeric_column("x")])
print(model.train(batch, steps=2).evaluate(batch, steps=1)["loss"])

with tf.Session() as sess:
    first = tf.get_variable("w", initializer=5.0)
    sess.run(first.initializer)
    print(sess.run(first))

tf.reset_default_graph()
x = tf.placeholder(tf.float32, [])
y = tf.get_variable("w", initializer=2.0) * x
log_graph()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(y, {x: 3}))
