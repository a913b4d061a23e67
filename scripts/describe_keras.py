"""Prints the public names of the installed Keras 3, and of `tf.keras`, which keeps more of Keras 2, as JSON."""

import json
import sys
import types

import keras
import tensorflow as tf


def public_names(module, prefix=""):
    for member in dir(module):
        if member.startswith("_") or member == "src":
            continue
        value = getattr(module, member)
        is_module = isinstance(value, types.ModuleType)
        yield prefix + member, is_module
        if is_module and value.__name__.startswith("keras.") and prefix.count(".") < 3:
            yield from public_names(value, f"{prefix}{member}.")


if __name__ == "__main__":
    json.dump({"keras": dict(public_names(keras)), "tf.keras": dict(public_names(tf.keras))}, sys.stdout)
