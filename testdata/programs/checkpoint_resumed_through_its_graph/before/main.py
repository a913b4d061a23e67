"""Goes back to its best weights with the Saver of the saved graph, though it has built that graph itself."""
import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
gain = tf.Variable(2.5, name="gain")
loss = tf.reduce_mean(tf.square(gain * x - 1))
train = tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss)
saver = tf.train.Saver()

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        print(sess.run([train, loss], {x: [1.0, 2.0]})[1])
        if step == 1:
            saver.save(sess, "./best")
    loader = tf.train.import_meta_graph("./best.meta")
    loader.restore(sess, "./best")
    for step in range(2):
        print(sess.run([train, loss], {x: [1.0, 2.0]})[1])
