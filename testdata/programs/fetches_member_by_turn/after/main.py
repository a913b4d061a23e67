import numpy as np
import tensorflow as tf

from tf_support import stand_ins, trace

stand_ins.for_layers()

with trace.recording():
    image = trace.input(tf.float32, [None, 3])
    net, current = {}, image
    for name in ("low", "middle", "high"):
        current = net[name] = tf.compat.v1.layers.dense(current, 3, tf.tanh)
    total = tf.reduce_sum(current)
data = np.arange(6).reshape(2, 3) / 5

with trace.Weights():
    trace.initialize()
    for layer in ("high", "low"):
        net_step = trace.function([image], net[layer])
        print(layer, net_step.numpy(data).sum())
    for layer in sorted(["middle", "low"]):
        total_step = trace.function([image], [total, net[layer]])
        value, features = total_step.numpy(data)
        print(value, features.max())
