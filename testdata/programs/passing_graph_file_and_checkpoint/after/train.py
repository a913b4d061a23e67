"""Names no tensor, so only the reader beside it shows that the graph file is needed."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None, 2])
    w = tf.Variable([[0.5], [-0.5]])
    loss = tf.reduce_mean(tf.square(tf.matmul(x, w) - 1.0))
    step = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)
    saver = trace.Saver()
with trace.Weights() as weights:
    trace.initialize()
    loss_step = trace.function([x], [loss, step])
    for _ in range(2):
        print(loss_step.numpy([[1.0, 2.0], [0.5, -1.0]])[0])
    saver.save("./model")
    tf.io.write_graph(weights.graph_def, ".", "model.pb", as_text=False)
