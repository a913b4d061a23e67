import tensorflow as tf

from tf_support import calls, optimizers, updates
from tf_support.weight_store import store


def descend(loss, weight):
    return store.add_optimizer(optimizers.GradientDescent(0.1)).deferred_minimize(loss, var_list=[weight])


def both(x, a, b):
    loss = tf.square(a * x + b - 1)
    return descend(loss, a), descend(loss, b)


x_spec = tf.TensorSpec([], tf.float32)
a, b = store.new(2.0), store.new(3.0)


@store.repeatable
def apply_move_b(x):
    return both(x, a, b)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    move_a, move_b = apply_move_b(x)
    updates.apply_updates(move_a)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def move_b(x):
    move_a, move_b = apply_move_b(x)
    updates.apply_updates(move_b)


train_step.get_concrete_function()  # creates the weights

for _ in range(2):
    train_step(x=1)
    move_b(x=2)
    print(a.numpy(), b.numpy())
