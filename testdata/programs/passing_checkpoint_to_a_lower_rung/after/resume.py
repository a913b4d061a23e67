import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

x = tf.placeholder(tf.float32, [None], name="x")
with tf.variable_scope("net"):
    w = tf.get_variable("w", initializer=0.0)
loss = tf.reduce_mean(tf.square(w * x - 1.0), name="loss")
step = tf.train.AdamOptimizer(0.1).minimize(loss)
saver = tf.train.Saver()
# tfmigrate: not native: The method `get_operations` of a graph value is not handled.
print([op.name for op in tf.get_default_graph().get_operations() if op.type == "Placeholder"])
with tf.Session() as sess:
    saver.restore(sess, "./model")
    for _ in range(2):
        sess.run(step, {x: [1.0, 2.0]})
        print(sess.run(sess.graph.get_tensor_by_name("loss:0"), {x: [1.0, 2.0]}))
    saver.save(sess, "./model")
