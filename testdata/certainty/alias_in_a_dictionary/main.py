import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
inputs = {"x": x}
x = tf.tanh(x)
error = tf.reduce_sum(x - inputs["x"])
sess = tf.Session()
print("%.4f" % sess.run(error, {inputs["x"]: [1.0, 2.0]}), sess.run([x, inputs["x"]], {inputs["x"]: [1.0]})[1])
