"""Names no tensor, so only the reader beside it shows that the graph file is needed."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([[0.5], [-0.5]])
loss = tf.reduce_mean(tf.square(tf.matmul(x, w) - 1.0))
step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print(sess.run([loss, step], {x: [[1.0, 2.0], [0.5, -1.0]]})[0])
    saver.save(sess, "./model")
    # tfmigrate: not native: predict.py may need the graph file that this writes.
    tf.train.write_graph(sess.graph_def, ".", "model.pb", as_text=False)
