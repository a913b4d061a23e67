"""Trains for three steps, going on from the last checkpoint if there is one."""
import tensorflow as tf

from model import Bigrams

TEXT = [0, 1, 2, 1, 3, 0, 1, 2]

model = Bigrams(4)
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    state = tf.train.get_checkpoint_state("saved")
    if state and state.model_checkpoint_path:
        saver.restore(sess, state.model_checkpoint_path)
    for _ in range(3):
        cost, _ = sess.run([model.cost, model.train_op], {model.current: TEXT[:-1], model.following: TEXT[1:]})
        print("%.5f" % cost)
    print(saver.save(sess, "saved/bigrams", global_step=model.step))
