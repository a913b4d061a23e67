import tensorflow as tf

from tf_support import layers, optimizers


def main():
    layer = layers.Dense(1, kernel_initializer=tf.ones_initializer())
    steps = tf.Variable(0, trainable=False)
    optimizer = optimizers.Adam(0.1)
    for _ in range(3):
        optimizer.minimize(lambda: tf.square(layer(tf.ones([1, 2]))))
        steps.assign_add(1)
    print(float(layer.kernel[0, 0]), int(steps))
    return layer


if __name__ == "__main__":
    trained = main()
