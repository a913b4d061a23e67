"""Shows its tensors one run at a time: from loops, from comprehensions and from a collection."""
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
gain = tf.Variable([0.5, -1.5])
outputs = gain * x
loss = tf.reduce_mean(tf.square(outputs - 2))
tf.add_to_collection("shown", outputs)
gradients = tf.gradients(loss, [gain, x])
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
multiples = [outputs * times for times in range(3)]

feed = {x: [1.0, 2.0]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for name, tensor in {"loss": loss, "outputs": outputs}.items():
        print(name, sess.run(tensor, feed))
    for index, gradient in enumerate(gradients):
        print(index, sess.run(gradient, feed))
    print(np.hstack([sess.run(tensor, feed) for tensor in (loss, outputs)]))
    print(np.hstack([sess.run(multiples[times], feed) for times in (2, 1)]))
    print(sess.run(tf.get_collection("shown")[0], feed))
    for turn in range(3):
        _, value = sess.run([train if turn % 2 else tf.no_op(), loss], feed)
        print(value)
    for times in range(2):
        total = tf.reduce_sum(outputs) * times
        print(sess.run(total, feed))
