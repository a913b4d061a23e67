"""Assignments as the only updates, and an initializer that runs twice."""
import tensorflow as tf

from tf_support import calls
from tf_support.weight_store import store

count = store.new(0, name="count")
total = store.new(1.5, name="total")
amount_spec = tf.TensorSpec([], tf.float32)


@calls.direct
@tf.function(input_signature=[amount_spec], autograph=False)
def deposit(amount):
    count.assign_add(1)
    return total.assign(total * 1.1 + amount)


@calls.direct
@tf.function(autograph=False)
def halve():
    total.assign(total / 2)


for value in (1.0, 2.0, 3.0):
    print("%.4f" % deposit(value).numpy(), count.numpy())
halve()
print("%.4f" % total.numpy())
store.initialize()
print("%.4f" % total.numpy(), count.numpy())
