import numpy as np
import tensorflow as tf

from adversary import Adversary

d = Adversary()
obs = np.random.RandomState(53).randn(8, 2)
with tf.Session().as_default() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        *losses, _ = sess.run(d.losses + [d.train_op],
                              {d.gen_obs: obs, d.gen_acs: -obs[:, :1], d.exp_obs: obs, d.exp_acs: obs[:, :1]})
        print(" ".join(map("{:.4f}".format, losses)))
    print("%.4f" % d.get_reward(obs[0], obs[0, :1]))
