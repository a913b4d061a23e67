"""Shows its tensors one run at a time: from loops, from comprehensions and from a collection."""
import numpy as np
import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [None])
    gain = tf.Variable([0.5, -1.5])
    outputs = gain * x
    loss = tf.reduce_mean(tf.square(outputs - 2))
    tf.compat.v1.add_to_collection("shown", outputs)
    gradients = tf.gradients(loss, [gain, x])
    train = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss)
    multiples = [outputs * times for times in range(3)]

feed = {x: [1.0, 2.0]}
with trace.Weights():
    trace.initialize()
    for name, tensor in {"loss": loss, "outputs": outputs}.items():
        tensor_step = trace.function(dict, tensor)
        print(name, tensor_step.numpy(feed))
    for index, gradient in enumerate(gradients):
        gradient_step = trace.function(dict, gradient)
        print(index, gradient_step.numpy(feed))
    print(np.hstack([trace.function(dict, tensor).numpy(feed) for tensor in (loss, outputs)]))
    print(np.hstack([trace.function(dict, multiples[times]).numpy(feed) for times in (2, 1)]))
    print(trace.function(dict, tf.compat.v1.get_collection("shown")[0]).numpy(feed))
    for turn in range(3):
        _, value = trace.function(dict, [train if turn % 2 else tf.no_op(), loss]).numpy(feed)
        print(value)
    for times in range(2):
        total = tf.reduce_sum(outputs) * times
        total_step = trace.function(dict, total)
        print(total_step.numpy(feed))
