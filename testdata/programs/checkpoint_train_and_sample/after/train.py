"""Trains for three steps, going on from the last checkpoint if there is one."""
import tensorflow as tf

from model import Bigrams

from tf_support import checkpoints

TEXT = [0, 1, 2, 1, 3, 0, 1, 2]

model = Bigrams(4)
saver = checkpoints.Saver(model.checkpoint_names(), optimizers=[model.optimizer])
state = tf.train.get_checkpoint_state("saved")
if state and state.model_checkpoint_path:
    saver.restore(state.model_checkpoint_path)
for _ in range(3):
    cost = model.train_step(TEXT[:-1], TEXT[1:]).numpy()
    print("%.5f" % cost)
print(saver.save("saved/bigrams", global_step=model.step))
