import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    state = trace.input(tf.float32, [None, 3])
    reward = trace.input(tf.float32, [None, 1])


class Policy:
    def __init__(self):
        with tf.compat.v1.variable_scope("policy"):
            self.action = tf.compat.v1.layers.dense(state, 2, tf.tanh, name="out")
        self.params = tf.compat.v1.trainable_variables("policy")

    def follow(self, slopes):
        gradients = tf.gradients(self.action, self.params, grad_ys=slopes)
        self.train = tf.compat.v1.train.AdamOptimizer(-0.05).apply_gradients(zip(gradients, self.params))

    def act(self, states):
        act_step = trace.function([state], self.action)
        return act_step.numpy(states)

    def learn(self, states):
        learn_step = trace.function([state], self.train)
        learn_step(states)


class Judge:
    def __init__(self, action):
        with tf.compat.v1.variable_scope("judge"):
            self.action = tf.stop_gradient(action)
            self.value = self.network(self.action, "first")
            self.baseline = self.network(tf.zeros_like(self.action), "second")
        self.loss = tf.reduce_mean(tf.square(self.value + self.baseline - reward))
        self.train = tf.compat.v1.train.AdamOptimizer(0.05).minimize(self.loss)
        self.slopes = tf.gradients(self.value, self.action)[0]

    def network(self, action, name):
        with tf.compat.v1.variable_scope(name):
            return tf.compat.v1.layers.dense(tf.compat.v1.layers.dense(tf.concat([state, action], 1), 4, tf.tanh), 1)

    def learn(self, states, actions, rewards):
        learn_step = trace.function([state, self.action, reward], [self.train, self.loss])
        return learn_step.numpy(states, actions, rewards)[1]


weights = trace.Weights()
with trace.recording():
    policy = Policy()
    judge = Judge(policy.action)
    policy.follow(judge.slopes)
    trace.initialize()

    rng = np.random.RandomState(0)
    for step in range(4):
        states = rng.rand(6, 3)
        actions = policy.act(states) + rng.rand(6, 2)
        print(judge.learn(states, actions, actions.sum(1, keepdims=True)))
        policy.learn(states)
    print(policy.act(states)[0])
