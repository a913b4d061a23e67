import numpy as np
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    rate = trace.input(tf.float32, [])
    w = tf.Variable([[1.0, 2.0], [-1.0, 0.5]])
    target = tf.Variable(tf.zeros([2, 2]))
    loss = tf.reduce_mean(tf.square(tf.matmul(x, w)))
    optimizer = tf.compat.v1.train.MomentumOptimizer(rate, 0.5)
    warm_up = optimizer.minimize(loss, var_list=[w])
    optimizer = tf.compat.v1.train.MomentumOptimizer(rate, 0.9)
    finish = optimizer.minimize(loss, var_list=[w])
    adam = tf.compat.v1.train.AdamOptimizer(0.1)
    train = adam.minimize(loss, var_list=[w])
    forget = tf.compat.v1.variables_initializer(adam.variables())
    restart = tf.compat.v1.variables_initializer([w])
    clip_first_row = tf.compat.v1.assign(w[0], tf.clip_by_value(w[0], 0.0, 0.7))
    copies = []
    for source, copy in [(w, target)]:
        copies.append(copy.assign(0.5 * source + 0.5 * copy))
data = np.array([[1.0, 0.5], [-0.5, 0.75]])

with trace.Weights():
    trace.initialize()
    warm_up_step = trace.function([x, rate], warm_up)
    finish_step = trace.function([x, rate], finish)
    train_step = trace.function([x], train)
    clip_first_row_step = trace.function([], clip_first_row)
    loss_step = trace.function([x], loss)
    for turn in range(3):
        for _ in range(2):
            warm_up_step(data, 0.1)
            finish_step(data, 0.05)
            train_step(data)
        clip_first_row_step()
        for op in copies:
            op_step = trace.function([], op)
            op_step()
        print(loss_step.numpy(data), trace.evaluate(target).sum())
        trace.evaluate(forget)
        if turn:
            trace.evaluate(restart)
