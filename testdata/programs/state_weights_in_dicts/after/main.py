"""A perceptron whose weights are kept in dictionaries and whose flags vary the model."""
import numpy as np
import tensorflow as tf
import keras
from absl import app, flags
from tf_support import calls

flags.DEFINE_integer("hidden", 5, "Width of the hidden layer.")
flags.DEFINE_boolean("relu", False, "Use ReLU instead of tanh.")
FLAGS = flags.FLAGS


def perceptron(x, weights, biases):
    hidden = tf.add(tf.matmul(x, weights["hidden"]), biases["hidden"])
    if FLAGS.relu:
        hidden = tf.nn.relu(hidden)
    else:
        hidden = tf.tanh(hidden)
    return tf.matmul(hidden, weights["out"]) + biases["out"]


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.weights_ = {
            "hidden": keras.Variable(tf.random.normal([3, FLAGS.hidden])),
            "out": keras.Variable(tf.random.normal([FLAGS.hidden, 2])),
        }
        self.biases = {"hidden": keras.Variable(tf.constant(0.1, shape=[FLAGS.hidden])), "out": keras.Variable(tf.zeros([2]))}


def main(_):
    points = np.random.RandomState(7).randn(24, 3)
    classes = np.eye(2)[(points[:, 0] > points[:, 1]).astype(int)]

    x_spec = tf.TensorSpec([None, 3], tf.float32)
    y_spec = tf.TensorSpec([None, 2], tf.float32)

    model = Model()
    optimizer = keras.optimizers.Adam(learning_rate=0.05, epsilon=1e-8)

    @calls.step(x_spec, y_spec)
    def train_step(x, y):
        with tf.GradientTape() as tape:
            logits = perceptron(x, model.weights_, model.biases)
            cost = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(logits=logits, labels=tf.stop_gradient(y)))
        optimizer.apply(tape.gradient(cost, model.trainable_variables), model.trainable_variables)
        return cost

    for epoch in range(4):
        c = train_step(points, classes).numpy()
        print("epoch {} cost {:.5f}".format(epoch, c))


if __name__ == "__main__":
    app.run(main=main, flags_parser=lambda argv: flags.FLAGS(argv, known_only=True))
