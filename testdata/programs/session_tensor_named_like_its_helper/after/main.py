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


    class Model(keras.Model):
        def __init__(self):
            super().__init__()
            self.scores = Scores()

        def call(self, x, y):
            scores_value = self.scores(x)
            return loss(scores_value, y)


    model = Model()
    optimizer = keras.optimizers.SGD(0.01)

    @calls.direct
    @tf.function(input_signature=[x_spec, y_spec], autograph=False)
    def loss_value(x, y):
        return model(x, y)

    @calls.direct
    @tf.function(input_signature=[x_spec, y_spec], autograph=False)
    def train_step(x, y):
        with tf.GradientTape() as tape:
            loss_value = model(x, y)
        optimizer.apply(tape.gradient(loss_value, model.trainable_variables), model.trainable_variables)

    for step in range(3):
        train_step([[1, 2]], [0.3])
        print(loss_value([[1, 2]], [0.3]).numpy())
