import tensorflow as tf
from tensorflow.contrib.framework import nest as structures
from tensorflow.python.client import device_lib
from tensorflow.python.framework import constant_op, dtypes, ops, tensor_shape
from tensorflow.python.layers import utils
from tensorflow.python.ops import array_ops, control_flow_ops, gen_nn_ops
from tensorflow.python.ops import math_ops as maths
from tensorflow.python.ops.nn_ops import softmax
from tensorflow.python.util import nest


def scaled(x, name=None):
    with ops.name_scope(name, "scaled", [x]):
        return maths.reduce_sum(ops.convert_to_tensor(x), keepdims=True) * maths.cast(2, dtypes.float32)


def doubled(x, name=None):
    with tf.op_scope([x], name, "doubled") as scope, ops.colocate_with(x):
        return tf.add(x, x, name=scope)


x = constant_op.constant([1.0, 3.0])
print([device.name for device in device_lib.list_local_devices() if device.device_type == "CPU"])
print(tensor_shape.scalar().as_list(), tensor_shape.vector(3).as_list(), nest.is_sequence([1]))
results = {
    "scaled": scaled(x),
    "ops": array_ops.where(x > 2, maths.log(x), softmax(x)),
    "doubled": doubled(x),
    "kernel": gen_nn_ops.relu_grad(x, x - 2),
    "cond": control_flow_ops.cond(x[0] > 0, lambda: x, lambda: -x),
    "smart": [utils.smart_cond(False, lambda: x, lambda: -x), utils.smart_cond(x[0] > 0, lambda: x, lambda: -x)],
    "nest": structures.flatten({"b": x, "a": [-x]}),
}
