import tensorflow as tf

from model import Bigrams

from tf_support import checkpoints

model = Bigrams(4, training=False)
checkpoints.Saver({"bigrams/table": model.table, "bigrams/readout": model.readout}).restore(tf.train.latest_checkpoint("saved"))
print(model.predict(1))
