"""Gives each TF1 name what stands for it in a graph on current TensorFlow, or else a stand-in that raises."""

import ast

from tfmigrate.analysis.tensorflow.names import catalog, keras_names
from tfmigrate.analysis.tensorflow.names.meaning import is_guarded, is_private, is_tf2_only, relative
from tfmigrate.analysis.tensorflow.names.source import Binding, Reference, package_of
from tfmigrate.analysis.tensorflow.names.spellings import canonical, public_name
from tfmigrate.core.findings import Status
from tfmigrate.transforms.api import changed_results, early_cells, gone_names
from tfmigrate.transforms.api.advice import advice_for
from tfmigrate.transforms.api.graph_mode import (
    Replacement,
    is_in_compat,
    loads_other_data,
    replacement,
    spelling_in_compat,
)
from tfmigrate.transforms.api.renames import STRINGS
from tfmigrate.transforms.api.rules import structure, update_kernels
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.blocks import lines, with_comments_of
from tfmigrate.transforms.editing.importer import is_root
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

COMPAT = "tensorflow.compat.v1"
_XAVIER = ("contrib.layers.xavier_initializer", "contrib.layers.xavier_initializer_conv2d")
# Current TensorFlow hands their `name` to the kernel as its policy for bad indices.
_MISPLACES_ITS_NAME = ("scatter_nd_update", "scatter_nd_add", "scatter_nd_sub")
# How many of their parameters are still in the places that they had.
_PLACES_MOVED = {
    "Variable": 2,
    "function": 3,
    "image.adjust_jpeg_quality": 2,
    **dict.fromkeys(("matmul", "linalg.matmul"), 8),
    **dict.fromkeys(("nn.top_k", "math.top_k", "numpy_function", "scatter_nd", "manip.scatter_nd"), 3),
}
# `from tensorflow.compat.v1 import flags` keeps the lines that use it as they are.
_IMPORTABLE = ("app", "flags", "gfile", "logging", "test")
# TensorFlow 2 had these with other defaults and optimizers.
_CANNED = ("estimator.DNN", "estimator.Linear", "estimator.Baseline")


def retire_imports(plan: EditPlan) -> None:
    if plan.assume_tf1:
        plan.importer.retire(lambda binding: _is_stale(plan, binding), _successor)
    else:
        plan.importer.stale |= {b: _successor(b) for b in plan.source.bindings if _is_removed_from_tf2(b)}


def _is_removed_from_tf2(binding: Binding) -> bool:
    """Such as `from tensorflow.compat.v1 import estimator`."""
    name = relative(public_name(binding.target))
    is_ours = binding.target.startswith(f"{COMPAT}.") or f"{binding.target}.".startswith("tensorflow.estimator.")
    return is_ours and not is_root(binding) and not is_in_compat(name)


def _is_stale(plan: EditPlan, binding: Binding) -> bool:
    name, public = relative(binding.target), relative(public_name(binding.target))
    if package_of(binding.target) != "tensorflow" or keras_names.split(binding.target)[0]:
        return False
    if isinstance(binding.statement, ast.Assign):
        return package_of(name) == "contrib" or not is_in_compat(public)
    if name.startswith("compat."):
        return _is_removed_from_tf2(binding)
    return binding.local != "*" or not is_private(name) or not is_in_compat(name)


def _successor(binding: Binding) -> str | None:
    name = relative(public_name(binding.target))
    if binding.local == "*" or name in _XAVIER:
        return None
    if name in _IMPORTABLE and binding.alias:
        return f"tensorflow.{name}"
    found = None if spelling_in_compat(name) else replacement(name)
    return f"{SUPPORT}.{found.importable}" if found and found.importable else None


