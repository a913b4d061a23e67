"""Each epoch lists what to fetch, and hands the list to the model's own `run`."""
import tensorflow as tf


class Model:
    def __init__(self):
        self.x = tf.placeholder(tf.float32, [None])
        gain = tf.Variable(0.5)
        self.outputs = gain * self.x
        self.loss = tf.reduce_mean(tf.square(self.outputs - 2))
        self.train = tf.train.GradientDescentOptimizer(0.1).minimize(self.loss)
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def run(self, fetches, batch):
        return self.sess.run(fetches, {self.x: batch})


model = Model()
for epoch in range(2):
    fetches = [model.train, model.loss]
    for batch in ([1.0, 2.0], [0.5, 1.5]):
        _, loss = model.run(fetches, batch)
        print(loss)
    outputs, loss = model.run([model.outputs, model.loss], [3.0, 4.0])
    print(outputs, loss)
