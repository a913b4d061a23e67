import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()


# TODO(tfmigrate): `tf.contrib.eager.defun` is gone from TensorFlow. Take gradients with
# `tf.GradientTape`, iterate over a dataset directly, and compile with `tf.function`.
@tf.contrib.eager.defun
def clusters(points, mode):
    if mode == "train":
        return None
    # TODO(tfmigrate): `tf.contrib.factorization.GMM` is gone from TensorFlow. Use
    # `sklearn.cluster.KMeans` or `sklearn.mixture.GaussianMixture`.
    elif tf.contrib.factorization.GMM(points):
        # TODO(tfmigrate): `tf.contrib.factorization.KMeans` is gone from TensorFlow, and its replacement
        # works only in a native program. Remove what else keeps this program from being native, and
        # rewrite again.
        return tf.contrib.factorization.KMeans(points, 3)  # three is enough
    # tfmigrate: not native: `tf.GraphDef` has no native rewrite
    return tf.GraphDef()
