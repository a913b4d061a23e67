import tensorflow as tf

weights, speed = tf.Variable([1.0, 2.0]), tf.Variable([0.5, 0.5])
for _ in range(2):
    tf.raw_ops.ResourceApplyMomentum(var=weights.handle, accum=speed.handle, lr=0.1, grad=[1.0, -1.0], momentum=0.9, use_nesterov=True)
    tf.raw_ops.ResourceScatterAdd(resource=weights.handle, indices=[1], updates=[0.25])

results = {"weights": weights.numpy(), "speed": speed.numpy()}


def with_variables(var, accum, grad):
    return tf.raw_ops.ResourceApplyAdagrad(
        var=var.handle,
        accum=accum.handle,  # a slot
        lr=0.1,
        grad=grad,
    )
