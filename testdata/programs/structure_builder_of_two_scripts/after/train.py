import numpy as np
import tensorflow as tf

from network import build

from tf_support import checkpoints

inputs_spec = tf.TensorSpec([3, None, 1], tf.float32)
targets_spec = tf.TensorSpec([3, None, 1], tf.float32)
_, train_step = build(inputs_spec, targets_spec)
saver = checkpoints.Saver()
series = np.random.RandomState(0).rand(3, 6, 1)
for step in range(3):
    loss = train_step(series[:, :-1], series[:, 1:]).numpy()
    print(loss)
saver.save("./model")
