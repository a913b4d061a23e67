"""A cell makes its weights when it is first applied, and a later statement clips them."""
import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_cells()


class Leaky(tf.compat.v1.nn.rnn_cell.RNNCell):
    state_size = output_size = 2

    def __init__(self):
        self.ready = False

    def __call__(self, inputs, state, scope=None):
        if not self.ready:
            self.ready = True
            self.leak = tf.compat.v1.get_variable("leak", initializer=[0.9, 0.2])
        state = self.leak * state + inputs
        return state, state

    def clipping(self):
        return [tf.compat.v1.assign(self.leak, tf.clip_by_value(self.leak, 0.3, 0.6))]


class Model(object):
    @trace.recorded
    def __init__(self):
        self.x = trace.input(tf.float32, [1, 3, 2])
        self.cell = Leaky()
        outputs, _ = tf.compat.v1.nn.dynamic_rnn(self.cell, self.x, dtype=tf.float32)
        self.clip = self.cell.clipping()
        self.loss = tf.reduce_mean(tf.square(outputs - 2))
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.05).minimize(self.loss)


with trace.recording():
    model = Model()
with trace.Weights():
    trace.initialize()
    train_step = trace.function([model.x], [model.loss, model.train])
    clip_step = trace.function([], model.clip)
    for _ in range(3):
        loss, _ = train_step.numpy(np.ones([1, 3, 2]))
        clip_step()
        print("%.5f" % loss)
