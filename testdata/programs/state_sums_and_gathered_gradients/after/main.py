"""Adds up gradients and a metric over two batches, then applies the one and reads the other with no batch at all."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None])
    y = trace.input(tf.float32, [None])
    gain = tf.Variable(0.5)
    outputs = gain * x
    loss = tf.reduce_mean(tf.square(outputs - y))
    error, count_error = tf.compat.v1.metrics.mean_absolute_error(y, outputs)

    sums = [tf.Variable(0.0, trainable=False)]
    optimizer = tf.compat.v1.train.AdamOptimizer(0.1)
    pairs = optimizer.compute_gradients(loss)
    gather = [sums[index].assign_add(pair[0]) for index, pair in enumerate(pairs)]
    train = optimizer.apply_gradients([(sums[index], pair[1]) for index, pair in enumerate(pairs)])
    clear = [total.assign(0.0) for total in sums]

with trace.Weights():
    trace.initialize()
    clear_step = trace.function([], clear)
    gather_step = trace.function([x, y], [gather, count_error])
    train_step = trace.function([], train)
    error_step = trace.function([], error)
    for _ in range(3):
        trace.evaluate(tf.compat.v1.local_variables_initializer())
        clear_step()
        for batch in ([1.0, 2.0], [-1.0, 4.0]):
            gather_step(batch, [2.0, 3.0])
        train_step()
        print(error_step.numpy(), trace.evaluate(gain))
