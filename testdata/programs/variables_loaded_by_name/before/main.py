"""A model that keeps an assignment for each of its variables, under the variable's name."""
import tensorflow as tf


class Model:
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None, 2])
        with tf.variable_scope("net"):
            self.y = tf.layers.dense(self.x, 1, kernel_initializer=tf.ones_initializer())
        self.inputs, self.setters = {}, {}
        for variable in tf.trainable_variables():
            self.inputs[variable.name] = tf.placeholder(tf.float32, variable.shape)
            self.setters[variable.name] = variable.assign(self.inputs[variable.name])
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def set_weights(self, values):
        for name, value in values.items():
            self.sess.run(self.setters[name], feed_dict={self.inputs[name]: value})

    def predict(self, rows):
        return self.sess.run(self.y, {self.x: rows})


model = Model()
print(model.predict([[1.0, 2.0]]))
model.set_weights({"net/dense/kernel:0": [[0.5], [-1.5]], "net/dense/bias:0": [0.125]})
print(model.predict([[1.0, 2.0]]))
