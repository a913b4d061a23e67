"""Q-learning with a target network that follows the trained one."""
import numpy as np
import tensorflow as tf


class Agent(object):
    def __init__(self, sess, tau):
        self.sess = sess
        self.state = tf.placeholder(tf.float32, [None, 3])
        self.next_state = tf.placeholder(tf.float32, [None, 3])
        self.reward = tf.placeholder(tf.float32, [None])
        self.q = self._network(self.state, "online", trainable=True)
        q_next = self._network(self.next_state, "target", trainable=False)

        goal = tf.stop_gradient(self.reward + 0.9 * tf.reduce_max(q_next, axis=1))
        self.loss = tf.reduce_mean(tf.squared_difference(goal, self.q[:, 0]))
        self.train_op = tf.train.RMSPropOptimizer(0.05).minimize(self.loss)

        online = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope="online")[:4]
        target = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope="target")
        self.follow = [tf.assign(t, (1 - tau) * t + tau * o) for t, o in zip(target, online)]

    def _network(self, state, scope, trainable):
        with tf.variable_scope(scope):
            hidden = tf.layers.dense(state, 5, tf.nn.relu, trainable=trainable)
            return tf.layers.dense(hidden, 2, trainable=trainable)

    def learn(self, state, reward, next_state):
        feed = {self.state: state, self.reward: reward, self.next_state: next_state}
        loss, _ = self.sess.run([self.loss, self.train_op], feed)
        self.sess.run(self.follow)
        return loss


random = np.random.RandomState(20)
sess = tf.Session()
agent = Agent(sess, tau=0.5)
sess.run(tf.global_variables_initializer())
for _ in range(4):
    print("%.5f" % agent.learn(random.randn(6, 3), random.rand(6), random.randn(6, 3)))
