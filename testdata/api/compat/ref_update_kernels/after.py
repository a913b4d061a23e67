import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

weights, squares = tf.Variable([1.0, 2.0]), tf.Variable([0.5, 0.5])
update = tf.raw_ops.ApplyAdagrad(var=weights, accum=squares, lr=0.1, grad=[1.0, -2.0]).op
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(update)
    results = {"weights": sess.run(weights)}
