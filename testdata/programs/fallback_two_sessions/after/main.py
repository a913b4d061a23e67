"""Two sessions on one graph hold separate values of its variables."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

amount = tf.placeholder(tf.float32, [])
balance = tf.Variable(10.0)
deposit = tf.assign_add(balance, amount)

mine, yours = tf.Session(), tf.Session()
mine.run(tf.global_variables_initializer())
yours.run(tf.global_variables_initializer())
mine.run(deposit, {amount: 1.5})
# tfmigrate: not native: Two Sessions hold different values of one variable.
yours.run(deposit, {amount: -4.0})
print(mine.run(balance), yours.run(balance))
