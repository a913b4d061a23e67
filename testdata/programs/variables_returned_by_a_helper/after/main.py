"""A helper returns its variables with its output, and one network is copied into another."""
import numpy as np
import tensorflow as tf

from tf_support import old_numpy, stand_ins, trace

stand_ins.for_layers()


class Net(object):
    @trace.recorded
    def __init__(self, name, source=None):
        self.x = trace.input(tf.float32, [None, 2])
        self.out, self.weights = self._layers(name)
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.2).minimize(tf.reduce_mean(tf.square(self.out - 1)))
        self.pull = None
        if source is not None:
            self.pull = [own.assign(other) for own, other in zip(self.weights, source.weights)]

    def _layers(self, name):
        with tf.compat.v1.variable_scope(name):
            out = tf.compat.v1.layers.dense(tf.compat.v1.layers.dense(self.x, 3, tf.tanh), 1)
        return out, tf.compat.v1.get_collection(tf.compat.v1.GraphKeys.TRAINABLE_VARIABLES, name)


with trace.recording():
    online = Net("online")
    target = Net("target", online)
data = np.random.RandomState(39).randn(4, 2)
with trace.Weights():
    trace.initialize()
    train_step = trace.function([online.x], online.train)
    pull_step = trace.function([], target.pull)
    out_step = trace.function([target.x], target.out)
    weights_step = trace.function([], online.weights[0])
    for step in range(4):
        train_step(data)
        if step % 2 and target.pull is not None:
            pull_step()
        print("%.5f %.5f" % (out_step.numpy(data)[0, 0], old_numpy.number(weights_step.numpy()[0, 0])))
