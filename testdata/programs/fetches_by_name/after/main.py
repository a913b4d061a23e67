import numpy as np
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None, 2], name="points")
    with tf.name_scope("head"):
        w = tf.Variable([[1.0], [-2.0]], name="w")
        score = tf.matmul(x, w, name="score")
    loss = tf.reduce_mean(tf.square(score), name="loss")
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss, name="train")
data = np.array([[1.0, 0.5], [-0.5, 0.75]])

with trace.Weights() as weights:
    trace.initialize()
    train_step = trace.function(["points:0"], ["train", "loss:0"])
    for _ in range(2):
        print(train_step.numpy(data)[1])
    print(trace.function([x], trace.by_name(weights.graph, "head/score:0")).numpy(data).sum())
    print(trace.evaluate("head/w:0").sum())
