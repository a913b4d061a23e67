import numpy as np
import tensorflow as tf

class Adversary(object):
    def __init__(self, scope="adversary"):
        self.scope = scope
        self.build_ph()
        gen = self.build_graph(self.gen_obs, self.gen_acs, reuse=False)
        exp = self.build_graph(self.exp_obs, self.exp_acs, reuse=True)
        self.losses = [tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(logits=gen, labels=tf.zeros_like(gen))), tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(logits=exp, labels=tf.ones_like(exp)))]
        self.reward_op = -tf.log(1 - tf.nn.sigmoid(gen) + 1e-8)
        self.train_op = tf.train.AdamOptimizer(0.05).minimize(self.losses[0] + self.losses[1])

    def build_ph(self):
        self.gen_obs = tf.placeholder(tf.float32, (None, 2))
        self.gen_acs = tf.placeholder(tf.float32, (None, 1))
        self.exp_obs = tf.placeholder(tf.float32, (None, 2))
        self.exp_acs = tf.placeholder(tf.float32, (None, 1))

    def build_graph(self, obs, acs, reuse):
        with tf.variable_scope(self.scope, reuse=reuse):
            h = tf.layers.dense(tf.concat([obs, acs], axis=1), 3, tf.nn.tanh, kernel_initializer=tf.constant_initializer(np.sin(np.arange(9))))
            return tf.layers.dense(h, 1, kernel_initializer=tf.constant_initializer([.2, .1, -.4]))

    def get_reward(self, obs, acs):
        if obs.ndim == 1:
            obs, acs = obs[None], acs[None]
        return tf.get_default_session().run(self.reward_op, {self.gen_obs: obs, self.gen_acs: acs})
