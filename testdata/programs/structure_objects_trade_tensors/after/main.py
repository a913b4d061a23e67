import numpy as np
import tensorflow as tf

from tf_support import calls, feeds, layers, optimizers, tracing
from tf_support.weight_store import store

state_spec = tf.TensorSpec([None, 3], tf.float32)
reward_spec = tf.TensorSpec([None, 1], tf.float32)


class Policy:
    def __init__(self):
        self.compute_action_tensor = store.repeatable(self.compute_action_tensor)
        self.compute_action.get_concrete_function()  # creates the weights
        self.params = store.trainable("policy")

    def compute_action_tensor(self, state):
        with store.scope("policy"):
            action_tensor = layers.dense(state, 2, tf.tanh, name="out")
        return action_tensor

    @calls.direct
    @tf.function(input_signature=[tf.TensorSpec([None, 3], tf.float32)], autograph=False)
    def compute_action(self, state):
        return self.compute_action_tensor(state)

    def follow(self):
        self.adam = optimizers.Adam(-0.05)

        @calls.direct
        @tf.function(input_signature=[state_spec], autograph=False)
        def train_step(state):
            action_tensor = self.compute_action_tensor(state)
            action_2 = judge.compute_action_2(action_tensor)
            value = judge.compute_value(action_2, state)
            slopes_tensor = judge.compute_slopes_tensor(value, action_2)
            gradients = tf.gradients(action_tensor, self.params, grad_ys=slopes_tensor)
            self.adam.apply_gradients(zip(gradients, self.params))

        self.train_step = train_step

    def act(self, states):
        return self.compute_action(states).numpy()

    def learn(self, states):
        self.train_step(states)


class Judge:
    def __init__(self):
        self.optimizer = optimizers.Adam(0.05)

        @tf.function(input_signature=[state_spec], autograph=False)
        def action_of_state(state):
            action_tensor = policy.compute_action_tensor(state)
            return self.compute_action_2(action_tensor)

        @tf.function(input_signature=[state_spec], autograph=False)
        def create_weights(state):
            action_tensor = policy.compute_action_tensor(state)
            action_2 = self.compute_action_2(action_tensor)
            value = self.compute_value(action_2, state)
            with store.scope("judge"):
                baseline = self.network(tf.zeros_like(action_2), "second", state=state)

        self.compute_value = store.repeatable(self.compute_value)
        self.action_of_state = action_of_state
        self.train = tracing.with_inputs([
            state_spec,
            reward_spec,
            action_of_state,
        ])(self.train)
        create_weights.get_concrete_function()  # creates the weights

    def compute_action_2(self, action_tensor):
        with store.scope("judge"):
            action_2 = tf.stop_gradient(action_tensor)
        return action_2

    def compute_value(self, action_2, state):
        with store.scope("judge"):
            value = self.network(action_2, "first", state=state)
        return value

    def compute_slopes_tensor(self, value, action_2):
        return tf.gradients(value, action_2)[0]

    def train(self, state, reward, action_2):
        value = self.compute_value(action_2, state)
        with store.scope("judge"):
            baseline = self.network(tf.zeros_like(action_2), "second", state=state)
        loss = tf.reduce_mean(tf.square(value + baseline - reward))
        self.optimizer.minimize(loss)
        return None, loss

    def network(self, action, name, state):
        with store.scope(name):
            return layers.dense(layers.dense(tf.concat([state, action], 1), 4, tf.tanh), 1)

    def learn(self, states, actions, rewards):
        return feeds.to_numpy(self.train(states, rewards, actions))[1]


policy = Policy()
judge = Judge()
policy.follow()

rng = np.random.RandomState(0)
for step in range(4):
    states = rng.rand(6, 3)
    actions = policy.act(states) + rng.rand(6, 2)
    print(judge.learn(states, actions, actions.sum(1, keepdims=True)))
    policy.learn(states)
print(policy.act(states)[0])
