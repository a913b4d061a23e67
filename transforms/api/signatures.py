"""Fits the arguments of a TF1 call to the TF2 function that replaces it."""

import ast
from collections.abc import Iterable

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.source import Reference
from tfmigrate.core.findings import Status
from tfmigrate.transforms.api.renames import PARAMETERS
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.editing.plan import EditPlan

# What a TF1 parameter is called when the TF2 function lacks its old name. The first that it has applies.
SYNONYMS = {
    "Targmax": ("output_dtype",),
    "algorithm": ("alg",),
    "batch_dim": ("batch_axis",),
    "box_ind": ("box_indices",),
    "bytes": ("input_bytes",),
    "concat_dim": ("axis",),
    "device_name_or_function": ("device_name",),
    "dilation_rate": ("dilations",),
    "dim": ("axis",),
    "dimension": ("axis",),
    "expand_nonconcat_dim": ("expand_nonconcat_dims",),
    "filter": ("filters",),
    "fn1": ("true_fn",),
    "fn2": ("false_fn",),
    "input_tensor": ("input",),
    "keep_dims": ("keepdims",),
    "kernel": ("filters",),
    "ksizes": ("sizes",),
    "m": ("mean",),
    "msg": ("message",),
    "preferred_dtype": ("dtype_hint",),
    "rate": ("dilations",),
    "rates": ("dilations",),
    "reduction_axes": ("axis",),
    "reduction_indices": ("axis",),
    "seq_dim": ("seq_axis",),
    "source": ("input",),
    "split_dim": ("axis",),
    "squeeze_dims": ("axis",),
    "string_tensor": ("input",),
    "t": ("x", "input"),
    "targets": ("labels",),
    "tensor": ("input",),
    "thresh": ("threshold",),
    "v": ("variance",),
    "value": ("input",),
    "value_structure": ("element_spec",),
    "virtual_devices": ("logical_devices",),
}
# Parameters that TF2 dropped and that never changed a result: checks, hints and the text of error messages.
WITHOUT_EFFECT = (
    "colocate_gradients_with_ops",
    "data",
    "optimize",
    "summarize",
    "use_cudnn_on_gpu",
    "use_resource",
    "validate_indices",
    "verify_shape",
)


def new_name(parameter: str, new: Iterable[str]) -> str | None:
    return next((name for name in (parameter, *SYNONYMS.get(parameter, ())) if name in new), None)


def refuse(plan: EditPlan, reference: Reference, reason: str, advice: str) -> None:
    cause = f"`{ast.unparse(reference.node)}` {reason}"
    plan.report(reference.node, "TFM204", cause, advice, Status.COMPAT)


def report_never_worked(plan: EditPlan, reference: Reference, reason: str) -> bool:
    """A program that ran on TF 1.15 did not reach such a line. Returns False if every run does."""
    source, node = plan.source, reference.node
    if source.scope_of(node) is source.tree and not any(
        isinstance(a, ast.If | ast.Try) for a in source.ancestors(node)
    ):
        return False
    cause = f"`{ast.unparse(reference.node)}` {reason}"
    plan.report(reference.node, "TFM208", cause, "The line raises if it is reached, as before. Correct or delete it.")
    return True


def fit(plan: EditPlan, reference: Reference, arguments: Arguments, target: str) -> None:
    """Calls `tf.<target>` instead, with keywords renamed and moved positionals passed by keyword."""
    new = catalog.tf2_parameters(target)
    plan.respell(reference, f"tensorflow.{target}")
    for old, renamed in PARAMETERS.get(target, {}).items():
        if old in arguments and renamed in arguments and renamed not in PARAMETERS[target]:
            refuse(plan, reference, f"is given both `{old}` and `{renamed}`", f"Pass only `{renamed}`.")
            return
        arguments.rename(old, renamed)
    if not new or "*" in new or "**" in new:
        return
    if "_sentinel" in arguments and not _is_default(reference, arguments, "_sentinel"):
        reason = "is given positional arguments, which TF 1.15 rejects too"
        if not report_never_worked(plan, reference, reason):
            refuse(plan, reference, reason, "Pass `labels` and `logits` by keyword.")
        return
    for parameter in list(arguments.given):
        if (name := new_name(parameter, new)) and name != parameter and name in arguments:
            # TF1 took either spelling, and the one that is not None.
            refuse(plan, reference, f"is given both `{parameter}` and `{name}`", f"Pass only `{name}`.")
        elif name and name != parameter:
            arguments.rename(parameter, name)
        elif not name and (parameter in WITHOUT_EFFECT or _is_default(reference, arguments, parameter)):
            arguments.drop(parameter)
        elif not name:
            reason, old_names = f"is given `{parameter}`, which `tf.{target}` lacks", _old_parameters(reference)
            was_taken = not old_names or parameter in old_names or "**" in old_names
            if was_taken or not report_never_worked(plan, reference, reason):
                refuse(plan, reference, reason, _compare_advice(target))
    for position, parameter in enumerate(list(arguments.given)):
        if arguments.is_positional(parameter) and list(new)[position : position + 1] != [parameter]:
            arguments.pass_by_keyword(parameter)
            break
    missing = [name for name, default in new.items() if default is None and not arguments.supplies(name)]
    if missing and arguments.complete:
        reason = f"is not given `{missing[0]}`, which `tf.{target}` needs"
        if _old_parameters(reference).get(missing[0], "") is not None or not report_never_worked(
            plan, reference, reason
        ):
            refuse(plan, reference, reason, _compare_advice(target))


def _old_parameters(reference: Reference) -> dict[str, str | None]:
    return catalog.tf1_parameters(relative(reference.name))


def _is_default(reference: Reference, arguments: Arguments, parameter: str) -> bool:
    value = arguments.get(parameter)
    return bool(value and _old_parameters(reference).get(parameter) == ast.unparse(value))


def _compare_advice(target: str) -> str:
    return f"Call `tf.{target}` by hand, and check that the result is the same."


def check_unseen_arguments(plan: EditPlan, reference: Reference, name: str, target: str) -> None:
    """For a function that is passed on, or called with `*args`: the calls that we cannot see must still fit."""
    old = catalog.tf1_parameters(name)
    new = catalog.tf2_parameters(target)
    if not old or not new or "**" in new:
        return
    renamed = [PARAMETERS.get(target, {}).get(parameter, parameter) for parameter in old]
    leading = [new_name(parameter, new) for parameter in renamed[:2] if parameter not in ("name", "_sentinel")]
    moved = "_sentinel" not in old and leading != list(new)[: len(leading)]
    if not moved and not old.keys() - new.keys():
        return
    library_calls = {other.call for other in plan.source.references.values() if other.name.startswith("tensorflow.")}
    keywords = {k.arg for call in plan.source.nodes(ast.Call) if call not in library_calls for k in call.keywords}
    if moved or keywords & (old.keys() - new.keys() - {"value", "input", "tensor", "data"}):
        reason = "gets its arguments elsewhere, and TF2 takes them in another order or under other names"
        refuse(plan, reference, reason, f"Call `tf.{target}` directly, or wrap it in a lambda.")
