"""Goes back to its best weights with the Saver of the saved graph, though it has built that graph itself."""
import tensorflow as tf
import keras

from tf_support import calls, checkpoints, feeds, optimizers

x_spec = tf.TensorSpec([None], tf.float32)


class Model(keras.Model):
    def __init__(self):
        super().__init__()
        self.gain = keras.Variable(2.5, name="gain")


model = Model()
optimizer = optimizers.Momentum(0.1, 0.9)


@calls.direct
@tf.function(input_signature=[x_spec], autograph=False)
def train_step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model.gain * x - 1))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return None, loss


saver = checkpoints.Saver(var_list={"gain": model.gain}, optimizers=[optimizer])

for step in range(4):
    print(feeds.to_numpy(train_step([1.0, 2.0]))[1])
    if step == 1:
        saver.save("./best")
loader = saver
loader.restore("./best")
for step in range(2):
    print(feeds.to_numpy(train_step([1.0, 2.0]))[1])
