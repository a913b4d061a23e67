"""Programs in which only one setting needs a placeholder. Run this file to record them on TF 1.15 ($TF1_PYTHON)."""

import json
import tempfile
from itertools import product
from pathlib import Path

from program_runs import Job, run_old

RECORDING = Path(__file__).parents[2] / "testdata/optional_inputs.json"
OPENING = """\
import sys
import numpy as np
import tensorflow as tf
WEIGHTED = len(sys.argv) > 1
x = tf.placeholder(tf.float32, [None, 2])
weight = tf.placeholder(tf.float32, [])
w = tf.get_variable("w", initializer=[[0.5], [-1.0]])
errors = tf.square(tf.matmul(x, w) - 1.0)
"""
LOSSES = {
    "ifexp": "loss = tf.reduce_mean(weight * errors) if WEIGHTED else tf.reduce_sum(errors)\n",
    "ifexp_name": """
k = weight if WEIGHTED else 2.0
loss = tf.reduce_mean(k * errors)
""",
    "ifexp_inline": "loss = tf.reduce_mean((weight if WEIGHTED else 2.0) * errors)\n",
    "rebind": """
if WEIGHTED:
    errors = errors * weight
loss = tf.reduce_mean(errors)
""",
    "aug": """
loss = tf.reduce_mean(errors)
if WEIGHTED:
    loss += weight * tf.nn.l2_loss(w)
""",
    "const": """
k = 2.0
if WEIGHTED:
    k = weight
loss = tf.reduce_mean(k * errors)
""",
    "listed": """
terms = [tf.reduce_mean(errors)]
if WEIGHTED:
    terms.append(weight * tf.nn.l2_loss(w))
loss = tf.add_n(terms)
""",
    "listed_sum": """
terms = [tf.reduce_mean(errors)]
if WEIGHTED:
    terms.append(weight * tf.nn.l2_loss(w))
loss = sum(terms)
""",
    "collection": """
tf.add_to_collection("l", tf.reduce_mean(errors))
if WEIGHTED:
    tf.add_to_collection("l", weight * tf.nn.l2_loss(w))
loss = tf.add_n(tf.get_collection("l"))
""",
    "helper": """
def f(e, k):
    if WEIGHTED:
        e = e * k
    return tf.reduce_mean(e)
loss = f(errors, weight)
""",
    "helper_ret": """
def f(e, k):
    if WEIGHTED:
        return tf.reduce_mean(e * k)
    return tf.reduce_sum(e)
loss = f(errors, weight)
""",
    "helper_global": """
def f(e):
    if WEIGHTED:
        e = e * weight
    return tf.reduce_mean(e)
loss = f(errors)
""",
    "then_helper": """
def f(e):
    return tf.reduce_mean(e)
if WEIGHTED:
    errors = errors * weight
loss = f(errors)
""",
    "loop": """
for i in range(2):
    if WEIGHTED:
        errors = errors * weight
    errors = errors + 1
loss = tf.reduce_mean(errors)
""",
    "empty_loop": """
for i in range(len(sys.argv) - 1):
    errors = errors * weight
loss = tf.reduce_mean(errors)
""",
    "table": """
losses = {"a": tf.reduce_mean(weight * errors), "b": tf.reduce_sum(errors)}
loss = losses["a" if WEIGHTED else "b"]
""",
    "picked": """
a = tf.reduce_mean(weight * errors)
b = tf.reduce_sum(errors)
loss = a if WEIGHTED else b
""",
    "picked_if": """
a = tf.reduce_mean(weight * errors)
b = tf.reduce_sum(errors)
if WEIGHTED:
    loss = a
else:
    loss = b
""",
    "fn": """
def a(e):
    return e * weight
def b(e):
    return e
f = a if WEIGHTED else b
loss = tf.reduce_mean(f(errors))
""",
}
CLOSING = """\
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
rows = np.arange(6).reshape(3, 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
%s
        print(sess.run(w).ravel())
"""
RUNS = {
    "two_runs": """
        if WEIGHTED:
            sess.run(train, {x: rows, weight: 0.5})
        else:
            sess.run(train, {x: rows})""",
    "growing_feed": """
        feed = {x: rows}
        if WEIGHTED:
            feed[weight] = 0.5
        sess.run(train, feed)""",
}


def jobs_in(folder):
    jobs = {}
    for loss, runs in product(LOSSES, RUNS):
        (home := folder / f"{loss}-{runs}").mkdir()
        (home / "main.py").write_text(OPENING + LOSSES[loss] + CLOSING % RUNS[runs])
        jobs[home.name] = Job(home, ("main.py", "main.py weighted"))
    return jobs


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        jobs = jobs_in(Path(scratch))
        results = dict(zip(jobs, run_old(jobs.values()), strict=True))
    assert not any(result["error"] for result in results.values())
    RECORDING.write_text(json.dumps({name: result["printed"] for name, result in results.items()}, indent=0) + "\n")
