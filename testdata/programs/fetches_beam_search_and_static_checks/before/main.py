import numpy as np
import tensorflow as tf


def scaled(scores, lengths):
    dtype = tf.assert_same_float_dtype([scores])
    tf.assert_integer(lengths)
    tf.assert_type(scores, tf.float32)
    return scores * tf.constant(3, dtype)


scores = tf.placeholder(tf.float32, [None, 1, 3])
lengths = tf.placeholder(tf.int32, [1])
logits = scaled(scores, lengths)
merged, chances = tf.nn.ctc_beam_search_decoder(logits, lengths, 5, top_paths=2)
plain, _ = tf.nn.ctc_beam_search_decoder(logits, lengths, merge_repeated=False)
labels = [tf.sparse_tensor_to_dense(merged[0]), tf.sparse_tensor_to_dense(plain[0])]

with tf.Session() as sess:
    feed = {scores: np.eye(3)[[0, 2, 0, 1, 1]][:, None] + np.arange(15).reshape(5, 1, 3) ** 2 / 500, lengths: [5]}
    print(*sess.run(labels, feed))
    print(sess.run(chances, feed))
