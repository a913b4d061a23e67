"""A wrapper round sess.run, with fetches and feeds that depend on its arguments."""
import numpy as np
import tensorflow as tf

from tf_support import old_numpy, trace


class Model(object):
    @trace.recorded
    def __init__(self):
        self.x = trace.input(tf.float32, [None, 2])
        self.rate = trace.input(tf.float32, [])
        w = tf.Variable([[1.0], [-2.0]])
        self.output = tf.matmul(self.x, w)
        self.loss = tf.reduce_mean(tf.square(self.output - 1))
        self.update = tf.compat.v1.train.MomentumOptimizer(self.rate, 0.5).minimize(self.loss)


def run_batch(model, batch, rate=None, verbose=False):
    fetches = [model.loss]
    feed = {model.x: batch}
    if rate is not None:
        fetches.append(model.update)
        feed[model.rate] = rate
    if verbose:
        fetches.append(model.output)
    run_batch_step = trace.function(dict, fetches)
    results = run_batch_step.numpy(feed)
    if verbose:
        print("first output %.5f" % old_numpy.number(results[-1][0, 0]))
    return results[0]


@trace.recorded
def main():
    batch = np.random.RandomState(15).randn(5, 2)
    model = Model()
    with trace.Weights():
        trace.initialize()
        for epoch in range(4):
            print("train %.5f" % old_numpy.number(run_batch(model, batch, 0.2 / (1 + epoch), verbose=epoch == 2)))
        print("test %.5f" % old_numpy.number(run_batch(model, -batch)))


main()
