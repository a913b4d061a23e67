"""Writes the table tensorflow_names.json from TF 1.15 ($TF1_PYTHON) and the TensorFlow installed here.

A TF1 name is paired with the TF2 name that exports the same object as `compat.v1` does. Failing that, it is paired
with a TF2 function of the same name; the rules in transforms/api then deal with what that one does differently.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy

HERE = Path(__file__).parent
TABLE = HERE.parent / "tfmigrate/analysis/tensorflow/names/tensorflow_names.json"
# compat.v1 loads these from tf-keras on first use, so they are not listed by `dir`.
IN_TF_KERAS = ("layers.", "nn.rnn_cell.")
STILL_LOADED_ON_USE = ("chararray", "matlib", "matrixlib", "version")


def describe(python, library="tensorflow"):
    command = [python, HERE / f"describe_{library}.py"]
    environment = {**os.environ, "TF_USE_LEGACY_KERAS": "1" if library == "tensorflow" else "0"}
    return json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)


def names_by_object(described):
    groups = defaultdict(list)
    for name, facts in described.items():
        if "id" in facts:
            groups[facts["id"]].append(name)
    return groups


def closest(name, candidates):
    def distance(candidate):
        other_member = candidate.rpartition(".")[2] != name.rpartition(".")[2]
        return candidate != name, "experimental" in candidate, other_member, len(candidate), candidate

    return min(candidates, key=distance, default=None)


def successor(name, facts, new, compat, new_groups, compat_groups):
    if "value" in facts:
        parts = name.split(".")
        shortened = [name, f"{parts[0]}.{parts[-1]}", f"version.{parts[-1]}"]
        return next((candidate for candidate in shortened if "value" in new.get(candidate, {})), None)
    if name in new:
        return name
    if name not in compat:
        return None
    identity = compat[name].get("id")
    return closest(name, new_groups[identity]) or closest(name, [n for n in compat_groups[identity] if n in new])


def signature(facts):
    return None if facts.get("signature") is None else "; ".join(facts["signature"])


def derive(old, new, keras):
    old_groups, new_groups, compat_groups = map(names_by_object, (old["public"], new["public"], new["compat"]))
    tf1 = {}
    for name, facts in old["public"].items():
        if not facts.get("module"):
            tf1[name] = {
                "successor": successor(name, facts, new["public"], new["compat"], new_groups, compat_groups),
                "in_compat": name in new["compat"] or name.startswith(IN_TF_KERAS),
                "aliases": [alias for alias in old_groups[facts.get("id")] if alias != name],
                "signature": signature(facts),
            }
    wanted = {entry["successor"] for entry in tf1.values()}
    internal = {name: closest(name, old_groups[identity]) for name, identity in old["internal"].items()}
    removed = set(old["internal_modules"]) - set(new["internal_modules"])
    removed |= {name for name in old["internal"] if name not in new["internal"] and not internal[name]}
    return {
        "versions": {"tf1": old["version"], "tf2": new["version"]},
        "tf1": tf1,
        "tf1_modules": {name: name in new["public"] for name, facts in old["public"].items() if facts.get("module")},
        "tf2": {name: signature(facts) if name in wanted else None for name, facts in new["public"].items()},
        "internal": {name: public for name, public in internal.items() if public},
        "keras": {name: is_module for name, is_module in keras["keras"].items() if not name.startswith("ops.")},
        "only_in_tf_keras": {name: module for name, module in keras["tf.keras"].items() if name not in keras["keras"]},
        "gone_numpy": {
            name: None for name in old["numpy"] if name not in dir(numpy) and name not in STILL_LOADED_ON_USE
        },
        "kernels": {
            name: " ".join(words)
            for name, words in old["kernels"].items()
            if set(words) <= set(new["kernels"].get(name, ()))
        },
        "new_gradients": dict.fromkeys(set(new["gradients"]) - set(old["gradients"]) & set(old["ops"])),
        "removed_internal": {name: None for name in removed if outermost(name, removed) and is_named(name)},
    }


def outermost(name, names):
    parts = name.split(".")
    return not any(".".join(parts[:length]) in names for length in range(1, len(parts)))


def is_named(name):
    return not name.rpartition(".")[2].startswith("__")


def one_entry_per_line(table):
    sections = []
    for title, entries in table.items():
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(entries.items()))
        sections.append(f'"{title}": {{\n' + ",\n".join(lines) + "\n}")
    return "{\n" + ",\n".join(sections) + "\n}\n"


if __name__ == "__main__":
    descriptions = describe(os.environ["TF1_PYTHON"]), describe(sys.executable), describe(sys.executable, "keras")
    TABLE.write_text(one_entry_per_line(derive(*descriptions)))
