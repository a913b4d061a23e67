"""A perceptron whose weights are kept in dictionaries and whose flags vary the model."""
import numpy as np
import tensorflow as tf

flags = tf.app.flags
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


def main(_):
    points = np.random.RandomState(7).randn(24, 3)
    classes = np.eye(2)[(points[:, 0] > points[:, 1]).astype(np.int)]

    x = tf.placeholder(tf.float32, [None, 3])
    y = tf.placeholder(tf.float32, [None, 2])
    weights = {
        "hidden": tf.Variable(tf.random_normal([3, FLAGS.hidden])),
        "out": tf.Variable(tf.random_normal([FLAGS.hidden, 2])),
    }
    biases = {"hidden": tf.Variable(tf.constant(0.1, shape=[FLAGS.hidden])), "out": tf.Variable(tf.zeros([2]))}
    logits = perceptron(x, weights, biases)
    cost = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(logits=logits, labels=y))
    optimizer = tf.train.AdamOptimizer(learning_rate=0.05).minimize(cost)

    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for epoch in range(4):
            _, c = sess.run([optimizer, cost], feed_dict={x: points, y: classes})
            print("epoch {} cost {:.5f}".format(epoch, c))


if __name__ == "__main__":
    tf.app.run()
