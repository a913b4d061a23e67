import tensorflow as tf

from tf_support import trace

with trace.recording():
    x = trace.input(tf.float32, [])
    powers = [x]
    for _ in range(2):
        powers.append(powers[-1] * x)

with trace.Weights():
    powers_step = trace.function([x], powers)
    print(sum(powers_step.numpy(1.5)) / len(powers))
