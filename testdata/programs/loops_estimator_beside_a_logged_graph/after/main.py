import tensorflow as tf

from tf_support import calls, canned, summaries
from tf_support.weight_store import store


def log_graph(graph=None):
    if graph is None:
        graph = store.space
    summaries.FileWriter("logs").close()


def batch():
    return {"x": tf.constant([1.0, 2.0])}, tf.constant([2.0, 3.0])


model = canned.LinearRegressor([tf.feature_column.numeric_column("x")])
print(model.train(batch, steps=2).evaluate(batch, steps=1)["loss"])

first = store.get("w", initializer=5.0)
print(first.numpy())

store.reset()
x_spec = tf.TensorSpec([], tf.float32)


@calls.step(x_spec)
def y(x):
    return store.get("w", initializer=2.0) * x


y.get_concrete_function()  # creates the weights

log_graph()
print(y(x=3).numpy())
