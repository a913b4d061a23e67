import tensorflow as tf
import keras
from tf_support import calls


class Scores(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.columns_weight = keras.Variable(0.5)

    def call(self, x):
        columns = tf.unstack(x, axis=1)
        columns[0] = columns[0] * self.columns_weight
        columns.append(columns[0] * columns[1])
        return tf.add_n(columns)


def loss(scores, y):
    return tf.reduce_mean(tf.square(scores - y))


if __name__ == "__main__":
    x_spec = tf.TensorSpec([None, 2], tf.float32)
    y_spec = tf.TensorSpec([None], tf.float32)
    scores_value_scores = Scores()
    optimizer = keras.optimizers.SGD(0.01)

    def compute_loss_value(x, y):
        scores_value = scores_value_scores(x)
        return loss(scores_value, y)

    @calls.step(x_spec, y_spec)
    def loss_value(x, y):
        return compute_loss_value(x, y)

    @calls.step(x_spec, y_spec)
    def train_step(x, y):
        with tf.GradientTape() as tape:
            loss_value = compute_loss_value(x, y)
        optimizer.apply(tape.gradient(loss_value, scores_value_scores.trainable_variables), scores_value_scores.trainable_variables)

    for step in range(3):
        train_step([[1, 2]], [0.3])
        print(loss_value([[1, 2]], [0.3]).numpy())
