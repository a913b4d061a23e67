import tensorflow as tf

from model import Bigrams

model = Bigrams(4, training=False)
with tf.Session() as sess:
    tf.train.Saver().restore(sess, tf.train.latest_checkpoint("saved"))
    print(model.predict(sess, 1))
