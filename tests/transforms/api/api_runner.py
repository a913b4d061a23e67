"""Runs programs, each in a fork of one process that has imported TensorFlow. Works on Python 3.7 and later.

Reads {name: job} from the file that is its first argument, and writes each outcome to the job's folder.
"""

import contextlib
import io
import json
import logging
import os
import runpy
import sys
import traceback

import numpy as np
import tensorflow as tf


def plain(value):
    if hasattr(value, "dense_shape"):
        return [plain(value.indices), plain(value.values), plain(value.dense_shape)]
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    array = np.asarray(value)
    if array.dtype.kind in "OSU":
        texts = [item.decode() if isinstance(item, bytes) else str(item) for item in array.ravel()]
        return {"dtype": "text", "shape": list(array.shape), "values": texts}
    return {"dtype": array.dtype.name, "shape": list(array.shape), "values": array.ravel().tolist()}


def evaluated(value):
    if isinstance(value, (list, tuple)) and not hasattr(value, "dense_shape"):
        return [evaluated(item) for item in value]
    if tf.executing_eagerly() or not tf.is_tensor(value):
        return value
    with tf.compat.v1.Session() as session:
        return session.run(value)


def run(job):
    os.chdir(job["folder"])
    sys.path.insert(0, job["folder"])
    sys.argv[:] = ["main.py", *job.get("arguments", ())]
    if not job.get("tf_keras"):
        sys.modules["tf_keras"] = None
    printed, outcome = io.StringIO(), {}
    handler = logging.StreamHandler(printed)
    handler.setFormatter(logging.Formatter("%(levelname)s %(message)s"))
    handler.addFilter(lambda record: record.getMessage().startswith("log:"))
    tf.get_logger().addHandler(handler)
    try:
        with contextlib.redirect_stdout(printed):
            results = runpy.run_path("main.py", run_name="__main__").get("results", {})
        outcome["results"] = {name: plain(evaluated(value)) for name, value in results.items()}
    except SystemExit as stop:
        outcome["exit"] = stop.code
    except Exception:
        outcome["error"] = traceback.format_exc()
    return {**outcome, "printed": printed.getvalue().splitlines()}


def main():
    with open(sys.argv[1]) as file:
        jobs = json.load(file)
    for job in jobs.values():
        if os.fork() == 0:
            outcome = run(job)
            with open(os.path.join(job["folder"], "outcome.json"), "w") as file:
                json.dump(outcome, file)
            os._exit(0)
        os.wait()


if __name__ == "__main__":
    main()
