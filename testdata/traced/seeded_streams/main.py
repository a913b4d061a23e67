"""A seeded operation has one stream, whichever step draws from it, and starts again in a new Session."""
import tensorflow as tf

tf.set_random_seed(3)
noise = tf.random_normal([2], seed=1)
dice = tf.random_uniform([3], 0, 100, tf.int32, seed=2)
w = tf.Variable(tf.truncated_normal([2], seed=5))
kept = tf.nn.dropout(tf.ones([6]), 0.5, seed=7)
order = tf.random_shuffle(tf.range(8), seed=4)
picks = tf.multinomial(tf.zeros([1, 50]), 4, seed=6)
for _ in range(2):
    with tf.Session() as sess:
        for _ in range(2):
            sess.run(w.initializer)
            print(sess.run(noise), sess.run(noise + w), sess.run([dice, kept]), sess.run(dice + 1), sess.run(kept))
            print(sess.run(order), sess.run(order + 1), sess.run(picks), sess.run(picks + 1))
