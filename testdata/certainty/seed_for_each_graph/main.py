import numpy as np
import tensorflow as tf

class Model(object):
    def __init__(self, seed):
        self.graph = tf.Graph()
        with self.graph.as_default():
            tf.set_random_seed(seed)
            self.x = tf.placeholder(tf.float32, [None, 20])
            w = tf.Variable(tf.random_normal([20, 1]))
            self.out = tf.reduce_sum(tf.matmul(tf.nn.dropout(self.x, 0.5), w))
            self.sess = tf.Session()
            self.sess.run(tf.global_variables_initializer())

    def sample(self):
        return [self.sess.run(self.out, {self.x: np.ones((3, 20))}) for _ in range(2)]


def trial(seed):
    model = Model(seed)
    return model.sample()


first, again, other = trial(1), trial(1), trial(2)
print(first == again, first == other, first[0] == first[1])
