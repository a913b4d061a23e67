import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

np.random.seed(0)
with trace.recording():
    x = trace.input(tf.float32, [None, 2])


def network(x):
    mixed = tf.matmul(x, np.random.rand(2, 3).astype("float32"))
    hidden = tf.compat.v1.layers.batch_normalization(tf.compat.v1.layers.dense(mixed, 3), training=True, momentum=0.5)
    tf.compat.v1.add_to_collection("penalties", tf.reduce_mean(tf.abs(hidden)))
    tf.compat.v1.summary.scalar("level", tf.reduce_mean(mixed))
    return hidden


with trace.recording():
    out = network(x)
    loss = tf.reduce_mean(tf.square(out - 1)) + tf.add_n(tf.compat.v1.get_collection("penalties"))
    with tf.control_dependencies(tf.compat.v1.get_collection(tf.compat.v1.GraphKeys.UPDATE_OPS)):
        train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)
    merged = tf.compat.v1.summary.merge_all()
data = np.arange(8).reshape(4, 2) / 4

with trace.Weights():
    trace.initialize()
    train_step = trace.function([x], [train, loss])
    for _ in range(2):
        print(train_step.numpy(data)[1])
    out_step = trace.function([x], out)
    loss_step = trace.function([x], loss)
    print(out_step.numpy(data).max(), loss_step.numpy(data))
    merged_step = trace.function([x], merged)
    print([(v.tag, round(v.simple_value, 4)) for v in tf.compat.v1.Summary.FromString(merged_step.numpy(data)).value])
    print([trace.evaluate(v).sum() for v in tf.compat.v1.global_variables() if "moving_mean" in v.name][0])
