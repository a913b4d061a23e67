"""Runs many small programs for the price of one import of TensorFlow, each in a forked process.

Reads a JSON list of jobs from standard input, and prints a JSON list of results. Also runs on Python 3.7.
"""

import builtins
import json
import os
import runpy
import shlex
import signal
import sys
import tempfile
import traceback

SECONDS_PER_COMMAND = 120


def pin_draws(tf):
    """Makes each random draw a function of its distribution and size, the same in both versions."""
    from tensorflow.python.ops import gen_random_ops

    def pinned(low, high):
        def draw(shape, dtype=tf.float32, **_):
            size = tf.reduce_prod(tf.cast(shape, tf.int64))
            index = tf.range(size, dtype=tf.int64) + size
            unit = (tf.cast((index * index * 389 + index * 577) % 1009, tf.float64) + 0.5) / 1009
            return tf.reshape(tf.cast(low + (high - low) * unit, dtype), shape)

        return draw

    uniform, normal, truncated = pinned(0, 1), pinned(-1.7, 1.7), pinned(-1.5, 1.5)
    gen_random_ops.random_uniform = uniform
    gen_random_ops.random_standard_normal = normal
    gen_random_ops.truncated_normal = truncated
    if not tf.__version__.startswith("1."):
        from tensorflow.python.ops import gen_stateless_random_ops_v2 as stateless

        stateless.stateless_random_uniform_v2 = uniform
        stateless.stateless_random_normal_v2 = normal
        stateless.stateless_truncated_normal_v2 = truncated


def watch_trained(tf, seen):
    """Collects the variables that a TF1 optimizer has a gradient for."""
    apply_gradients = tf.train.Optimizer.apply_gradients

    def watched(self, grads_and_vars, *args, **kwargs):
        pairs = list(grads_and_vars)
        seen.update((id(variable), variable) for gradient, variable in pairs if gradient is not None)
        return apply_gradients(self, pairs, *args, **kwargs)

    tf.train.Optimizer.apply_gradients = watched


def watch_owned(keras, seen):
    """Collects the variables that Keras layers own. It looks at each print, since a program may drop them later."""
    layers, initialize, show = [], keras.layers.Layer.__init__, builtins.print

    def watched_initialize(self, *args, **kwargs):
        initialize(self, *args, **kwargs)
        layers.append(self)

    def watched_print(*args, **kwargs):
        seen.update((id(variable), variable) for layer in layers for variable in layer.variables)
        show(*args, **kwargs)

    keras.layers.Layer.__init__ = watched_initialize
    builtins.print = watched_print


def run_here(tf, job, command, variables_file):
    seen = {}
    if job["pinned"]:
        pin_draws(tf)
    if tf.__version__.startswith("1."):
        watch_trained(tf, seen)
    else:
        watch_owned(sys.modules["keras"], seen)
    if job["eagerly"]:
        tf.config.run_functions_eagerly(True)
    os.chdir(job["folder"])
    sys.argv = shlex.split(command)
    try:
        if sys.argv[0] == "-m":
            sys.path[0], sys.argv = os.getcwd(), sys.argv[1:]
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        else:
            sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
            runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        if stop.code:
            raise
    json.dump([[int(size) for size in variable.shape] for variable in seen.values()], variables_file)
    variables_file.flush()


def run_forked(tf, job, command):
    temporary = tempfile.TemporaryFile
    with temporary("w+") as out, temporary("w+") as err, temporary("w+") as variables:
        child = os.fork()
        if not child:
            code = 0
            try:
                os.dup2(out.fileno(), 1)
                os.dup2(err.fileno(), 2)
                signal.alarm(SECONDS_PER_COMMAND)
                run_here(tf, job, command, variables)
            except BaseException:
                traceback.print_exc()
                code = 1
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(code)
        status = os.waitpid(child, 0)[1]
        for file in (out, err, variables):
            file.seek(0)
        error = f"`{command}` ended with wait status {status}:\n{err.read()[-3000:]}" if status else ""
        return out.read(), json.loads(variables.read() or "[]"), error


def run_job(tf, job):
    result = {"printed": "", "variables": [], "error": ""}
    for command in job["commands"]:
        printed, variables, result["error"] = run_forked(tf, job, command)
        result["printed"] += printed
        result["variables"] += variables
        if result["error"]:
            break
    return result


def main():
    jobs = json.load(sys.stdin)
    sys.dont_write_bytecode = True
    # Migrated code stands alone.
    sys.modules["tfmigrate"] = None
    if not os.environ.get("TF_USE_LEGACY_KERAS"):
        sys.modules["tf_keras"] = None
    import tensorflow as tf

    if not tf.__version__.startswith("1."):
        import keras  # noqa: F401
    elif any(job["contrib"] for job in jobs):
        import tensorflow.contrib  # noqa: F401
    print(json.dumps([run_job(tf, job) for job in jobs]))


if __name__ == "__main__":
    main()
