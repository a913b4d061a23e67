"""Without the `.meta` file, the second run would start afresh and say nothing."""
import os

import tensorflow as tf

from tf_support import trace

with trace.recording():
    w = tf.Variable(2.0, name="w")
    loss = tf.square(w - 0.5)
    step = tf.compat.v1.train.MomentumOptimizer(0.1, 0.5).minimize(loss)
    saver = trace.Saver()
with trace.Weights():
    trace.initialize()
    if any(name.endswith("meta") for name in os.listdir(".")):
        saver.restore("./model")
    run_step = trace.function([], step)
    loss_step = trace.function([], loss)
    for _ in range(2):
        run_step()
        print(loss_step.numpy())
    saver.save("./model")
