import tensorflow as tf

rows = tf.data.Dataset.range(6).shuffle(6, seed=2).batch(6)
first, second = rows.make_one_shot_iterator().get_next(), rows.make_one_shot_iterator().get_next()
with tf.Session() as sess:
    print(sess.run(first), sess.run(second))
