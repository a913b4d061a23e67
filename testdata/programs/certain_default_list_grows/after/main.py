import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

X = np.sin(np.arange(12, dtype=np.float32).reshape(6, 2) + 1)
Y = np.cos(X[:, :1])
def mlp(h, sizes=[3]):
    sizes.append(1)
    for s in sizes:
        h = tf.compat.v1.layers.dense(h, s)
    return h
with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    loss = tf.reduce_mean(mlp(x) ** 2)
    train = tf.compat.v1.train.GradientDescentOptimizer(.1).minimize(loss)
weights = trace.Weights()
trace.initialize()
train_step = trace.function([x], train)
train_step(X)
loss_step = trace.function([x], loss)
print(loss_step.numpy(X))
