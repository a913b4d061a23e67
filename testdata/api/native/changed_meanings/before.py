import numpy as np
import tensorflow as tf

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
    "keep_all": tf.nn.dropout(square, 1.0),
    "keep_variable": tf.nn.dropout(square, keep_prob=keep),
    "keep_complement": tf.nn.dropout(square, 1 - drop),
    "keep_conditional": tf.nn.dropout(square, keep if keep else 0.5),
    "kept_scale": tf.reduce_max(tf.nn.dropout(tf.ones([500]), 0.8)),
    "dropout_as_value": tf.reduce_max(apply(tf.nn.dropout, tf.ones([500]), 0.8)),
    "where_rows": tf.where(rows, square, -square),
    "where_elementwise": tf.where(square > 0, square, tf.zeros_like(square)),
    "where_indices": tf.where(rows),
    "div_integers": tf.div(whole, 2),
    "div_floats": tf.div(square, 2.0),
    "casts": [tf.to_float(whole), tf.to_int64(square), tf.to_double(square, "wide")],
    "cast_as_value": apply(tf.to_float, whole),
    "affine": tf.nn.xw_plus_b(square, square, [1.0, 2.0]) + tf.nn.relu_layer(square, square, [1.0, 2.0]),
    "cond_unwraps": tf.cond(rows[0], lambda: [square], lambda: [-square]),
    "cond_keywords": tf.cond(rows[1], fn1=lambda: square, fn2=lambda: -square),
    "loop_unwraps": tf.while_loop(lambda i: i < 5, body, [tf.constant(0)]),
    "case": tf.case({rows[0]: lambda: square, rows[1]: lambda: -square}, exclusive=True),
    "map": tf.map_fn(lambda row: tf.argmax(row), square, dtype=tf.int64),
    "callback": tf.py_func(lambda array: array.cumsum().astype(np.float32), [square], tf.float32),
    "batch_gather": tf.batch_gather(square, [[1], [0]]),
}
