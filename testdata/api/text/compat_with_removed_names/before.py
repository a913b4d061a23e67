import tensorflow as tf
from tensorflow.contrib import factorization


@tf.contrib.eager.defun
def clusters(points, mode):
    if mode == tf.estimator.ModeKeys.TRAIN:
        return None
    elif tf.contrib.factorization.GMM(points):
        return factorization.KMeans(points, 3)  # three is enough
    return tf.GraphDef()
