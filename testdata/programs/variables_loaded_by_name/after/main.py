"""A model that keeps an assignment for each of its variables, under the variable's name."""
import tensorflow as tf

from tf_support import calls, layers
from tf_support.weight_store import store


class Model:
    def __init__(self):
        self.y.get_concrete_function()  # creates the weights
        self.inputs, self.setters = {}, {}
        for variable in store.trainable():
            self.inputs[variable.name] = None
            self.setters[variable.name] = variable

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def y(self, x):
        with store.scope("net"):
            y = layers.dense(x, 1, kernel_initializer=tf.ones_initializer())
        return y

    def set_weights(self, values):
        for name, value in values.items():
            self.setters[name].assign(value)

    def predict(self, rows):
        return self.y(rows).numpy()


model = Model()
print(model.predict([[1.0, 2.0]]))
model.set_weights({"net/dense/kernel:0": [[0.5], [-1.5]], "net/dense/bias:0": [0.125]})
print(model.predict([[1.0, 2.0]]))
