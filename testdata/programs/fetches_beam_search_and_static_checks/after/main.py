import numpy as np
import tensorflow as tf

from tf_support import calls, ctc, feeds


def scaled(scores, lengths):
    dtype = tf.debugging.assert_same_float_dtype([scores])
    tf.debugging.assert_integer(lengths)
    tf.debugging.assert_type(scores, tf.float32)
    return scores * tf.constant(3, dtype)


scores_spec = tf.TensorSpec([None, 1, 3], tf.float32)
lengths_spec = tf.TensorSpec([1], tf.int32)


@calls.step(scores_spec, lengths_spec)
def chances(scores, lengths):
    logits = scaled(scores, lengths)
    merged, chances = ctc.ctc_beam_search_decoder(logits, lengths, 5, top_paths=2)
    return chances


@calls.step(scores_spec, lengths_spec)
def labels(scores, lengths):
    logits = scaled(scores, lengths)
    merged, chances = ctc.ctc_beam_search_decoder(logits, lengths, 5, top_paths=2)
    plain, _ = tf.nn.ctc_beam_search_decoder(logits, lengths)
    return [tf.sparse.to_dense(merged[0]), tf.sparse.to_dense(plain[0])]


feed = {"scores": np.eye(3)[[0, 2, 0, 1, 1]][:, None] + np.arange(15).reshape(5, 1, 3) ** 2 / 500, "lengths": [5]}
print(*feeds.to_numpy(labels(**feed)))
print(feeds.to_numpy(chances(**feed)))
