import tensorflow as tf

from tf_support import calls
from tf_support.weight_store import store


def scores(x):
    w = store.new([1.0, 2.0])

    @calls.direct
    @tf.function(input_signature=[x], autograph=False)
    def compute_plain(x):
        return x * w

    @calls.direct
    @tf.function(input_signature=[x], autograph=False)
    def run_logs(x):
        tf.debugging.assert_positive(x)
        return tf.math.log(x) * w

    @calls.direct
    @tf.function(input_signature=[x], autograph=False)
    def compute_roots(x):
        return tf.debugging.check_numerics(tf.sqrt(x) * w, "roots")

    return compute_plain, compute_roots, run_logs


x_spec = tf.TensorSpec([2], tf.float32)
compute_plain, compute_roots, run_logs = scores(x_spec)
print(compute_plain([-1.0, 2.0]).numpy())
print(compute_roots([0.0, 2.0]).numpy())
print(run_logs([1.0, 2.0]).numpy())
