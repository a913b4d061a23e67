import tensorflow as tf

w = tf.Variable(tf.random.normal([2]), name="w")


@tf.function
def train():
    loss = tf.reduce_sum(tf.square(tf.nn.dropout(w, rate=0.5) - 1))
    w.assign_sub(0.01 * tf.gradients(loss, w)[0])


for step in range(1000):
    train()
print(w.numpy())
