"""What TF 1.15 and current TensorFlow export, as derived by scripts/derive_api_table.py.

Names here are relative to the package: "nn.dropout".
"""

import json
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_TABLE = json.loads(Path(__file__).with_name("tensorflow_names.json").read_text())

VERSIONS: dict[str, str] = _TABLE["versions"]
# Each TF1 module, and whether TF2 has it too.
TF1_MODULES: dict[str, bool] = _TABLE["tf1_modules"]
TF2_NAMES: Container[str] = _TABLE["tf2"]
# The public TF1 name of an object in `tensorflow.python`.
INTERNAL: dict[str, str] = _TABLE["internal"]
REMOVED_INTERNAL: Container[str] = _TABLE["removed_internal"]
# The names of Keras 3, and those of Keras 2 that only `tf.keras` still has. Each says whether it is a module.
KERAS: dict[str, bool] = _TABLE["keras"]
ONLY_IN_TF_KERAS: dict[str, bool] = _TABLE["only_in_tf_keras"]
# For each generated function of a stateless op with one result: the op's name and TF1's parameters, between spaces.
KERNELS: dict[str, str] = _TABLE["kernels"]
# Ops that have a gradient now, and had none in TF 1.15.
NEW_GRADIENTS: Container[object] = _TABLE["new_gradients"]
# Public in the last numpy that TF 1.15 ran with, and not in today's.
GONE_NUMPY: list[str] = list(_TABLE["gone_numpy"])


@dataclass(frozen=True)
class Entry:
    successor: str | None
    in_compat: bool
    aliases: list[str]
    signature: str | None


TF1 = {name: Entry(**entry) for name, entry in _TABLE["tf1"].items()}


@cache
def parameters(signature: str | None) -> dict[str, str | None]:
    """Each parameter with the text of its default. `*args` and `**kwargs` are called "*" and "**"."""
    pairs = (parameter.partition("=") for parameter in signature.split("; ")) if signature else ()
    return {name: default if has_default else None for name, has_default, default in pairs}


def tf1_parameters(name: str) -> dict[str, str | None]:
    """Empty for a name that is private, or whose signature is unknown."""
    return parameters(TF1[name].signature if name in TF1 else None)


def tf2_parameters(name: str) -> dict[str, str | None]:
    return parameters(_TABLE["tf2"].get(name))


def longest_prefix(name: str, known: Container[str]) -> str | None:
    while name and name not in known:
        name = name.rpartition(".")[0]
    return name or None
