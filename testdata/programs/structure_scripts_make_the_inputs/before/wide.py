import numpy as np
import tensorflow as tf
from nets import Ranker

features = tf.placeholder(tf.float32, [None, 3])
labels = tf.placeholder(tf.float32, [None, 1])
model = Ranker(features, labels, "softplus")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(sess.run([model.train, model.loss], {features: np.eye(3), labels: np.ones((3, 1))})[1])
