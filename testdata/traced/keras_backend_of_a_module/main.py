import tensorflow as tf
from tensorflow.python.keras import regularizers


class ColumnNorms(regularizers.Regularizer):
    def __call__(self, x):
        k = regularizers.K
        return k.sum(k.sqrt(k.sum(k.square(x), axis=0)))


x = tf.placeholder(tf.float32, [None, 2])
w = tf.get_variable("w", initializer=[[1.0, 2.0], [3.0, 4.0]], regularizer=ColumnNorms())
loss = tf.reduce_mean(tf.matmul(x, w)) + tf.losses.get_regularization_loss()
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.4f" % sess.run([loss, train], {x: [[1.0, 0.5]]})[0])
