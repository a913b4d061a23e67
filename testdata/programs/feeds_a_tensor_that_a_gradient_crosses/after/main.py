"""A critic is trained on stored actions, and its optimizer reaches the actor through the tensor that is fed."""
import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    state = trace.input(tf.float32, [None, 2], name="state")
    reward = trace.input(tf.float32, [None, 1], name="reward")


class Actor:
    def __init__(self):
        with tf.compat.v1.variable_scope("actor"):
            self.action = self.network(state)

    def network(self, inputs):
        hidden = tf.compat.v1.layers.dense(inputs, 1, tf.tanh, kernel_initializer=tf.compat.v1.constant_initializer(0.4))
        scaled = tf.multiply(hidden, 2.0)
        return scaled

    def act(self, states):
        act_step = trace.function([state], self.action)
        return act_step.numpy(states)


class Critic:
    def __init__(self, action):
        self.action = action
        with tf.compat.v1.variable_scope("critic"):
            joined = tf.concat([state, self.action], 1)
            self.value = tf.compat.v1.layers.dense(joined, 1, kernel_initializer=tf.compat.v1.constant_initializer(0.3))
        self.loss = tf.reduce_mean(tf.square(self.value - reward))
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.05).minimize(self.loss)

    def learn(self, states, actions, rewards):
        learn_step = trace.function([state, self.action, reward], [self.train, self.loss])
        return learn_step.numpy(states, actions, rewards)[1]

    def judge(self, states):
        judge_step = trace.function([state], self.value)
        return judge_step.numpy(states)


weights = trace.Weights()
with trace.recording():
    actor = Actor()
    critic = Critic(actor.action)
    trace.initialize()
    states = np.array([[0.5, -1.0], [1.5, 0.25]])
    for _ in range(3):
        print(critic.learn(states, [[0.7], [-0.2]], [[1.0], [0.0]]))
        print(actor.act(states), critic.judge(states))
