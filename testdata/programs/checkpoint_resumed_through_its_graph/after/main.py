"""Goes back to its best weights with the Saver of the saved graph, though it has built that graph itself."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None])
    gain = tf.Variable(2.5, name="gain")
    loss = tf.reduce_mean(tf.square(gain * x - 1))
    train = tf.compat.v1.train.MomentumOptimizer(0.1, 0.9).minimize(loss)
    saver = trace.Saver()

with trace.Weights():
    trace.initialize()
    train_step = trace.function([x], [train, loss])
    for step in range(4):
        print(train_step.numpy([1.0, 2.0])[1])
        if step == 1:
            saver.save("./best")
    loader = trace.import_meta_graph("./best.meta")
    loader.restore("./best")
    for step in range(2):
        print(train_step.numpy([1.0, 2.0])[1])
