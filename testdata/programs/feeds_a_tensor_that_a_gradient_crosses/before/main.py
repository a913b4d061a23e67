"""A critic is trained on stored actions, and its optimizer reaches the actor through the tensor that is fed."""
import numpy as np
import tensorflow as tf

state = tf.placeholder(tf.float32, [None, 2], name="state")
reward = tf.placeholder(tf.float32, [None, 1], name="reward")


class Actor:
    def __init__(self, sess):
        self.sess = sess
        with tf.variable_scope("actor"):
            self.action = self.network(state)

    def network(self, inputs):
        hidden = tf.layers.dense(inputs, 1, tf.tanh, kernel_initializer=tf.constant_initializer(0.4))
        scaled = tf.multiply(hidden, 2.0)
        return scaled

    def act(self, states):
        return self.sess.run(self.action, {state: states})


class Critic:
    def __init__(self, sess, action):
        self.sess = sess
        self.action = action
        with tf.variable_scope("critic"):
            joined = tf.concat([state, self.action], 1)
            self.value = tf.layers.dense(joined, 1, kernel_initializer=tf.constant_initializer(0.3))
        self.loss = tf.reduce_mean(tf.square(self.value - reward))
        self.train = tf.train.GradientDescentOptimizer(0.05).minimize(self.loss)

    def learn(self, states, actions, rewards):
        return self.sess.run([self.train, self.loss], {state: states, self.action: actions, reward: rewards})[1]

    def judge(self, states):
        return self.sess.run(self.value, {state: states})


sess = tf.Session()
actor = Actor(sess)
critic = Critic(sess, actor.action)
sess.run(tf.global_variables_initializer())
states = np.array([[0.5, -1.0], [1.5, 0.25]])
for _ in range(3):
    print(critic.learn(states, [[0.7], [-0.2]], [[1.0], [0.0]]))
    print(actor.act(states), critic.judge(states))
