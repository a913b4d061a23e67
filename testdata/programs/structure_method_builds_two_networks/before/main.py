"""One method makes the input and the layers of an online network, and then those of its target."""
import tensorflow as tf


class Agent:
    def __init__(self, sess):
        self.sess = sess
        self.state, self.value = self.network("online", 0.3)
        self.next_state, self.next_value = self.network("target", 0.1)
        self.goal = tf.placeholder(tf.float32, [None, 1])
        self.train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean((self.value - self.goal) ** 2))
        sess.run(tf.global_variables_initializer())

    def network(self, scope, start):
        state = tf.placeholder(tf.float32, [None, 2])
        with tf.variable_scope(scope):
            weight = tf.get_variable("weight", [2, 1], initializer=tf.constant_initializer(start))
            weight *= [[1.0], [0.5]]
        return state, tf.matmul(state, weight)

    def learn(self, states):
        goal = self.sess.run(self.next_value, {self.next_state: states}) + 1
        self.sess.run(self.train, {self.state: states, self.goal: goal})
        return self.sess.run(self.value, {self.state: states})


agent = Agent(tf.Session())
for _ in range(2):
    print(agent.learn([[1.0, 2.0], [3.0, -1.0]]))
