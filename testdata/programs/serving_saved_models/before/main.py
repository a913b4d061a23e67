import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
shift = tf.placeholder(tf.int32, [])
scores = tf.layers.dense(x, 3) + tf.cast(shift, tf.float32)
best = tf.reduce_max(scores, 1)
train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(tf.square(scores)))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(train, {x: np.eye(2), shift: 1})
    tf.saved_model.simple_save(sess, "simple", inputs={"x": x, "shift": shift}, outputs={"scores": scores})

    builder = tf.saved_model.builder.SavedModelBuilder("built")
    points_info = tf.saved_model.utils.build_tensor_info(x)
    signature = tf.saved_model.signature_def_utils.build_signature_def(
        inputs={"points": points_info, "shift": tf.saved_model.utils.build_tensor_info(shift)},
        outputs={"best": tf.saved_model.utils.build_tensor_info(best)},
        method_name=tf.saved_model.signature_constants.PREDICT_METHOD_NAME,
    )
    builder.add_meta_graph_and_variables(
        sess, [tf.saved_model.tag_constants.SERVING], {"rank": signature}, main_op=tf.tables_initializer()
    )
    builder.save()
    print("exported")
