import collections

import numpy as np
import tensorflow as tf
from model import Model

Bundle = collections.namedtuple("Bundle", ("graph", "model", "sess"))
hparams = tf.contrib.training.HParams(dim=3, lr=0.2, rounds=3)


def create(mode):
    graph = tf.Graph()
    with graph.as_default(), tf.container(mode):
        model = Model(hparams, mode)
    return Bundle(graph, model, tf.Session(graph=graph))


train, evaluate, infer = create("train"), create("eval"), create("infer")
with train.graph.as_default():
    train.sess.run(tf.global_variables_initializer())
X = np.random.RandomState(0).randn(20, 3)
Y = X[:, 0] - 2 * X[:, 2]
for _ in range(hparams.rounds):
    print("train %.4f" % train.model.train(train.sess, X[:14], Y[:14]))
    path = train.model.saver.save(train.sess, "./translate.ckpt", global_step=train.model.global_step)
    evaluate.model.saver.restore(evaluate.sess, path)
    print("eval %.4f" % evaluate.model.eval(evaluate.sess, X[14:], Y[14:]))
infer.model.saver.restore(infer.sess, tf.train.latest_checkpoint("."))
print("infer %.4f" % infer.model.infer(infer.sess, [[1, 1, 1]])[0])
