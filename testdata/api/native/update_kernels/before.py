import tensorflow as tf
from tensorflow.python.ops import resource_variable_ops
from tensorflow.python.training import training_ops

tf.enable_eager_execution()
weights, speed = tf.Variable([1.0, 2.0]), tf.Variable([0.5, 0.5])
for _ in range(2):
    training_ops.resource_apply_momentum(weights.handle, speed.handle, 0.1, [1.0, -1.0], 0.9, use_nesterov=True)
    resource_variable_ops.resource_scatter_add(weights.handle, [1], [0.25])

results = {"weights": weights.numpy(), "speed": speed.numpy()}


def with_variables(var, accum, grad):
    return training_ops.apply_adagrad(
        var,
        accum,  # a slot
        0.1,
        grad,
    ).op
