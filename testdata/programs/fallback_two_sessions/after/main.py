"""Two sessions on one graph hold separate values of its variables."""
import tensorflow as tf

from tf_support import trace

with trace.recording():
    amount = trace.input(tf.float32, [])
    balance = tf.Variable(10.0)
    deposit = tf.compat.v1.assign_add(balance, amount)

    mine, yours = trace.Weights(), trace.Weights()
    mine.initialize()
    yours.initialize()
    deposit_step = mine.function([amount], deposit)
    deposit_step(1.5)
    deposit_fn = yours.function([amount], deposit)
    deposit_fn(-4.0)
    print(mine.evaluate(balance), yours.evaluate(balance))
