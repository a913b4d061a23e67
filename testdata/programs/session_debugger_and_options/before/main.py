import sys

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import rewriter_config_pb2
from tensorflow.python import debug as tf_debug

x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable([[0.5], [-1.0]], name="w")
loss = tf.reduce_mean(tf.square(tf.matmul(x, w) - 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
saver = tf.train.Saver(write_version=tf.train.SaverDef.V2)

options = tf.GraphOptions(optimizer_options=tf.OptimizerOptions(opt_level=tf.OptimizerOptions.L0))
config = tf.ConfigProto(graph_options=options)
config.graph_options.optimizer_options.global_jit_level = tf.OptimizerOptions.OFF
config.graph_options.rewrite_options.layout_optimizer = rewriter_config_pb2.RewriterConfig.OFF
sess = tf.Session(config=config)
if "--debug" in sys.argv:
    sess = tf_debug.LocalCLIDebugWrapperSession(sess)
    sess.add_tensor_filter("has_inf_or_nan", tf_debug.has_inf_or_nan)
sess.run(tf.global_variables_initializer())
for _ in range(3):
    print(sess.run([loss, train], {x: np.eye(2)})[0])
saver.save(sess, "./model")
