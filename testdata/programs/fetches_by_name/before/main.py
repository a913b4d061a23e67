import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2], name="points")
with tf.name_scope("head"):
    w = tf.Variable([[1.0], [-2.0]], name="w")
    score = tf.matmul(x, w, name="score")
loss = tf.reduce_mean(tf.square(score), name="loss")
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss, name="train")
data = np.array([[1.0, 0.5], [-0.5, 0.75]])

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(sess.run(["train", "loss:0"], {"points:0": data})[1])
    print(sess.run(sess.graph.get_tensor_by_name("head/score:0"), {x: data}).sum())
    print(sess.run("head/w:0").sum())
