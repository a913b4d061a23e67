"""One method makes the input and the layers of an online network, and then those of its target."""
import tensorflow as tf

from tf_support import trace


class Agent:
    @trace.recorded
    def __init__(self, weights):
        self.weights = weights
        self.state, self.value = self.network("online", 0.3)
        self.next_state, self.next_value = self.network("target", 0.1)
        self.goal = trace.input(tf.float32, [None, 1])
        self.train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean((self.value - self.goal) ** 2))
        weights.initialize()
        self.train_step = self.weights.function([self.state, self.goal], self.train)

    @trace.recorded
    def network(self, scope, start):
        state = trace.input(tf.float32, [None, 2])
        with tf.compat.v1.variable_scope(scope):
            weight = tf.compat.v1.get_variable("weight", [2, 1], initializer=tf.compat.v1.constant_initializer(start))
            weight = weight * ([[1.0], [0.5]])
        return state, tf.matmul(state, weight)

    @property
    def next_value_step(self):
        return self.weights.function([self.next_state], self.next_value)

    @property
    def value_step(self):
        return self.weights.function([self.state], self.value)

    def learn(self, states):
        goal = self.next_value_step.numpy(states) + 1
        self.train_step(states, goal)
        return self.value_step.numpy(states)


with trace.recording():
    agent = Agent(trace.Weights())
    for _ in range(2):
        print(agent.learn([[1.0, 2.0], [3.0, -1.0]]))
