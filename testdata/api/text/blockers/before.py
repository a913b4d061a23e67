import numpy as np
import tensorflow as tf
from tensorflow.python.framework import function

shards = [tf.ones([2, 2]) for _ in range(2)]
rows = tf.nn.embedding_lookup(shards, [1])
short = tf.constant([1, 2], shape=[4])
decoded = tf.nn.ctc_beam_search_decoder(rows, [1])
graph = tf.GraphDef()
forest = tf.contrib.tensor_forest.ForestHParams()
wrapped = function.Defun(tf.float32)
value = np.npv(0.1, [1, 2]) if rows else np.who()
if short: short.itemset(0, 1)
tf.set_random_seed(1)
