import tensorflow as tf

tf.set_random_seed(1)
x = tf.placeholder(tf.float32, [])
first, second = x + tf.random_normal([4]), x + tf.random_normal([4])
with tf.Session() as sess:
    draws = [sess.run(first, {x: 0}), sess.run(second, {x: 0}), sess.run(first, {x: 0})]
    draws += sess.run([first, second], {x: 0})
    print(len({tuple(draw) for draw in draws}))
