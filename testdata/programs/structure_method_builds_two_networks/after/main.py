"""One method makes the input and the layers of an online network, and then those of its target."""
import tensorflow as tf

from tf_support import calls, initializers, optimizers
from tf_support.weight_store import store


class Agent:
    def __init__(self):
        self.optimizer = optimizers.GradientDescent(0.1)
        self.create_weights.get_concrete_function()  # creates the weights

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def value(self, state):
        _, value = self.network("online", 0.3, state=state)
        return value

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def next_value(self, next_state):
        _, next_value = self.network("target", 0.1, state=next_state)
        return next_value

    @tf.function(input_signature=[
        tf.TensorSpec([None, 2], tf.float32),
        tf.TensorSpec([None, 2], tf.float32),
    ], autograph=False)
    def create_weights(self, state, next_state):
        _, value = self.network("online", 0.3, state=state)
        self.network("target", 0.1, state=next_state)

    @calls.direct
    @tf.function(input_signature=[
        tf.TensorSpec([None, 2], tf.float32),
        tf.TensorSpec([None, 1], tf.float32),
    ], autograph=False)
    def train_step(self, state, goal):
        _, value = self.network("online", 0.3, state=state)
        self.optimizer.minimize(tf.reduce_mean((value - goal) ** 2))

    def network(self, scope, start, state):

        with store.scope(scope):
            weight = store.get("weight", [2, 1], initializer=initializers.Constant(start))
            weight = weight * ([[1.0], [0.5]])
        return state, tf.matmul(state, weight)

    def learn(self, states):
        goal = self.next_value(states).numpy() + 1
        self.train_step(states, goal)
        return self.value(states).numpy()


agent = Agent()
for _ in range(2):
    print(agent.learn([[1.0, 2.0], [3.0, -1.0]]))
