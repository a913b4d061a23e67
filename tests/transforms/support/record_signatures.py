"""Records the parameters that TF 1.15 ($TF1_PYTHON) gives each name that the support package replaces."""

import json
import os
import subprocess
from pathlib import Path

from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.support_names import LIBRARY_NAMES
from tfmigrate.transforms.api.changed_results import CHANGED
from tfmigrate.transforms.api.graph_mode import replacement
from tfmigrate.transforms.support_sources import parsed

FILE = Path(__file__).parents[3] / "testdata/support/signatures.json"
# Prints, for each name that it has: its parameters, with the default where that is a plain value.
DESCRIBE = """
import functools, inspect, json, sys
import tensorflow as tf
from tensorflow.python.util import tf_decorator
found = {}
for name in json.load(sys.stdin):
    try:
        value = tf_decorator.unwrap(functools.reduce(getattr, name.split("."), tf))[1]
        makers = (vars(kind).get(key) for kind in value.__mro__[:-1] for key in ("__init__", "__new__"))
        is_class = inspect.isclass(value)
    except AttributeError:
        try:
            value, is_class = tf_decorator.unwrap(functools.reduce(getattr, name.split("."), tf))[1], False
        except AttributeError:
            continue
    if is_class:
        value = next(filter(None, makers), None)
        value = tf_decorator.unwrap(getattr(value, "__func__", value))[1]
    if inspect.isfunction(value):
        own = list(inspect.signature(value).parameters.values())[is_class:]
        plain = (int, float, str, type(None))
        found[name] = [
            p.name + ("=" + repr(p.default) if type(p.default) in (bool, *plain) else "")
            for p in own if p.kind is p.POSITIONAL_OR_KEYWORD
        ]
print(json.dumps(found))
"""


def members_of(name, module):
    source = parsed(module)
    for member in sorted(source.members):
        if member in source.renamed:
            yield from members_of(f"{name}.{member}", source.imported[member][0])
        elif not member.startswith("_"):
            yield f"{name}.{member}"


def replaced():
    """Each TF1 name with a member of the support package that stands for it."""
    pairs = {(relative(name), target) for name, target in LIBRARY_NAMES.items()} | set(CHANGED.items())
    for_graphs = (*members_of("contrib", "contrib"), *members_of("estimator", "tf_estimator"))
    return sorted(pairs | {(name, found.path) for name in for_graphs if (found := replacement(name))})


if __name__ == "__main__":
    names = json.dumps(sorted({name for name, _ in replaced()}))
    done = subprocess.run([os.environ["TF1_PYTHON"], "-c", DESCRIBE], input=names, stdout=subprocess.PIPE, text=True)
    found = json.loads(done.stdout.splitlines()[-1])
    rows = (f"{json.dumps(name)}: {json.dumps(' '.join(map(str, parameters)))}" for name, parameters in found.items())
    FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n")
