"""Learns action values from logged play, against a target network."""
import numpy as np
import tensorflow as tf


def network(x, scope):
    with tf.variable_scope(scope):
        first = tf.get_variable("first", [3, 3], initializer=tf.truncated_normal_initializer(stddev=0.5))
        second = tf.get_variable("second", [3, 3], initializer=tf.truncated_normal_initializer(stddev=0.5))
        bias = tf.get_variable("bias", [3], initializer=tf.constant_initializer(0.1))
    return tf.matmul(tf.tanh(tf.matmul(x, first)), second) + bias


class Agent:
    def __init__(self, discount=0.9):
        self.state = tf.placeholder(tf.float32, [None, 3])
        self.action = tf.placeholder(tf.int32, [None])
        self.reward = tf.placeholder(tf.float32, [None])
        self.after = tf.placeholder(tf.float32, [None, 3])
        chosen = tf.reduce_sum(network(self.state, "online") * tf.one_hot(self.action, 3), axis=1)
        goal = self.reward + discount * tf.reduce_max(network(self.after, "target"), axis=1)
        self.loss = tf.reduce_mean(tf.square(chosen - tf.stop_gradient(goal)))
        online, target = tf.trainable_variables("online"), tf.trainable_variables("target")
        self.train = tf.train.MomentumOptimizer(0.05, 0.9).minimize(self.loss, var_list=online)
        self.copies = [tf.assign(stale, fresh) for stale, fresh in zip(target, online)]
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def learn(self, state, action, reward, after):
        feeds = {self.state: state, self.action: action, self.reward: reward, self.after: after}
        return self.sess.run([self.loss, self.train], feeds)[0]

    def refresh(self):
        self.sess.run(self.copies)


if __name__ == "__main__":
    data = np.load("data.npz")
    agent = Agent()
    for step in range(6):
        rows = slice(8 * step, 8 * step + 8)
        agent.learn(data["points"][rows], data["labels"][rows], data["rewards"][rows], data["others"][rows])
        if step % 2 == 1:
            agent.refresh()
