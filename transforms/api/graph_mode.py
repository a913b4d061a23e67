"""What still runs in a TF1 graph on current TensorFlow: through `compat.v1`, or with a support module."""

import re
from functools import cache
from typing import NamedTuple

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import exists_in_tf2, is_private
from tfmigrate.analysis.tensorflow.names.source import Reference, package_of
from tfmigrate.analysis.tensorflow.names.spellings import spellings
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.support_sources import parsed

# What TensorFlow removed, and the support module that has its members under their own names.
_NAMESPACES = {
    "contrib": "contrib",
    "estimator": "tf_estimator",
    "python.estimator": "tf_estimator",
    "examples.tutorials.mnist.input_data": "mnist",
}
_CELL_HELPERS = ("python.ops.rnn_cell_impl", "contrib.rnn.python.ops.core_rnn_cell_impl")
# Private names that are gone, and their places in the support package.
_INTERNALS = {
    **{f"{module}._like_rnncell": "old_internals.like_rnncell" for module in _CELL_HELPERS},
    "contrib.rnn.python.ops.core_rnn_cell_impl._linear": "contrib_rnn.linear_of_tf_1_0",
    "nn.rnn_cell._linear": "contrib_rnn.linear_of_tf_0",
    "python.framework.ops.RegisterShape": "old_internals.RegisterShape",
    "python.ops.rnn_cell._linear": "contrib_rnn.linear_of_tf_0",
    # TensorFlow still has a copy, which does not mix with the layers of tf-keras.
    **{f"python.ops.rnn_cell_impl.{name}": "contrib_rnn.LayerRNNCell" for name in ("LayerRNNCell", "_LayerRNNCell")},
    "python.ops.rnn_cell_impl._Linear": "contrib_rnn.Linear",
    "python.ops.rnn_cell_impl._linear": "contrib_rnn.linear",
    "python.pywrap_tensorflow.EventsWriter": "old_internals.EventsWriter",
}
# Its classes share their names with distributions.
_OTHER_PACKAGES = ("bijectors",)
# The modules that `tf.compat.v1` takes from Keras 2, with the function of `stand_ins` that provides each.
STAND_INS = {"layers": "for_layers", "nn.rnn_cell": "for_cells"}


class Replacement(NamedTuple):
    """Both are relative to the support package."""

    # As a program spells it: "contrib.layers.conv2d".
    path: str
    # What an import names to get the same object: "contrib_layers.conv2d". None if no import does.
    importable: str | None


def is_in_compat(name: str) -> bool:
    """Whether TensorFlow itself still has the name."""
    if catalog.longest_prefix(name, _INTERNALS):
        return False
    if is_private(name):
        return package_of(name.partition(".")[2]) != "estimator" and not catalog.longest_prefix(
            name, catalog.REMOVED_INTERNAL
        )
    if known := catalog.longest_prefix(name, catalog.TF1):
        return catalog.TF1[known].in_compat
    if package_of(name) in ("contrib", "estimator"):
        return False
    return name in catalog.TF1_MODULES or package_of(name) == "flags" or exists_in_tf2(name)


def spelling_in_compat(name: str) -> str | None:
    """Such as `train.SessionRunHook` for `estimator.SessionRunHook`."""
    return next(filter(is_in_compat, spellings(name)), None) if not is_in_compat(name) else name


def runs_in_compat(name: str) -> bool:
    return spelling_in_compat(name) is not None or replacement(name) is not None


@cache
def replacement(name: str) -> Replacement | None:
    """For a removed TF1 name, relative to tensorflow."""
    if known := catalog.longest_prefix(name, _INTERNALS):
        return Replacement(_INTERNALS[known] + name.removeprefix(known), _INTERNALS.get(name))
    if not (known := catalog.longest_prefix(name, _NAMESPACES)):
        return None
    module = _NAMESPACES[known]
    return (
        _find(module, module, name.removeprefix(known).split(".")[1:]) if name != known else Replacement(module, module)
    )


def _find(path: str, module: str, parts: list[str]) -> Replacement | None:
    """Inner modules, as in `contrib.training.python.training.hparam.HParams`, are passed over."""
    source, (head, *rest) = parsed(module), parts
    inner, member = source.imported.get(head, ("", head))
    if not member:
        if not rest:
            return Replacement(f"{path}.{head}", f"{module}.{head}")
        if found := _find(f"{path}.{head}", inner, rest):
            return found
    may_be_inner_module = rest and head.islower() and module != "contrib" and head not in _OTHER_PACKAGES
    if may_be_inner_module and (found := _find(path, module, rest)):
        return found
    if member and (head in source.members or head.startswith("__")):
        # An import from a module that native code uses too would not switch it to graphs.
        is_importable = not rest and (module == "mnist" or source.is_for_graphs)
        return Replacement(".".join([path, *parts]), f"{module}.{head}" if is_importable else None)
    return None


def loads_other_data(reference: Reference) -> bool:
    """`load_dataset` is supported only where it is seen to ask for MNIST."""
    if not reference.name.endswith(".datasets.load_dataset"):
        return False
    given = [*reference.call.args, *(keyword.value for keyword in reference.call.keywords)] if reference.call else []
    return [getattr(value, "value", None) for value in given] != ["mnist"]


def is_stand_in(reference: Reference) -> bool:
    """True for the call that gives a compat program its layers or cells."""
    return bool(re.search(rf"\b{SUPPORT}\d*\.stand_ins\.", reference.spelled))
