"""Calls from a graph into verify, under names that mean the same in every process, since programs save their graphs."""

from __future__ import annotations

import importlib
from typing import Any, Callable, Sequence

import tensorflow as tf

# TensorFlow holds callbacks weakly.
_kept: list[Any] = []


def answer(name: str, function: Callable[..., Any]) -> None:
    _kept.append(function)
    importlib.import_module("tensorflow.python.ops.script_ops")._py_funcs._funcs["tfmigrate_" + name] = function


def ask(name: str, inputs: Sequence[Any], types: Sequence[Any]) -> list[Any]:
    """The op is stateless, so it is pruned where nothing needs its results."""
    tensors = [tf.convert_to_tensor(each) for each in inputs]
    return list(tf.raw_ops.PyFuncStateless(input=tensors, token="tfmigrate_" + name, Tout=list(types), name="verify"))