def keep_running(plan: EditPlan, reference: Reference) -> None:
    name, call = relative(reference.name), reference.call
    if not name or (not plan.assume_tf1 and not reference.through_compat and package_of(name) != "estimator"):
        return
    early_cells.check(plan, reference)
    if changed_results.keep_result(plan, reference):
        return
    if name in _PLACES_MOVED and call and len(call.args) > _PLACES_MOVED[name]:
        arguments = plan.arguments(call, catalog.tf1_parameters(name))
        if moved := list(arguments.given)[_PLACES_MOVED[name] : len(call.args)]:
            arguments.pass_by_keyword(moved[0])
    if name in _MISPLACES_ITS_NAME and call:
        plan.arguments(call, ("ref", "indices", "updates", "use_locking", "name")).drop("name")
    if name in _XAVIER and call and not call.args and all(keyword.arg == "seed" for keyword in call.keywords):
        plan.respell(reference, "tensorflow.glorot_uniform_initializer")
    elif name == "RegisterGradient" and call and call.args and literal(call.args[0]) in catalog.NEW_GRADIENTS:
        plan.respell(reference, f"{SUPPORT}.old_internals.RegisterGradient")
    elif plan.assume_tf1 and is_tf2_only(name):
        plan.respell(reference, f"tensorflow.compat.v2.{name}")
    elif loads_other_data(reference) or (
        name.startswith(_CANNED) and not (plan.assume_tf1 or reference.through_compat)
    ):
        _raise_when_reached(plan, reference)
    elif found := _replacement(reference):
        plan.respell(reference, _target(plan, reference, found))
    elif kept := spelling_in_compat(name):
        _respell_in_compat(plan, reference, kept)
    elif name in STRINGS:
        plan.substitute(reference, f'"{STRINGS[name]}"')
    elif name in update_kernels.KERNELS and call:
        update_kernels.call_kernel(plan, reference, update_kernels.KERNELS[name][0])
    elif name in structure.SHAPES and call:
        structure.shape(plan, reference, Arguments(call))
    else:
        _raise_when_reached(plan, reference)


def _replacement(reference: Reference) -> Replacement | None:
    name, spelled = relative(reference.name), relative(canonical(reference.spelled))
    # contrib's divergence knew its own distributions too, and a private name cannot be reached through `tf`.
    prefers_spelled = package_of(spelled) == "contrib" and (is_private(name) or name.endswith(".kl_divergence"))
    if prefers_spelled or not spelling_in_compat(name):
        return replacement(name) or replacement(spelled)
    return None


def _target(plan: EditPlan, reference: Reference, found: Replacement) -> str:
    """Through the name that the file imported, where that has a successor."""
    successor, imported = plan.importer.stale.get(reference.binding), public_name(reference.binding.target)
    base = replacement(relative(imported)) if successor else None
    if base and f"{found.path}.".startswith(f"{base.path}."):
        return f"{successor}{found.path.removeprefix(base.path)}"
    return f"{SUPPORT}.{found.path}"


def _respell_in_compat(plan: EditPlan, reference: Reference, name: str) -> None:
    moved = package_of(relative(reference.spelled)) in ("contrib", "python", "core") and plan.assume_tf1
    if is_private(name) or not (moved or reference.binding in plan.importer.stale or name != relative(reference.name)):
        return
    plan.respell(reference, f"tensorflow.{name}" if plan.assume_tf1 else f"{COMPAT}.{name}")


def _raise_when_reached(plan: EditPlan, reference: Reference) -> None:
    """A name that is only stored, or subclassed, raises when it is used. Its import would raise for every script."""
    name, source, imported = relative(reference.name), plan.source, reference.binding.statement
    if not advice_for(name):
        gone_names.report_removed(plan, reference, Status.COMPAT)
    else:
        gone_names.report(plan, reference.node, name, Status.COMPAT)
    is_stale = reference.binding in plan.importer.stale
    has_fallback = is_guarded(source, imported) if is_stale and imported else is_guarded(source, reference.node)
    if (
        not has_fallback
        and (is_stale or advice_for(name))
        and isinstance(getattr(reference.node, "ctx", None), ast.Load)
    ):
        function = "removed" if gone_names.raises_at_once(reference) else "gone"
        plan.substitute(reference, f'{plan.spell(f"{SUPPORT}.ops.{function}", reference)}("tf.{name}")')


def replace_rivals(plan: EditPlan) -> None:
    """An `if` that imports one name from TensorFlow or from elsewhere. The uses must stay, so the import changes."""
    for binding in plan.source.rivals if plan.assume_tf1 else ():
        statement, name = binding.statement, relative(public_name(binding.target))
        assert statement
        kept, found = spelling_in_compat(name), replacement(name)
        if kept and is_private(kept):
            continue
        if kept or found:
            code = plan.spell(f"{SUPPORT}.{found.path}" if found and not kept else f"tensorflow.{kept}", statement)
        else:
            code = f'{plan.spell(f"{SUPPORT}.ops.gone", statement)}("tf.{name}")'
            gone_names.report(plan, statement, name, Status.COMPAT)
        _assign(plan, statement, f"{binding.local} = {code}")


def _assign(plan: EditPlan, statement: ast.stmt, text: str) -> None:
    plan.edit_statement(statement, lambda old: with_comments_of(old, lines(text)))
