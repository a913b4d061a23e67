import tensorflow as tf

x = tf.placeholder(tf.float32, [])
powers = [x]
for _ in range(2):
    powers.append(powers[-1] * x)

with tf.Session() as sess:
    print(sum(sess.run(powers, {x: 1.5})) / len(powers))
