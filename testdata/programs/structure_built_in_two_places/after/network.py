import tensorflow as tf

from tf_support import calls, layers
from tf_support.weight_store import store


def forward(features):
    x_spec = tf.TensorSpec([None, features], tf.float32)

    @store.repeatable
    def compute_out(x):
        hidden = layers.dense(x, 3, tf.nn.relu, name="hidden")
        return layers.dense(hidden, 1, name="out")

    @calls.step(x_spec)
    def create_weights(x):
        compute_out(x)

    create_weights.get_concrete_function()  # creates the weights

    return x_spec, compute_out
