"""Like program_batch, with real random draws. On TensorFlow 2, a program may open no Session and flip no switch."""

import sys

import program_batch


def forbid_sessions(tf):
    from tensorflow.python.client import session

    def refuse(*args, **kwargs):
        raise AssertionError("a Session was opened")

    if not tf.__version__.startswith("1."):
        session.BaseSession.__init__ = refuse
        del sys.modules["tf_keras"]  # the batch hides it


def run_and_check(tf, job, command, variables_file, run=program_batch.run_here):
    run(tf, job, command, variables_file)
    if not tf.__version__.startswith("1."):
        v1 = tf.compat.v1
        assert tf.executing_eagerly() and v1.resource_variables_enabled() and v1.control_flow_v2_enabled()
        assert (tf.constant([1]) == 1).numpy().all() and type(tf.TensorShape([1])[0]) is int


if __name__ == "__main__":
    program_batch.pin_draws, program_batch.run_here = forbid_sessions, run_and_check
    program_batch.watch_owned = lambda *_: None
    program_batch.main()
