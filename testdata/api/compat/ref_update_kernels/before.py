import tensorflow as tf
from tensorflow.python.training import training_ops

weights, squares = tf.Variable([1.0, 2.0]), tf.Variable([0.5, 0.5])
update = training_ops.apply_adagrad(weights, squares, 0.1, [1.0, -2.0]).op
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(update)
    results = {"weights": sess.run(weights)}
