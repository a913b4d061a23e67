"""Each Session keeps its own values of the same variable."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    total = tf.Variable(1.0)
    amount = trace.input(tf.float32, [])
    add = total.assign_add(amount)
    sessions = []
    for _ in range(2):
        weights = trace.Weights()
        weights.initialize()
        sessions.append(weights)
    for index in range(2):
        add_step = sessions[index].function([amount], add)
        print(add_step.numpy(index + 0.5))
