"""A model that keeps an assignment for each of its variables, under the variable's name."""
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()


class Model:
    @trace.recorded
    def __init__(self):
        self.x = trace.input(tf.float32, [None, 2])
        with tf.compat.v1.variable_scope("net"):
            self.y = tf.compat.v1.layers.dense(self.x, 1, kernel_initializer=tf.compat.v1.ones_initializer())
        self.inputs, self.setters = {}, {}
        for variable in tf.compat.v1.trainable_variables():
            self.inputs[variable.name] = trace.input(tf.float32, variable.shape)
            self.setters[variable.name] = variable.assign(self.inputs[variable.name])
        self.weights = trace.Weights()
        self.weights.initialize()
        self.predict_step = self.weights.function([self.x], self.y)

    def set_weights(self, values):
        for name, value in values.items():
            setters_step = self.weights.function([self.inputs[name]], self.setters[name])
            setters_step(value)

    def predict(self, rows):
        return self.predict_step.numpy(rows)


with trace.recording():
    model = Model()
    print(model.predict([[1.0, 2.0]]))
    model.set_weights({"net/dense/kernel:0": [[0.5], [-1.5]], "net/dense/bias:0": [0.125]})
    print(model.predict([[1.0, 2.0]]))
