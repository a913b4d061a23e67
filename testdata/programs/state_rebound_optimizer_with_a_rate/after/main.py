"""One name holds two optimizers in turn, and a step computes the rate of each."""
import tensorflow as tf

from tf_support import old_numpy, stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    x = trace.input(tf.float32, [2])
    rate = trace.input(tf.float32, [])
    w = tf.Variable([1.0, -2.0])
    loss = tf.reduce_sum(tf.square(tf.compat.v1.layers.dense(tf.stack([w * x]), 1) - 1))
    step = tf.Variable(0, trainable=False)
    optimizer = tf.compat.v1.train.GradientDescentOptimizer(tf.compat.v1.train.exponential_decay(0.05, step, 2, 0.5))
    slow = optimizer.minimize(loss, global_step=step)
    optimizer = tf.compat.v1.train.MomentumOptimizer(rate, 0.6)
    fast = optimizer.minimize(loss)

with trace.Weights():
    trace.initialize()
    fast_step = trace.function([x, rate], fast)
    for turn in range(4):
        fetches = [loss]
        if turn != 1:
            fetches.append(slow)
        fetches_step = trace.function([x], fetches)
        print("%.5f" % old_numpy.number(fetches_step.numpy([0.5, 1.0])[0]))
        fast_step([0.5, 1.0], 0.02)
    loss_step = trace.function([x], [loss, step])
    print("%.5f %d" % tuple(loss_step.numpy([0.5, 1.0])))
