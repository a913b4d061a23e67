"""Lets TensorFlow 1 code run on TensorFlow 2: its `import tensorflow` gives it `compat.v1`."""

from __future__ import annotations

import builtins
import importlib.util
import sys
import types
from typing import Any

import numpy as np
import tensorflow as tf

from ..records.places import Places

_NUMPY_1 = {
    "float": float,
    "int": int,
    "object": object,
    "str": str,
    "complex": complex,
    "float_": np.float64,
    "Inf": np.inf,
    "infty": np.inf,
    "NaN": np.nan,
    "product": np.prod,
    "round_": np.round,
    "mat": np.asmatrix,
    "asfarray": lambda array, dtype=float: np.asarray(array, dtype if np.issubdtype(dtype, np.inexact) else float),
    "asscalar": lambda array: array.item(),
}
_MNIST = "tensorflow.examples.tutorials.mnist"


class NeedsTensorFlow1(ImportError):
    pass


def _refuse(name: str) -> NeedsTensorFlow1:
    return NeedsTensorFlow1(f"{name} exists only in a real TensorFlow 1: pass --tf1-python")


class _Version1(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name in ("contrib", "estimator"):
            raise _refuse("tf." + name)
        return tf.compat if name == "compat" else getattr(tf.compat.v1, name)


def _mnist_package(loader_path: str) -> Any:
    spec: Any = importlib.util.spec_from_file_location(_MNIST + ".input_data", loader_path)
    loader = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loader)
    return loader


def install(places: Places, mnist_loader: str) -> None:
    tf.compat.v1.disable_v2_behavior()
    for name, value in _NUMPY_1.items():
        vars(np).setdefault(name, value)
    # Programs import this private module, which has since been split up.
    control_flow = importlib.import_module("tensorflow.python.ops.control_flow_ops")
    for name in ("while_loop", "cond", "case", "Assert"):
        vars(control_flow).setdefault(name, getattr(tf.compat.v1, name))
    version_1, real_import = _Version1("tensorflow"), builtins.__import__

    def import_as_version_1(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        parts = name.split(".")
        if level or parts[0] != "tensorflow" or not places.path_of((globals or {}).get("__file__") or "<none>"):
            return real_import(name, globals, locals, fromlist, level)
        if name.startswith(_MNIST):
            found: Any = _mnist_package(mnist_loader)
            for part in reversed([*_MNIST.split(".")[2:], "input_data"]):
                found = types.SimpleNamespace(**{part: found})
            version_1.examples = found  # type: ignore[attr-defined]
        elif parts[1:2] in (["contrib"], ["estimator"]):
            raise _refuse(name)
        elif parts[1:2] in (["python"], ["core"], ["compat"]):
            found = real_import(name, globals, locals, fromlist, level)
            return found if fromlist else version_1
        elif parts[1:2] == ["keras"] and fromlist:
            return real_import(".".join(["tf_keras.api._v1", *parts[1:]]), globals, locals, fromlist, level)
        found = version_1
        for part in parts[1:] if fromlist else ():
            found = getattr(found, part)
        return found

    builtins.__import__ = import_as_version_1  # type: ignore[assignment,unused-ignore]
