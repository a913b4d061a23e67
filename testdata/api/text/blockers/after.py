import numpy as np
import tensorflow as tf
from tensorflow.python.framework import function

from tf_support import ctc

shards = [tf.ones([2, 2]) for _ in range(2)]
rows = tf.nn.embedding_lookup(shards, [1])
short = tf.constant([1, 2], shape=[4])
decoded = ctc.ctc_beam_search_decoder(rows, [1])
graph = tf.compat.v1.GraphDef()
# TODO(tfmigrate): `tf.contrib.tensor_forest.ForestHParams` is gone from TensorFlow. Use YDF
# (`ydf.GradientBoostedTreesLearner`, `ydf.RandomForestLearner`) or scikit-learn's ensembles.
forest = tf.contrib.tensor_forest.ForestHParams()
wrapped = function.Defun(tf.float32)
# TODO(tfmigrate): `numpy.npv` is gone from the versions that current TensorFlow runs with. Use
# the function of that name in `numpy_financial`.
# TODO(tfmigrate): `numpy.who` is gone from the versions that current TensorFlow runs with. See
# the table of removed names in numpy's guide to version 2.
value = np.npv(0.1, [1, 2]) if rows else np.who()
# TODO(tfmigrate): The array method `itemset` is gone from the versions that current TensorFlow
# runs with. Assign to the item: `array[index] = value`.
if short: short.itemset(0, 1)
tf.random.set_seed(1)
