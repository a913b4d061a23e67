import numpy as np
import tensorflow as tf

np.random.seed(0)
x = tf.placeholder(tf.float32, [None, 2])


def network(x):
    mixed = tf.matmul(x, np.random.rand(2, 3).astype("float32"))
    hidden = tf.layers.batch_normalization(tf.layers.dense(mixed, 3), training=True, momentum=0.5)
    tf.add_to_collection("penalties", tf.reduce_mean(tf.abs(hidden)))
    tf.summary.scalar("level", tf.reduce_mean(mixed))
    return hidden


out = network(x)
loss = tf.reduce_mean(tf.square(out - 1)) + tf.add_n(tf.get_collection("penalties"))
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
merged = tf.summary.merge_all()
data = np.arange(8).reshape(4, 2) / 4

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(sess.run([train, loss], {x: data})[1])
    print(sess.run(out, {x: data}).max(), sess.run(loss, {x: data}))
    print([(v.tag, round(v.simple_value, 4)) for v in tf.Summary.FromString(sess.run(merged, {x: data})).value])
    print([sess.run(v).sum() for v in tf.global_variables() if "moving_mean" in v.name][0])
