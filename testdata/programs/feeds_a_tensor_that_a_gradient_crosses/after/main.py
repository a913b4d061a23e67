"""A critic is trained on stored actions, and its optimizer reaches the actor through the tensor that is fed."""
import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, initializers, layers, optimizers, tracing
from tf_support.weight_store import store

state_spec = tf.TensorSpec([None, 2], tf.float32)
reward_spec = tf.TensorSpec([None, 1], tf.float32)


class Actor:
    def __init__(self):
        self.build_action = store.repeatable(self.build_action)
        self.compute_action.get_concrete_function()  # creates the weights

    def build_action(self, fed_action, state):
        with store.scope("actor"):
            action = self.network(state)
            action = feeds.overlay(action, fed_action)
        return action

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.float32)], autograph=False)
    def compute_action(self, state):
        fed_action = None
        return self.build_action(fed_action, state)

    def network(self, inputs):
        hidden = layers.dense(inputs, 1, tf.tanh, kernel_initializer=initializers.Constant(0.4))
        scaled = tf.multiply(hidden, 2.0)
        return scaled

    def act(self, states):
        return self.compute_action(states).numpy()


class Critic:
    def __init__(self):
        self.optimizer = optimizers.GradientDescent(0.05)

        @calls.direct
        @tf.function(input_signature=[state_spec], autograph=False)
        def value(state):
            fed_action = None
            action = actor.build_action(fed_action, state)
            return self.compute_value(action, state)

        @tracing.with_inputs([state_spec, reward_spec, actor.compute_action])
        def train_step(state, reward, fed_action):
            action = actor.build_action(fed_action, state)
            value = self.compute_value(action, state)
            loss = tf.reduce_mean(tf.square(value - reward))
            self.optimizer.minimize(loss)
            return None, loss

        self.compute_value = store.repeatable(self.compute_value)
        self.value = value
        self.train_step = train_step
        value.get_concrete_function()  # creates the weights

    def compute_value(self, action, state):
        with store.scope("critic"):
            joined = tf.concat([state, action], 1)
            value = layers.dense(joined, 1, kernel_initializer=initializers.Constant(0.3))
        return value

    def learn(self, states, actions, rewards):
        return feeds.to_numpy(self.train_step(states, rewards, actions))[1]

    def judge(self, states):
        return self.value(states).numpy()


actor = Actor()
critic = Critic()
states = np.array([[0.5, -1.0], [1.5, 0.25]])
for _ in range(3):
    print(critic.learn(states, [[0.7], [-0.2]], [[1.0], [0.0]]))
    print(actor.act(states), critic.judge(states))
