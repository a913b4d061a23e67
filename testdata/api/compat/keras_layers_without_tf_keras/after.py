import os

import numpy as np
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import tensorflow.compat.v1 as tf

from tf_support import stand_ins

tf.disable_v2_behavior()
stand_ins.for_keras()
stand_ins.for_layers()

NORMS = {"batch": tf.keras.layers.BatchNormalization, "layer": tf.keras.layers.LayerNormalization}


def ramp(shape, dtype=None, partition_info=None):
    return tf.constant(np.sin(np.arange(np.prod(shape))).reshape(shape), dtype)


class Block(tf.keras.layers.Layer):
    def __init__(self):
        super(Block, self).__init__()
        self.inner = tf.keras.Sequential([tf.keras.layers.Dense(3, "elu", kernel_initializer=ramp), NORMS["batch"]()])
        self.drop = tf.keras.layers.Dropout(0.5)
        self.norm = NORMS["layer"](epsilon=0.1)

    def build(self, input_shape):
        self.gain = self.add_weight("gain", [3], initializer="ones")

    def call(self, inputs, training=None):
        return self.norm(self.gain * self.inner(inputs)) + self.drop(tf.ones([3]), training=False)


training = tf.placeholder_with_default(True, [])
images = tf.constant(np.cos(np.arange(32.0) ** 2).reshape(2, 2, 2, 4), tf.float32)
block, frozen = Block(), tf.keras.layers.Dense(2, kernel_initializer=ramp, trainable=False)
with tf.variable_scope("net"):
    hidden = block(images, training=training) + block(-images)
    rows = NORMS["layer"](axis=[1, 3], name="wide")(hidden)
    last = NORMS["batch"](momentum=0.5, name="last")
    scores = frozen(last(tf.reshape(rows, [4, 6]), training=training))
    scores = tf.layers.dense(tf.keras.layers.Dropout(0.5)(scores), 2, kernel_initializer=ramp)
loss = tf.reduce_mean(tf.sin(scores * [1.0, 2.0]))
step = tf.train.GradientDescentOptimizer(0.02).minimize(loss)
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for _ in range(3):
        session.run(step)
        # In one run, the second update would race with the first, which reads the statistics.
        session.run(last.updates)
        session.run(block.updates)
    results = {"scores": session.run(scores, {training: False}) + 10, "weights": session.run(block.weights)}
print([variable.name for variable in tf.global_variables()])
print([variable.name for variable in tf.trainable_variables()])
print(len(tf.get_collection(tf.GraphKeys.UPDATE_OPS)), len(block.trainable_weights), len(frozen.trainable_variables))
