import numpy as np
import tensorflow as tf
from nets import Ranker

points = tf.placeholder(tf.float32, [None, 2])
labels = tf.placeholder(tf.float32, [None, 1])
model = Ranker(points, labels, "tanh")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(sess.run([model.train, model.loss], {points: np.eye(2), labels: np.ones((2, 1))})[1])
