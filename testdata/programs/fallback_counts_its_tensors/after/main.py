import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [])
powers = [x]
for _ in range(2):
    powers.append(powers[-1] * x)

with tf.Session() as sess:
    # tfmigrate: not native: `powers` belongs to the graph, but host code needs it here.
    print(sum(sess.run(powers, {x: 1.5})) / len(powers))
