"""What still runs in a TF1 graph on current TensorFlow: through `compat.v1`, or with a support module."""

from tfmigrate.transforms.api import catalog
from tfmigrate.transforms.api.libraries import GRAPH_MODE_SAFE, LIBRARY_NAMES
from tfmigrate.transforms.api.meaning import exists_in_tf2, is_private
from tfmigrate.transforms.api.source import package_of
from tfmigrate.transforms.api.spellings import spellings


def runs_in_compat(name: str) -> bool:
    if is_private(name):
        return not catalog.longest_prefix(name, catalog.REMOVED_INTERNAL)
    if known := catalog.longest_prefix(name, catalog.TF1):
        return catalog.TF1[known].in_compat
    is_module = name in catalog.TF1_MODULES and package_of(name) not in ("contrib", "estimator")
    return is_module or package_of(name) == "flags" or exists_in_tf2(name) or equivalent(name) is not None


def equivalent(name: str) -> str | None:
    """A name relative to tf_support, for a removed TF1 name relative to tensorflow."""
    if package_of(name) not in ("contrib", "examples"):
        return None
    for spelling in spellings(name):
        full = f"tensorflow.{spelling}"
        if prefix := catalog.longest_prefix(full, GRAPH_MODE_SAFE):
            return LIBRARY_NAMES[prefix] + full.removeprefix(prefix)
    return None
