"""Q-learning with a target network that follows the trained one."""
import numpy as np
import tensorflow as tf

from tf_support import calls, collected, layers, optimizers
from tf_support.weight_store import store


class Agent(object):
    def __init__(self, tau):
        self.tau = tau

        self.optimizer = store.add_optimizer(optimizers.RMSProp(0.05))
        self.train_step.get_concrete_function()  # creates the weights

        self.online = store.collection(collected.GraphKeys.GLOBAL_VARIABLES, scope="online")[:4]
        self.target = store.collection(collected.GraphKeys.GLOBAL_VARIABLES, scope="target")

    @calls.step(
        tf.TensorSpec([None, 3], tf.float32),
        tf.TensorSpec([None, 3], tf.float32),
        tf.TensorSpec([None], tf.float32),
    )
    def train_step(self, state, next_state, reward):
        q = self._network(state, "online", trainable=True)
        q_next = self._network(next_state, "target", trainable=False)
        goal = tf.stop_gradient(reward + 0.9 * tf.reduce_max(q_next, axis=1))
        loss = tf.reduce_mean(tf.math.squared_difference(goal, q[:, 0]))
        self.optimizer.minimize(loss)
        return loss

    @calls.step()
    def follow(self):
        follow = [t.assign((1 - self.tau) * t + self.tau * o) for t, o in zip(self.target, self.online)]

    def _network(self, state, scope, trainable):
        with store.scope(scope):
            hidden = layers.dense(state, 5, tf.nn.relu, trainable=trainable)
            return layers.dense(hidden, 2, trainable=trainable)

    def learn(self, state, reward, next_state):
        feed = {"state": state, "reward": reward, "next_state": next_state}
        loss = self.train_step(**feed).numpy()
        self.follow()
        return loss


random = np.random.RandomState(20)
agent = Agent(tau=0.5)
for _ in range(4):
    print("%.5f" % agent.learn(random.randn(6, 3), random.rand(6), random.randn(6, 3)))
