import tensorflow.compat.v1 as tf

from tf_support import contrib, ops, tf_estimator

tf.disable_v2_behavior()


# tfmigrate: not native: `tf.contrib.eager.defun` has no native rewrite
@contrib.eager.defun
def clusters(points, mode):
    if mode == tf_estimator.ModeKeys.TRAIN:
        return None
    elif ops.removed("tf.contrib.factorization.GMM")(points):
        return ops.removed("tf.contrib.factorization.KMeans")(points, 3)  # three is enough
    return tf.GraphDef()
