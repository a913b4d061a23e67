import tensorflow as tf

from network import build

from tf_support import checkpoints, feeds

inputs_spec = tf.TensorSpec([1, None, 1], tf.float32)
prediction_and_end, _ = build(inputs_spec, None)
checkpoints.Saver().restore("./model")
value, state = feeds.to_numpy(prediction_and_end([[[0.5]]]))
for step in range(3):
    value, state = feeds.to_numpy(prediction_and_end(value, state))
    print(value[0, 0, 0])
