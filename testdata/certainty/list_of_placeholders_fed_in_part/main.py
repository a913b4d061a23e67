import numpy as np
import tensorflow as tf

steps = [tf.placeholder(tf.float32, []) for _ in range(int("4"))]
short = tf.add_n(steps[:2])
whole = tf.add_n(steps)
sess = tf.Session()
print(sess.run(short, {steps[i]: i + 1.0 for i in range(2)}))
print(sess.run(whole, {steps[i]: i + 1.0 for i in range(4)}))
