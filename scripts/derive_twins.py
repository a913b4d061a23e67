"""Lists the names of `tf.compat.v1` whose very object TensorFlow 2 also exports, each with its name there.

Run it with current TensorFlow: `python scripts/derive_twins.py`.
"""

import functools
import inspect
from pathlib import Path

import tensorflow as tf

from tfmigrate.analysis.tensorflow.names import catalog

TABLE = Path(__file__).parent.parent / "transforms" / "traced" / "twins.txt"


def lookup(module, name):
    try:
        return functools.reduce(getattr, name.split("."), module)
    except (AttributeError, ImportError):
        return None


def twins():
    aliases = {alias: entry for entry in catalog.TF1.values() for alias in entry.aliases}
    for name, entry in sorted((aliases | catalog.TF1).items()):
        old = lookup(tf.compat.v1, name) if entry.successor and not name.startswith(("keras", "layers")) else None
        if old is not None and not inspect.ismodule(old) and old is lookup(tf, entry.successor):
            yield name if old is lookup(tf, name) else f"{name} {entry.successor}"


if __name__ == "__main__":
    TABLE.write_text("".join(f"{line}\n" for line in twins()))
