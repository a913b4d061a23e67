import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2], name="x")
sums = tf.scan(lambda total, row: total + row, x)
tf.map_fn(lambda row: (row * 2, row - 1), sums, (tf.float32, tf.float32))
graph = tf.get_default_graph()
with tf.Session() as sess:
    for name in ("scan/TensorArrayStack/TensorArrayGatherV3:0", "map/TensorArrayStack_1/TensorArrayGatherV3:0"):
        print(sess.run(graph.get_tensor_by_name(name), {x: [[1, 2], [3, 5]]}))
