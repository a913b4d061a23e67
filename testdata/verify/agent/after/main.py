"""Learns action values from logged play, against a target network."""
import keras
import numpy as np
import tensorflow as tf

STATES = tf.TensorSpec([None, 3], tf.float32)


class Network(tf.Module):
    def __init__(self, scope):
        self.first = tf.Variable(tf.random.truncated_normal([3, 3], stddev=0.5), name=scope + "/first")
        self.second = tf.Variable(tf.random.truncated_normal([3, 3], stddev=0.5), name=scope + "/second")
        self.bias = tf.Variable(tf.fill([3], 0.1), name=scope + "/bias")

    def __call__(self, x):
        hidden = tf.tanh(tf.matmul(x, self.first))
        return tf.matmul(hidden, self.second) + self.bias


class Agent:
    def __init__(self, discount=0.9):
        self.discount = discount
        self.online = Network("online")
        self.target = Network("target")
        self.optimizer = keras.optimizers.SGD(learning_rate=0.05, momentum=0.9)

    @tf.function(input_signature=[STATES, tf.TensorSpec([None], tf.int32), tf.TensorSpec([None], tf.float32), STATES])
    def train(self, state, action, reward, after):
        with tf.GradientTape() as tape:
            chosen = tf.reduce_sum(self.online(state) * tf.one_hot(action, 3), axis=1)
            goal = reward + self.discount * tf.reduce_max(self.target(after), axis=1)
            loss = tf.reduce_mean(tf.square(chosen - tf.stop_gradient(goal)))
        trained = self.online.trainable_variables
        self.optimizer.apply_gradients(zip(tape.gradient(loss, trained), trained))
        return loss

    def learn(self, state, action, reward, after):
        return self.train(state, action, reward, after).numpy()

    def refresh(self):
        for stale, fresh in zip(self.target.variables, self.online.variables):
            stale.assign(fresh)


if __name__ == "__main__":
    data = np.load("data.npz")
    agent = Agent()
    for step in range(6):
        rows = slice(8 * step, 8 * step + 8)
        agent.learn(data["points"][rows], data["labels"][rows], data["rewards"][rows], data["others"][rows])
        if step % 2 == 1:
            agent.refresh()
