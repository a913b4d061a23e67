"""A slim network under an argument scope, trained by slim's own loop."""
import numpy as np
import tensorflow as tf

slim = tf.contrib.slim
images = tf.constant(np.random.RandomState(45).randn(4, 6, 6, 1), tf.float32)
with slim.arg_scope([slim.conv2d], normalizer_fn=slim.batch_norm, weights_regularizer=slim.l2_regularizer(0.01)):
    net = slim.repeat(images, 2, slim.conv2d, 2, [3, 3], scope="conv")
logits = slim.fully_connected(slim.flatten(net), 2, activation_fn=None)
tf.losses.sparse_softmax_cross_entropy([0, 1, 1, 0], logits)
train_op = slim.learning.create_train_op(tf.losses.get_total_loss(), tf.train.GradientDescentOptimizer(0.05))
print("%.5f" % slim.learning.train(train_op, None, number_of_steps=3))
