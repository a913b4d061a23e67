import tensorflow.compat.v1 as tf

from tf_support import tf1_mode

tf1_mode.start()
tf.enable_eager_execution()

# tfmigrate: not native: This may run eagerly, and is rewritten only for a graph.
step = tf.train.get_or_create_global_step()
done = tf.get_variable("done", initializer=False, trainable=False)
count = tf.get_variable("count", initializer=0, trainable=False)
print(1 if done else 0, 1 if step else 0, 1 if count else 0)
count.assign_add(1)
print(1 if count else 0)
