import numpy as np
import tensorflow as tf
import tensorflow.contrib.slim as slim
from tensorflow.contrib.slim.nets import resnet_v2, vgg
from tensorflow.contrib.slim.python.slim.nets import resnet_utils, resnet_v1


def wave(*shape):
    return np.sin(1.7 * np.arange(1, 1 + np.prod(shape))).reshape(shape).astype(np.float32)


def show(label, *values):
    print(label, *("%.5f" % number for value in tf.nest.flatten(values) for number in np.ravel(value)[:24]))


def start():
    """A Session whose weights are the same on every TensorFlow."""
    sess = tf.Session()
    sess.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
    for number, variable in enumerate(sorted(tf.trainable_variables(), key=lambda variable: variable.name)):
        shape = variable.shape.as_list()
        variable.load(np.cos(number + 2.3 * np.arange(np.prod(shape))).reshape(shape) * 0.5, sess)
    print(*sorted(variable.op.name for variable in tf.global_variables()))
    return sess


images = tf.constant(wave(2, 17, 17, 3))
with slim.arg_scope(resnet_v1.resnet_arg_scope()):
    blocks = [resnet_v1.resnet_v1_block("block1", 1, 2, 2), resnet_v1.resnet_v1_block("block2", 2, 2, 2)]
    first, first_ends = resnet_v1.resnet_v1(images, blocks, 3, output_stride=8)
    second, second_ends = resnet_v2.resnet_v2(images, [resnet_v2.resnet_v2_block("block1", 1, 2, 2)], 3)
print(*first_ends, *second_ends, first_ends["predictions"].name)
maps = resnet_utils.conv2d_same(images, 2, 4, 2)
others = [
    slim.conv2d_in_plane(maps, 2),
    slim.spatial_softmax(maps),
    slim.pool(maps, 2, "AVG", dilation_rate=2),
    tf.sparse_tensor_to_dense(tf.contrib.layers.dense_to_sparse([[1, 0], [0, 3]])),
    tf.gradients(tf.contrib.layers.scale_gradient(maps, -2.0) ** 2, maps),
    tf.losses.get_regularization_loss(),
]
with tf.variable_scope("norms"):
    rows = maps[:, 0]
    others.append(slim.batch_norm(rows, 0.5, scale=True, renorm=True, renorm_decay=0.7, renorm_clipping={"rmax": 1.1, "dmax": 0.1}))
    others.append(slim.batch_norm(rows, 0.5, batch_weights=[1.0, 3.0]))
    others.append(slim.batch_norm(rows, 0.5, adjustment=lambda shape: (tf.constant([2.0, 3.0]), tf.constant([1.0, 0.0]))))
sess = start()
for values in sess.run([first, second, *others]):
    show("values", values)
sess.run(tf.get_collection(tf.GraphKeys.UPDATE_OPS))
show("averages", sess.run(tf.global_variables("norms/BatchNorm/moving")))
for build in (resnet_v1.resnet_v1_101, vgg.vgg_16):
    tf.reset_default_graph()
    _, ends = build(tf.zeros([1, 224, 224, 3]), 5)
    print(len(ends), list(ends)[-1], tf.global_variables()[-3].op.name, slim.model_analyzer.analyze_vars(tf.global_variables())[0])
