"""A slim network under an argument scope, trained by slim's own loop."""
import numpy as np
import tensorflow as tf

from tf_support import arg_scopes, calls, losses, old_numpy, optimizers, regularizers, slim, train_ops, training_loops, updates
from tf_support.weight_store import store

images = tf.constant(np.random.RandomState(45).randn(4, 6, 6, 1), tf.float32)


@calls.step()
def train_step():
    with arg_scopes.arg_scope([slim.conv2d], normalizer_fn=slim.batch_norm, weights_regularizer=regularizers.l2_regularizer(0.01)):
        net = slim.repeat(images, 2, slim.conv2d, 2, [3, 3], scope="conv")
    logits = slim.fully_connected(slim.flatten(net), 2, activation_fn=None)
    losses.sparse_softmax_cross_entropy([0, 1, 1, 0], logits)
    train_op = train_ops.slim_train_op(losses.get_total_loss(), store.add_optimizer(optimizers.GradientDescent(0.05)))
    return updates.apply_updates(train_op)


train_step.get_concrete_function()  # creates the weights

print("%.5f" % old_numpy.number(training_loops.train(lambda: train_step().numpy(), None, number_of_steps=3)))
