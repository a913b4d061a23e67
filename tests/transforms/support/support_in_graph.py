"""Runs the scenarios `FAMILY:NAME ...` in graphs of `tf.compat.v1`, and prints their reports."""

import json
import sys

if __name__ == "__main__":
    sys.modules["tf_keras"] = None
    import tensorflow as tf

    tf.compat.v1.disable_v2_behavior()
    from support_harness import families, run_old

    from tfmigrate.transforms.support.old_keras import stand_ins

    stand_ins.for_layers()
    scenarios = {f"{family}:{name}": each for family, found in families().items() for name, each in found.items()}
    json.dump({case: run_old(scenarios[case]) for case in sys.argv[1:]}, sys.stdout)
