import tensorflow as tf

x = tf.placeholder(tf.float32, [])
logged = tf.log(x)
checked = tf.check_numerics(logged, "log")
with tf.Session() as sess:
    print(sess.run(logged, {x: 0.0}))
    try:
        print(sess.run(checked, {x: 0.0}))
    except tf.errors.InvalidArgumentError:
        print("caught")
