import numpy as np
import tensorflow as tf

tf.enable_eager_execution()
tfe = tf.contrib.eager


class Net(tfe.Network):
    def __init__(self):
        super(Net, self).__init__()
        self.hidden = self.track_layer(tf.layers.Dense(2, tf.tanh, kernel_initializer=tf.constant_initializer(0.1)))
        self.out = self.track_layer(tf.layers.Dense(1, kernel_initializer=tf.ones_initializer()))

    def call(self, x):
        return self.out(self.hidden(x))


def loss(x):
    return tf.reduce_mean(tf.square(scale * net(x) - 1))


net, scale = Net(), tfe.Variable(0.5)
batches = tfe.Iterator(tf.data.Dataset.from_tensor_slices(np.eye(6, 3, dtype="float32")).batch(2))
optimizer = tf.train.RMSPropOptimizer(0.1)
optimizer.apply_gradients(tfe.implicit_gradients(loss)(batches.next()))
for x in batches:
    value, pairs = tfe.implicit_value_and_gradients(loss)(x)
    optimizer.apply_gradients(pairs)

picture, box = [4, 4, 3], [[[0.0, 0.0, 1.0, 1.0]]]
crop = tf.image.sample_distorted_bounding_box(picture, box, 1, 2, min_object_covered=1.0, aspect_ratio_range=[1, 1])
results = {
    "value": value,
    "scale": scale.numpy(),
    "weights": [weight.numpy() for weight in net.trainable_variables],
    "layers": len(net.layers) + tfe.num_gpus(),
    "crop": crop[1],
}
