import numpy as np
import tensorflow as tf


def build():
    x = tf.placeholder(tf.float32, [None, 2])
    w = tf.Variable([[0.5], [0.2]])
    b = tf.Variable([0.1])
    hidden = tf.matmul(x, w)
    hidden = tf.tanh(hidden + b)
    out = 2 * hidden
    loss = tf.reduce_mean(tf.square(out))
    train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
    return dict(x=x, out=out, train=train)


model = build()
sess = tf.Session()
sess.run(tf.global_variables_initializer())
sess.run(model["train"], {model["x"]: np.ones((2, 2))})
print("%.4f" % sess.run(model["out"], {model["x"]: np.ones((2, 2))}).sum())
print("%.4f" % sess.run(tf.reduce_max(model["out"]) * 3, {model["x"]: np.ones((2, 2))}))
