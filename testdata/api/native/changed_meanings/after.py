import numpy as np
import tensorflow as tf

from tf_support import ops

square = tf.constant([[1.0, -2.0], [-3.0, 4.0]])
rows = tf.constant([True, False])
whole = tf.constant([7, -7])
keep = 1.0
drop = 0.0


def apply(function, *arguments):
    return function(*arguments)


def body(i):
    return [i + 2]


results = {
    "keep_all": tf.nn.dropout(square, rate=0.0),
    "keep_variable": tf.nn.dropout(square, rate=1 - keep),
    "keep_complement": tf.nn.dropout(square, rate=drop),
    "keep_conditional": tf.nn.dropout(square, rate=1 - (keep if keep else 0.5)),
    "kept_scale": tf.reduce_max(tf.nn.dropout(tf.ones([500]), rate=0.2)),
    "dropout_as_value": tf.reduce_max(apply(ops.dropout, tf.ones([500]), 0.8)),
    "where_rows": ops.where(rows, square, -square),
    "where_elementwise": tf.where(square > 0, square, tf.zeros_like(square)),
    "where_indices": tf.where(rows),
    "div_integers": ops.div(whole, 2),
    "div_floats": tf.divide(square, 2.0),
    "casts": [tf.cast(whole, dtype=tf.float32), tf.cast(square, dtype=tf.int64), tf.cast(square, name="wide", dtype=tf.float64)],
    "cast_as_value": apply(lambda x, name=None: tf.cast(x, tf.float32, name), whole),
    "affine": tf.nn.bias_add(tf.matmul(square, square), [1.0, 2.0]) + tf.nn.relu(tf.nn.bias_add(tf.matmul(square, square), [1.0, 2.0])),
    "cond_unwraps": tf.cond(rows[0], lambda: [square], lambda: [-square])[0],
    "cond_keywords": tf.cond(rows[1], true_fn=lambda: square, false_fn=lambda: -square),
    "loop_unwraps": tf.while_loop(lambda i: i < 5, body, [tf.constant(0)])[0],
    "case": tf.case([(rows[0], lambda: square), (rows[1], lambda: -square)], exclusive=True),
    "map": tf.map_fn(lambda row: tf.argmax(row), square, fn_output_signature=tf.int64),
    "callback": tf.numpy_function(lambda array: array.cumsum().astype(np.float32), [square], tf.float32),
    "batch_gather": ops.batch_gather(square, [[1], [0]]),
}
