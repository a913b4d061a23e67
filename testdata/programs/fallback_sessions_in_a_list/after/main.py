"""Each Session keeps its own values of the same variable."""
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

total = tf.Variable(1.0)
amount = tf.placeholder(tf.float32, [])
add = total.assign_add(amount)
sessions = []
for _ in range(2):
    sess = tf.Session()
    sess.run(tf.global_variables_initializer())
    sessions.append(sess)
for index in range(2):
    # tfmigrate: not native: Several Sessions hold their own values of one variable.
    print(sessions[index].run(add, {amount: index + 0.5}))
