import tensorflow as tf

from tf_support import ops


def scaled(x, name=None):
    with tf.name_scope(name or "scaled"):
        return tf.reduce_sum(tf.convert_to_tensor(x), keepdims=True) * tf.cast(2, tf.float32)


def doubled(x, name=None):
    with tf.name_scope(name or "doubled") as scope, ops.colocate_with(x):
        return tf.add(x, x, name=scope)


x = tf.constant([1.0, 3.0])
print([device.name for device in tf.config.list_logical_devices() if device.device_type == "CPU"])
print(tf.TensorShape([]).as_list(), tf.TensorShape([3]).as_list(), tf.nest.is_nested([1]))
results = {
    "scaled": scaled(x),
    "ops": tf.where(x > 2, tf.math.log(x), tf.nn.softmax(x)),
    "doubled": doubled(x),
    "kernel": tf.raw_ops.ReluGrad(gradients=x, features=x - 2),
    "cond": tf.cond(x[0] > 0, lambda: x, lambda: -x),
    "smart": [ops.smart_cond(False, lambda: x, lambda: -x), ops.smart_cond(x[0] > 0, lambda: x, lambda: -x)],
    "nest": tf.nest.flatten({"b": x, "a": [-x]}),
}
