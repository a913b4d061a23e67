"""Tells TF1 code from TF2 code. Many names, such as `tf.nn.dropout`, exist in both and mean different things."""

import ast
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.groups import LEAVING_EAGER_MODE
from tfmigrate.analysis.tensorflow.names.source import Reference, Source, package_of

PRIVATE_PACKAGES = ("python", "core", "tools", "compiler")
# In TF2 these modules are Keras's, which the catalog does not list.
KERAS_MODULES = ("keras", "initializers", "losses", "metrics", "optimizers")
# Opaque to the catalog, and only ever TF2's.
_TF2_MODULES = ("compat.v2", "raw_ops", "experimental.numpy", "experimental.dtensor")
_IN_KERAS_TOO = (
    "losses.Reduction",
    "losses.mean_squared_error",
    "metrics.mean_absolute_error",
    "metrics.mean_squared_error",
)
_VERSION_TEST = re.compile(r"version|hasattr| in dir\(|\bPY[23]\b", re.IGNORECASE)
_OPENS_GRAPH = re.compile(r"sess|as_default", re.IGNORECASE)
_KERAS_BACKEND = re.compile(r"keras\.backend\.(?:tensorflow_backend\.)?(\w+)")
_REMOVED_PACKAGES = ("contrib", "examples", "models")


def relative(name: str) -> str:
    return name.partition(".")[2]


def is_private(name: str) -> bool:
    return package_of(name) in PRIVATE_PACKAGES


def exists_in_tf2(name: str) -> bool:
    if package_of(name) in KERAS_MODULES:
        return name in _IN_KERAS_TOO or package_of(name) == "initializers" or not _in_tf1(name)
    if name in catalog.TF2_NAMES or catalog.longest_prefix(name, _TF2_MODULES):
        return not name.startswith("compat.v1")
    # An attribute of a TF2 class or value, such as `tf.data.Dataset.zip`.
    owner = catalog.longest_prefix(name, catalog.TF2_NAMES)
    return owner is not None and owner not in catalog.TF1_MODULES and not _in_tf1(name, below=owner)


def _in_tf1(name: str, below: str = "") -> bool:
    known = catalog.longest_prefix(name, catalog.TF1)
    return known is not None and len(known) > len(below)


def is_tf1_only(name: str) -> bool:
    if package_of(name) in _REMOVED_PACKAGES:
        return True
    module = catalog.longest_prefix(name, catalog.TF1_MODULES)
    in_tf1 = _in_tf1(name) or (module is not None and not catalog.TF1_MODULES[module])
    return in_tf1 and not exists_in_tf2(name)


def has_tf1_meaning(source: Source, reference: Reference, assume_tf1: bool) -> bool:
    name = relative(reference.spelled)
    if reference.through_compat:
        return True
    if catalog.longest_prefix(name, _TF2_MODULES):
        return False
    return assume_tf1 or is_tf1_only(name) or is_private(name) and source.uses_compat


def written_for_tf1(source: Source) -> bool:
    uses = (r for r in source.references.values() if package_of(r.spelled) == "tensorflow" and not r.through_compat)
    return any(_fails_on_tf2(reference) for reference in uses)


def relies_on_graph_mode(files: Sequence[Source]) -> bool:
    """Whether a program that spells `compat.v1` can have run on TF1 only: TF2 refuses an eager placeholder."""
    names = {relative(use.name) for source in files for use in source.references.values()}
    if any(name.endswith(LEAVING_EAGER_MODE) for name in names) or any(map(written_for_tf2, files)):
        return False
    if needs_graph_keras(files):
        return True
    holders = [
        list(source.ancestors(use.node))
        for source in files
        for use in source.references.values()
        if use.name == "tensorflow.placeholder"
    ]
    if any(not any(isinstance(node, ast.With | ast.FunctionDef | ast.Lambda) for node in chain) for chain in holders):
        return True
    contexts = (ast.unparse(item) for source in files for block in source.nodes(ast.With) for item in block.items)
    return bool(holders) and "Session" in names and "Graph" not in names and not any(map(_OPENS_GRAPH.search, contexts))


def needs_graph_keras(files: Iterable[Source]) -> bool:
    """Whether the program uses what Keras 2 could do only in a graph."""
    uses = [use for source in files for use in source.references.values()]
    called = {match[1] for use in uses if (match := _KERAS_BACKEND.search(use.name)) and not use.through_compat}
    traces = any(use.name in ("tensorflow.function", "tensorflow.GradientTape") for use in uses)
    differentiates = "gradients" in called and not traces
    return differentiates or bool(called & {"get_session", "set_session"}) or called >= {"function", "learning_phase"}


def written_for_tf2(source: Source) -> bool:
    names = (r.spelled for r in source.references.values() if package_of(r.spelled) == "tensorflow")
    return any(is_tf2_only(relative(name)) for name in names)


def is_tf2_only(name: str) -> bool:
    if package_of(name) in ("", "keras", "compat", "raw_ops") or name in catalog.TF1_MODULES:
        return False
    return not _in_tf1(name) and not is_tf1_only(name) and exists_in_tf2(name)


def _fails_on_tf2(reference: Reference) -> bool:
    name = relative(reference.spelled)
    if is_tf1_only(name):
        return package_of(name) != "estimator"  # TensorFlow kept it until 2.15
    if not reference.call or name not in catalog.TF1 or not (new := catalog.tf2_parameters(name)):
        return False
    dropped = catalog.tf1_parameters(name).keys() - new.keys()
    return "**" not in new and any(keyword.arg in dropped for keyword in reference.call.keywords)


def is_guarded(source: Source, node: ast.AST) -> bool:
    """True where the author expected that a name may be missing."""
    in_try = any(isinstance(parent, ast.Try) and parent.handlers for parent in source.ancestors(node))
    return in_try or tests_version(source, node)


def tests_version(source: Source, node: ast.AST) -> bool:
    """Whether the node runs under a condition on a version, or on what a module has."""
    tests = (ast.unparse(parent.test) for parent in source.ancestors(node) if isinstance(parent, ast.If | ast.IfExp))
    return any(map(_VERSION_TEST.search, tests))


def is_optional(source: Source, node: ast.AST) -> bool:
    """Whether the node lies in a branch of an `if`, other than the one that starts a script."""
    chain = [node, *source.ancestors(node)]
    return any(
        isinstance(parent, ast.If | ast.IfExp)
        and child is not parent.test
        and "__name__" not in ast.unparse(parent.test)
        for child, parent in pairwise(chain)
    )
