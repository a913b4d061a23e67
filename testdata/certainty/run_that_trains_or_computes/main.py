import numpy as np
import tensorflow as tf


class ClientModel:
    def __init__(self, lr):
        self.lr, self._optimizer = lr, None
        self.graph = tf.Graph()
        with self.graph.as_default():
            self.features, self.labels, self.train_op, self.loss = self.create_model()
        self.sess = tf.Session(graph=self.graph)
        with self.graph.as_default():
            self.sess.run(tf.global_variables_initializer())

    @property
    def optimizer(self):
        if self._optimizer is None:
            self._optimizer = tf.train.GradientDescentOptimizer(learning_rate=self.lr)
        return self._optimizer

    def create_model(self):
        features = tf.placeholder(tf.float32, shape=[None, 4], name='features')
        labels = tf.placeholder(tf.int64, shape=[None], name='labels')
        logits = tf.layers.dense(tf.layers.dense(features, 5, tf.nn.relu), 2)
        loss = tf.losses.sparse_softmax_cross_entropy(labels=labels, logits=logits)
        return features, labels, self.optimizer.minimize(loss=loss, global_step=tf.train.get_global_step()), loss

    def set_params(self, model_params):
        with self.graph.as_default():
            for variable, value in zip(tf.trainable_variables(), model_params):
                variable.load(value, self.sess)

    def get_params(self):
        with self.graph.as_default():
            return self.sess.run(tf.trainable_variables())

    def _run(self, op, x):
        return self.sess.run(op, feed_dict={self.features: x, self.labels: x[:, 0] > x[:, 1]})


rs = np.random.RandomState(133)
model = ClientModel(.3)
server = [rs.randn(*p.shape) * .4 for p in model.get_params()]
clients = [rs.randn(n, 4) + shift for n, shift in ((5, 0), (8, .5), (3, -1))]
for rnd in range(4):
    updates = []
    for data in clients:
        model.set_params(server)
        model._run(model.train_op, data), model._run(model.train_op, data)
        updates.append(model.get_params())
    server = [np.average(ws, 0, [len(c) for c in clients]) for ws in zip(*updates)]
    model.set_params(server)
    print('--- Round %d: %.4f' % (rnd + 1, model._run(model.loss, np.vstack(clients))))
