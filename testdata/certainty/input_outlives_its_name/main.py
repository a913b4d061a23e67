import tempfile
import numpy as np
import tensorflow as tf

rng = np.random.RandomState(57)


def highwaynet(inputs, scope):
    n = inputs.get_shape()[-1]
    with tf.variable_scope(scope):
        H = tf.layers.dense(inputs, n, tf.nn.relu, kernel_initializer=tf.constant_initializer(rng.randn(4, 4) * .5))
        T = tf.layers.dense(inputs, n, tf.nn.sigmoid, kernel_initializer=tf.zeros_initializer(), bias_initializer=tf.constant_initializer(-1.0))
    return H * T + inputs * (1. - T)


class Graph:
    def __init__(self):
        self.graph = tf.Graph()
        with self.graph.as_default():
            h = self.x = tf.placeholder(tf.float32, (None, 5, 4))
            for i in range(2):
                h = highwaynet(h, 'highwaynet_{}'.format(i))
            self.mean_loss = tf.reduce_mean(tf.abs(h - tf.reverse(self.x, [2])))
            self.global_step = tf.Variable(0, name='global_step', trainable=False)
            self.train_op = tf.train.AdamOptimizer(.05).minimize(self.mean_loss, global_step=self.global_step)


if __name__ == '__main__':
    g = Graph(); mels = rng.rand(3, 5, 4)
    sv = tf.train.Supervisor(graph=g.graph, logdir=tempfile.mkdtemp(), save_model_secs=0, summary_op=None, summary_writer=None)
    with sv.managed_session() as sess:
        for epoch in range(4):
            if sv.should_stop(): break
            sess.run(g.train_op, {g.x: mels})
            print('%d %.4f' % tuple(sess.run([g.global_step, g.mean_loss], {g.x: mels})))
