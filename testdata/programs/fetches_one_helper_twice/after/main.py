import tensorflow as tf

from tf_support import calls, optimizers, updates
from tf_support.weight_store import store

code_spec = tf.TensorSpec([None, 2], tf.float32)
weights = {"out": store.new([[0.3], [0.7]])}


def decode(values, own=weights):
    return tf.tanh(tf.matmul(values, own["out"]))
optimizer = optimizers.GradientDescent(0.1)


@calls.direct
@tf.function(input_signature=[code_spec], autograph=False)
def train_step(code):
    train = optimizer.deferred_minimize(tf.reduce_sum(decode(code)), var_list=weights.values())
    updates.apply_updates(train)


@calls.direct
@tf.function(input_signature=[code_spec], autograph=False)
def decode_code(code):
    return decode(code)


for step in range(2):
    train_step([[1, 2]])
    print(decode_code([[2, 1]]).numpy())
print(decode_code([[1, 1]]).numpy())
