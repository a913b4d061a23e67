"""The comments on a layer's settings belong with its constructor."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
hidden = tf.layers.dense(
    inputs=x,  # two features
    units=3,  # kept small
    # activation=tf.nn.relu,
    activation=tf.tanh,
    name="hidden",  # shown in TensorBoard
)
loss = tf.reduce_mean(tf.square(hidden - 0.5))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print("%.5f" % sess.run([loss, train], {x: [[1, 2]]})[0])
