import numpy as np
import tensorflow as tf

np.random.seed(143)
n_way, n_shot, n_query, x_dim = 3, 2, 2, 5
centres = np.random.randn(6, x_dim)

def encoder(x, z_dim, reuse=False):
    with tf.variable_scope('encoder', reuse=reuse):
        net = tf.contrib.layers.fully_connected(x, z_dim, weights_initializer=tf.constant_initializer(np.random.randn(x_dim, z_dim) * .4),
                                                activation_fn=tf.nn.elu, scope='fc')
        return tf.contrib.layers.flatten(net)

def euclidean_distance(a, b):
    # a.shape = N x D, b.shape = M x D
    N, M = tf.shape(a)[0], tf.shape(b)[0]
    return tf.reduce_mean(tf.square(tf.tile(tf.expand_dims(a, axis=1), (1, M, 1)) - tf.tile(tf.expand_dims(b, axis=0), (N, 1, 1))), axis=2)

x = tf.placeholder(tf.float32, [None, None, x_dim])
q = tf.placeholder(tf.float32, [None, None, x_dim])
x_shape = tf.shape(x)
num_classes, num_support = x_shape[0], x_shape[1]
y = tf.placeholder(tf.int64, [None, None])
emb_x = tf.reduce_mean(tf.reshape(encoder(tf.reshape(x, [-1, x_dim]), 4), [num_classes, num_support, 4]), axis=1)
emb_q = encoder(tf.reshape(q, [-1, x_dim]), 4, reuse=True)
log_p_y = tf.reshape(tf.nn.log_softmax(-euclidean_distance(emb_q, emb_x)), [num_classes, tf.shape(q)[1], -1])
ce_loss = -tf.reduce_mean(tf.reduce_sum(tf.one_hot(y, depth=num_classes) * log_p_y, axis=-1))
acc = tf.reduce_mean(tf.to_float(tf.equal(tf.argmax(log_p_y, axis=-1), y)))
train_op = tf.train.GradientDescentOptimizer(.5).minimize(ce_loss)

def episode(way, shot):
    pts = centres[np.random.permutation(6)[:way], None] + .5 * np.random.randn(way, shot + n_query, x_dim)
    return {x: pts[:, :shot], q: pts[:, shot:], y: np.tile(np.arange(way)[:, np.newaxis], (1, n_query)).astype(np.uint8)}

sess = tf.InteractiveSession()
sess.run(tf.global_variables_initializer())
for epi in range(5):
    _, ls, ac = sess.run([train_op, ce_loss, acc], feed_dict=episode(n_way, n_shot))
    print('[episode {}/5] => loss: {:.4f}, acc: {:.4f}'.format(epi+1, ls, ac))
print('Test: {:.4f} {:.4f}'.format(*sess.run([ce_loss, acc], episode(5, 1))))
sess.close()
