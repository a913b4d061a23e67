"""What still runs in a TF1 graph on current TensorFlow: through `compat.v1`, or with a support module."""

import re

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import exists_in_tf2, is_private
from tfmigrate.analysis.tensorflow.names.source import Reference, package_of
from tfmigrate.analysis.tensorflow.names.spellings import spellings
from tfmigrate.analysis.tensorflow.names.support_names import GRAPH_MODE_SAFE, LIBRARY_NAMES, NEEDS_GRAPH_STORE
from tfmigrate.transforms.editing.imports import SUPPORT

_SUPPORTED = GRAPH_MODE_SAFE | NEEDS_GRAPH_STORE


def runs_in_compat(name: str) -> bool:
    if is_private(name):
        return not catalog.longest_prefix(name, catalog.REMOVED_INTERNAL)
    if known := catalog.longest_prefix(name, catalog.TF1):
        return catalog.TF1[known].in_compat
    is_module = name in catalog.TF1_MODULES and package_of(name) not in ("contrib", "estimator")
    return is_module or package_of(name) == "flags" or exists_in_tf2(name) or equivalent(name) is not None


def equivalent(name: str) -> str | None:
    """A name relative to tf_support, for a removed TF1 name relative to tensorflow."""
    prefix, rest = _supported_spelling(name)
    return LIBRARY_NAMES[prefix] + rest if prefix else None


def loads_other_data(reference: Reference) -> bool:
    """`load_dataset` is supported only where it is seen to ask for MNIST."""
    if not reference.name.endswith(".datasets.load_dataset"):
        return False
    given = [*reference.call.args, *(keyword.value for keyword in reference.call.keywords)] if reference.call else []
    return [getattr(value, "value", None) for value in given] != ["mnist"]


def needs_graph_store(name: str) -> bool:
    return _supported_spelling(name)[0] in NEEDS_GRAPH_STORE


def is_stand_in(reference: Reference) -> bool:
    """True for the call that lets a compat program do without tf-keras."""
    return bool(re.search(rf"\b{SUPPORT}\d*\.stand_ins\.", reference.spelled))


def _supported_spelling(name: str) -> tuple[str, str]:
    for spelling in spellings(name) if package_of(name) in ("contrib", "examples") else ():
        full = f"tensorflow.{spelling}"
        if prefix := catalog.longest_prefix(full, _SUPPORTED):
            return prefix, full.removeprefix(prefix)
    return "", ""
