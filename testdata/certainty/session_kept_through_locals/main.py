import numpy as np
import tensorflow as tf


class AutoRec():
    def __init__(self, sess, R, mask, hidden_neuron=3, lambda_value=.05, grad_clip=True):
        vars(self).update((k, v) for k, v in locals().items() if k != 'self')
        self.num_items = R.shape[1]
        self.global_step = tf.Variable(0, trainable=False)
        self.lr = tf.train.exponential_decay(.1, self.global_step, 3, .5, staircase=True)
        self.train_cost_list = []

    def run(self):
        self.prepare_model()
        self.sess.run(tf.global_variables_initializer())
        for itr in range(4):
            self.train_model(itr)
            self.test_model(itr)

    def prepare_model(self):
        self.input_R = tf.placeholder(dtype=tf.float32, shape=[None, self.num_items], name="input_R")
        self.input_mask_R = tf.placeholder(dtype=tf.float32, shape=[None, self.num_items], name="input_mask_R")
        V = tf.get_variable(name="V", initializer=tf.constant(np.random.randn(self.num_items, self.hidden_neuron) * .1, tf.float32))
        b = tf.get_variable(name="b", initializer=tf.zeros(shape=self.num_items), dtype=tf.float32)
        W = tf.get_variable(name="W", initializer=tf.transpose(V.initialized_value()))
        self.Decoder = tf.identity(tf.matmul(tf.nn.sigmoid(tf.matmul(self.input_R * self.input_mask_R, V)), W) + b)
        self.cost = self.l2_norm((self.input_R - self.Decoder) * self.input_mask_R) ** 2 + self.lambda_value * .5 * (self.l2_norm(W) ** 2 + self.l2_norm(V) ** 2)
        optimizer = tf.train.RMSPropOptimizer(self.lr, centered=True)
        if self.grad_clip:
            capped_gvs = [(tf.clip_by_value(grad, -5., 5.), var) for grad, var in optimizer.compute_gradients(self.cost)]
            self.optimizer = optimizer.apply_gradients(capped_gvs, global_step=self.global_step)
        else:
            self.optimizer = optimizer.minimize(self.cost, global_step=self.global_step)

    def train_model(self, itr):
        for idx in np.random.permutation(len(self.R)).reshape(2, -1):
            _, Cost = self.sess.run([self.optimizer, self.cost], feed_dict={self.input_R: self.R[idx], self.input_mask_R: self.mask[idx]})
            self.train_cost_list.append(Cost)

    def test_model(self, itr):
        est = self.sess.run(self.Decoder, feed_dict={self.input_R: self.R, self.input_mask_R: self.mask})
        print("Epoch %d // cost = %.2f // RMSE = %.4f" % (itr, self.train_cost_list[-1], np.sqrt(((est - self.R)[~self.mask] ** 2).mean())))

    def l2_norm(self, tensor):
        return tf.sqrt(tf.reduce_sum(tf.square(tensor)))


np.random.seed(139)
with tf.Session() as sess:
    AutoRec(sess, np.random.randint(1, 6, (8, 5)), np.random.rand(8, 5) < .7).run()
