from ops import *


class DCGAN(object):
    def __init__(self, sess, batch_size):
        self.sess, self.bs = sess, batch_size
        self.build_model()

    def generator(self, z, reuse=False):
        with tf.variable_scope("generator", reuse=reuse):
            h = tf.nn.relu(tf.reshape(linear(z, 12, 'g_lin'), [-1, 2, 2, 3]))
            return tf.nn.tanh(deconv2d(h, [self.bs, 4, 4, 1], 'g_out'))

    def discriminator(self, image, reuse=False):
        with tf.variable_scope("discriminator", reuse=reuse):
            return linear(tf.reshape(lrelu(conv2d(image, 3, 'd_conv')), [self.bs, -1]), 1, 'd_lin')

    def build_model(self):
        self.inputs = tf.placeholder(tf.float32, [self.bs, 4, 4, 1])
        self.z = tf.placeholder(tf.float32, [None, 3])
        real = self.discriminator(self.inputs)
        fake = self.discriminator(self.generator(self.z), reuse=True)
        self.sampler = self.generator(self.z, reuse=True)
        bce = lambda l, t: tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(logits=l, labels=t))
        self.d_loss_real, self.d_loss_fake = bce(real, tf.ones_like(real)), bce(fake, tf.zeros_like(fake))
        self.d_loss = self.d_loss_real + self.d_loss_fake
        self.g_loss = bce(fake, tf.ones_like(fake))
        self.d_vars = [v for v in tf.trainable_variables() if 'd_' in v.name]
        self.g_vars = [v for v in tf.trainable_variables() if 'g_' in v.name]

    def train(self, config):
        d_optim = tf.train.AdamOptimizer(config.learning_rate).minimize(self.d_loss, var_list=self.d_vars)
        g_optim = tf.train.AdamOptimizer(config.learning_rate).minimize(self.g_loss, var_list=self.g_vars)
        tf.global_variables_initializer().run()
        for epoch in range(config.epoch):
            x, z = np.random.rand(self.bs, 4, 4, 1), np.random.randn(self.bs, 3)
            self.sess.run(d_optim, {self.inputs: x, self.z: z})
            self.sess.run(g_optim, {self.z: z})
            errD = self.d_loss_fake.eval({self.z: z}) + self.d_loss_real.eval({self.inputs: x})
            print("d_loss: %.4f, g_loss: %.4f" % (errD, self.g_loss.eval({self.z: z})))
        print("sample std %.4f" % self.sampler.eval({self.z: z}).std())
