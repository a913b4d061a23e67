import collections
import numpy as np
import tensorflow as tf

NetworkType = collections.namedtuple('c51_network', ['q_values', 'logits', 'probabilities'])
rng = np.random.RandomState(138)


class RainbowAgent(object):
  def __init__(self, sess, num_actions=2, num_atoms=5, vmax=2., optimizer=tf.train.AdamOptimizer(.05, epsilon=.0003125)):
    self._sess, self.num_actions, self._num_atoms, self.vmax = sess, num_actions, num_atoms, vmax
    self._support = tf.linspace(-vmax, vmax, num_atoms)
    self.states, self.next_states = tf.placeholder(tf.uint8, (None, 3)), tf.placeholder(tf.uint8, (None, 3))
    self.actions, self.rewards = tf.placeholder(tf.int32, (None,)), tf.placeholder(tf.float32, (None,))
    self.online = tf.make_template('Online', self._network_template)
    self.target = tf.make_template('Target', self._network_template)
    self._net_outputs = self.online(self.states)
    rows = tf.range(tf.shape(self.actions)[0])
    chosen = tf.gather_nd(self._net_outputs.logits, tf.stack([rows, self.actions], 1))
    self._loss = tf.nn.softmax_cross_entropy_with_logits(labels=tf.stop_gradient(self._target_distribution(rows)), logits=chosen)
    self._train_op = optimizer.minimize(tf.reduce_mean(self._loss))
    self._sync = [t.assign(o, use_locking=True) for o, t in zip(tf.trainable_variables('Online'), tf.trainable_variables('Target'))]

  def _network_template(self, state):
    n = self.num_actions * self._num_atoms
    net = tf.contrib.slim.fully_connected(tf.div(tf.cast(state, tf.float32), 255.), n, None, weights_initializer=tf.constant_initializer(rng.randn(3, n)))
    logits = tf.reshape(net, [-1, self.num_actions, self._num_atoms])
    probabilities = tf.contrib.layers.softmax(logits)
    return NetworkType(tf.reduce_sum(self._support * probabilities, axis=2), logits, probabilities)

  def _target_distribution(self, rows):
    nxt = self.target(self.next_states)
    p = tf.gather_nd(nxt.probabilities, tf.stack([rows, tf.argmax(nxt.q_values, 1, output_type=tf.int32)], 1))
    shifted = tf.clip_by_value(self.rewards[:, None] + .9 * self._support, -self.vmax, self.vmax)
    return tf.reduce_sum(tf.clip_by_value(1 - tf.abs(shifted[:, None, :] - self._support[:, None]), 0, 1) * p[:, None, :], 2)


with tf.Session('') as sess:
  agent = RainbowAgent(sess)
  sess.run(tf.global_variables_initializer())
  s = rng.randint(256, size=(7, 3))
  for t in range(5):
    if not t % 2: sess.run(agent._sync)
    _, per_item = sess.run([agent._train_op, agent._loss], {agent.states: s[:-1], agent.next_states: s[1:], agent.actions: [0, 1] * 3, agent.rewards: [-1, 1] * 3})
    print(per_item[:3].round(4))
  print(sess.run(agent._net_outputs, {agent.states: s[:1]}).q_values.round(4))
