import numpy as np
import tensorflow as tf


class SOM(object):
    _trained = False

    def __init__(self, m, n, dim, n_iterations=4, alpha=0.4):
        self._n_iterations = n_iterations
        self._graph = tf.Graph()
        with self._graph.as_default():
            self._weights = tf.Variable(np.random.RandomState(0).rand(m * n, dim).astype("float32"))
            locations = tf.constant([[i, j] for i in range(m) for j in range(n)], tf.float32)
            self._vect = tf.placeholder("float", [dim])
            self._iter = tf.placeholder("float")
            distances = tf.norm(self._weights - self._vect, axis=1)
            self._error = tf.reduce_min(distances)
            winner = locations[tf.argmin(distances, 0)]
            decay = 1.0 - tf.div(self._iter, n_iterations)
            reach = tf.exp(tf.negative(tf.reduce_sum(tf.square(locations - winner), 1)) / tf.square(1.5 * decay))
            delta = tf.expand_dims(alpha * decay * reach, 1) * (self._vect - self._weights)
            self._training_op = tf.assign(self._weights, self._weights + delta)
            self._sess = tf.Session()
            self._sess.run(tf.global_variables_initializer())

    def train(self, vects):
        for it in range(self._n_iterations):
            for v in vects:
                self._sess.run(self._training_op, feed_dict={self._vect: v, self._iter: it})
            print("quantisation %.4f" % np.mean([self._sess.run(self._error, {self._vect: v}) for v in vects]))
        self._trained = True

    def get_centroids(self):
        if not self._trained:
            raise ValueError("SOM not trained yet")
        return self._sess.run(self._weights)


som = SOM(3, 2, 3)
som.train(np.random.RandomState(1).rand(8, 3))
print("corner %.4f %.4f %.4f" % tuple(som.get_centroids()[0]))
