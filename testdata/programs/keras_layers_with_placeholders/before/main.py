"""Keras layers that are told by placeholders whether they train, with arguments that only Keras 2 took."""
import numpy as np
import tensorflow as tf

layers = tf.keras.layers


class Block(layers.Layer):
    def __init__(self, width):
        super(Block, self).__init__()
        self.dense = layers.Dense(width, activation="hard_sigmoid")
        self.norm = layers.BatchNormalization()

    def build(self, input_shape):
        self.shortcut = self.add_weight("shortcut", [input_shape.as_list()[-1], 1], initializer="ones")

    def call(self, inputs, training=None):
        return self.norm(self.dense(inputs), training=training) + tf.matmul(inputs, self.shortcut)


x = tf.placeholder(tf.float32, [None, 4])
training = tf.placeholder_with_default(False, [])
rate = tf.placeholder_with_default(0.0, [])

first = layers.Dense(x.shape[1], name="encoder/first", kernel_regularizer=tf.keras.regularizers.l2(0.1))
norm = layers.BatchNormalization(momentum=0.5)
head = tf.keras.Sequential([layers.Dense(3), layers.LeakyReLU(alpha=0.1), layers.BatchNormalization()])
head.add(layers.Dense(1))

hidden = norm(first.apply(x), training=training)
hidden = layers.Dropout(rate)(hidden, training=training)
hidden = Block(6 / 2)(hidden, training)
loss = tf.reduce_mean(tf.square(head(hidden, training=training) - x[:, :1])) + tf.add_n(first.losses)
train = tf.train.GradientDescentOptimizer(0.05).minimize(loss)

data = np.random.RandomState(5).randn(6, 4)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.4f" % sess.run([train, loss], {x: data, training: True, rate: 0.0})[1])
    print("%.4f" % sess.run(loss, {x: data, rate: 0.5}))
    print(sess.run(norm.moving_variance), "%.4f" % sess.run(first.kernel).sum())
    print([variable.name for variable in tf.global_variables()])
    print([variable.name for variable in head.weights])
