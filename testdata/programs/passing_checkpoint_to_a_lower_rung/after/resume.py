import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None], name="x")
    with tf.compat.v1.variable_scope("net"):
        w = tf.compat.v1.get_variable("w", initializer=0.0)
    loss = tf.reduce_mean(tf.square(w * x - 1.0), name="loss")
    step = tf.compat.v1.train.AdamOptimizer(0.1).minimize(loss)
    saver = trace.Saver()
    print([op.name for op in tf.compat.v1.get_default_graph().get_operations() if op.type == "Placeholder"])
with trace.Weights() as weights:
    saver.restore("./model")
    run_step = trace.function([x], step)
    for _ in range(2):
        run_step([1.0, 2.0])
        print(trace.function([x], trace.by_name(weights.graph, "loss:0")).numpy([1.0, 2.0]))
    saver.save("./model")
