import tensorflow as tf

other = tf.Graph()
with other.as_default():
    tf.Variable(1.0, name="a")
b = tf.Variable(2.0, name="b")
print([v.name for v in other.get_collection("variables")])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(b))
