import tensorflow as tf


def main():
    tf.enable_eager_execution()
    layer = tf.layers.Dense(1, kernel_initializer=tf.ones_initializer())
    steps = tf.Variable(0, trainable=False)
    optimizer = tf.train.AdamOptimizer(0.1)
    for _ in range(3):
        optimizer.minimize(lambda: tf.square(layer(tf.ones([1, 2]))))
        steps.assign_add(1)
    print(float(layer.kernel[0, 0]), int(steps))
    return layer


if __name__ == "__main__":
    trained = main()
