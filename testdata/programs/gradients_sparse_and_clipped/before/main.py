"""Embedding rows that repeat or stay untouched, under a global norm and a rate that is assigned."""
import tensorflow as tf

words = tf.placeholder(tf.int32, [None])
embedding = tf.get_variable("embedding", [6, 2], initializer=tf.random_uniform_initializer(-1, 1))
direction = tf.get_variable("direction", [2, 1])
loss = tf.reduce_sum(tf.square(tf.matmul(tf.nn.embedding_lookup(embedding, words), direction) - 1))

rate = tf.Variable(0.0, trainable=False)
variables = tf.trainable_variables()
gradients, norm = tf.clip_by_global_norm(tf.gradients(loss, variables), 1.5)
train_op = tf.train.MomentumOptimizer(rate, 0.9).apply_gradients(zip(gradients, variables))

with tf.Session() as sess:
    tf.global_variables_initializer().run()
    for epoch, batch in enumerate([[0, 0, 1], [2, 3, 3], [0, 4], [1, 1, 1]]):
        sess.run(tf.assign(rate, 0.2 * 0.8 ** epoch))
        value, size, _ = sess.run([loss, norm, train_op], {words: batch})
        print("%.5f %.5f" % (value, size))
    print(embedding.eval()[:, 0])
