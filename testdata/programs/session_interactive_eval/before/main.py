"""Softmax regression through the default session."""
import numpy as np
import tensorflow as tf

random = np.random.RandomState(1)
points = random.randn(30, 4)
labels = np.eye(3)[points[:, :3].argmax(axis=1)]

sess = tf.InteractiveSession()
x = tf.placeholder("float", [None, 4])
y_ = tf.placeholder("float", [None, 3])
W = tf.Variable(tf.zeros([4, 3]))
b = tf.Variable(tf.zeros([3]))
y = tf.nn.softmax(tf.matmul(x, W) + b)
cross_entropy = -tf.reduce_mean(tf.reduce_sum(y_ * tf.log(y), reduction_indices=1))
train_step = tf.train.GradientDescentOptimizer(0.5).minimize(cross_entropy)
tf.global_variables_initializer().run()

for i in range(5):
    train_step.run({x: points, y_: labels})
    print(i, cross_entropy.eval(feed_dict={x: points, y_: labels}))

# The test is built only after training.
accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(y, 1), tf.argmax(y_, 1)), "float"))
print("accuracy", accuracy.eval({x: points, y_: labels}))
print(b.eval(session=sess))
sess.close()
