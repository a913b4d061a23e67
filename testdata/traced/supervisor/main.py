"""A Supervisor starts the queues, and resumes from its folder."""
import tempfile

import tensorflow as tf


def train(folder):
    tf.reset_default_graph()
    x = tf.train.batch(tf.train.slice_input_producer([[1.0, 2.0, 3.0, 4.0]], shuffle=False), 2)
    step = tf.train.get_or_create_global_step()
    loss = tf.reduce_mean(tf.square(tf.get_variable("w", initializer=0.5) * x - 1))
    update = tf.train.MomentumOptimizer(0.01, 0.9).minimize(loss, step)
    supervisor = tf.train.Supervisor(logdir=folder, save_model_secs=0, summary_op=None)
    with supervisor.managed_session() as sess:
        for _ in range(2):
            if not supervisor.should_stop():
                print(sess.run([update, loss, step])[1:])
        supervisor.saver.save(sess, supervisor.save_path, step)


def look(folder):
    with tf.Graph().as_default():
        w = tf.get_variable("w", [])
        with tf.train.MonitoredSession(tf.train.ChiefSessionCreator(checkpoint_dir=folder)) as sess:
            print(sess.run(w))


folder = tempfile.mkdtemp()
train(folder)
train(folder)
look(folder)
