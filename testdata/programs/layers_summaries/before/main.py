"""Writes scalar summaries for TensorBoard."""
import glob

import tensorflow as tf

target = tf.placeholder(tf.float32, [2])
position = tf.Variable([2.0, -1.0])
with tf.name_scope("training"):
    loss = tf.reduce_sum(tf.square(position - target))
    tf.summary.scalar("loss", loss)
    train_op = tf.train.GradientDescentOptimizer(0.2).minimize(loss)
merged = tf.summary.merge_all()

with tf.Session() as sess:
    writer = tf.summary.FileWriter("logs", sess.graph)
    sess.run(tf.global_variables_initializer())
    for step in range(3):
        _, summary, value = sess.run([train_op, merged, loss], {target: [0.0, 1.0]})
        writer.add_summary(summary, step)
        print("%.5f" % value)
    writer.close()

for name in glob.glob("logs/events.*"):
    with open(name, "rb") as events:
        print("logged:", events.read().count(b"training/loss") >= 3)
