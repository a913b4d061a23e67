import numpy as np
import tensorflow as tf

state = tf.placeholder(tf.float32, [None, 3])
reward = tf.placeholder(tf.float32, [None, 1])


class Policy:
    def __init__(self, sess):
        self.sess = sess
        with tf.variable_scope("policy"):
            self.action = tf.layers.dense(state, 2, tf.tanh, name="out")
        self.params = tf.trainable_variables("policy")

    def follow(self, slopes):
        gradients = tf.gradients(self.action, self.params, grad_ys=slopes)
        self.train = tf.train.AdamOptimizer(-0.05).apply_gradients(zip(gradients, self.params))

    def act(self, states):
        return self.sess.run(self.action, {state: states})

    def learn(self, states):
        self.sess.run(self.train, {state: states})


class Judge:
    def __init__(self, sess, action):
        self.sess = sess
        with tf.variable_scope("judge"):
            self.action = tf.stop_gradient(action)
            self.value = self.network(self.action, "first")
            self.baseline = self.network(tf.zeros_like(self.action), "second")
        self.loss = tf.reduce_mean(tf.square(self.value + self.baseline - reward))
        self.train = tf.train.AdamOptimizer(0.05).minimize(self.loss)
        self.slopes = tf.gradients(self.value, self.action)[0]

    def network(self, action, name):
        with tf.variable_scope(name):
            return tf.layers.dense(tf.layers.dense(tf.concat([state, action], 1), 4, tf.tanh), 1)

    def learn(self, states, actions, rewards):
        return self.sess.run([self.train, self.loss], {state: states, self.action: actions, reward: rewards})[1]


sess = tf.Session()
policy = Policy(sess)
judge = Judge(sess, policy.action)
policy.follow(judge.slopes)
sess.run(tf.global_variables_initializer())

rng = np.random.RandomState(0)
for step in range(4):
    states = rng.rand(6, 3)
    actions = policy.act(states) + rng.rand(6, 2)
    print(judge.learn(states, actions, actions.sum(1, keepdims=True)))
    policy.learn(states)
print(policy.act(states)[0])
