"""Devices that a function chooses. Placement changes no number, so on one machine it is only noted."""

import ast

from tfmigrate.analysis.python.scopes import FUNCTIONS
from tfmigrate.analysis.tensorflow.names.source import LIBRARIES, Reference, Source, package_of
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.api.signatures import refuse
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

_ADVICE = "To keep variables on another device, create them under its `tf.device`."
_CLUSTER_ADVICE = "Use a strategy from `tf.distribute`."


@rule("device", mostly_unchanged=True)
def device(plan: EditPlan, reference: Reference, arguments: Arguments) -> str | None:
    source = plan.source
    given = source.definition(arguments.get("device_name_or_function"))
    maker = source.definition(given.func) if isinstance(given, ast.Call) else None
    made = [source.definition(node.value) for node in source.nodes(ast.Return) if source.scope_of(node) is maker]
    if any(isinstance(value, FUNCTIONS) for value in (given, *made)) or isinstance(maker, ast.ClassDef):
        _note(plan, reference)
    elif not (isinstance(given, ast.Call) and _is_imported(source, given.func)):
        return "device"
    plan.respell(reference, f"{SUPPORT}.devices.device")
    return None


@rule("train.replica_device_setter")
def replica_setter(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    """With no parameter tasks it gave None. With local ones, all but the variables went to the worker's device."""
    tasks, worker, server = map(arguments.get, ("ps_tasks", "worker_device", "ps_device"))
    if literal(arguments.get("cluster") or ast.Constant(None)) is not None:
        refuse(plan, reference, "places variables on a cluster", _CLUSTER_ADVICE)
    elif tasks is None or literal(tasks) == 0:
        plan.replace_call(reference, "None")
    elif worker and server and not any(_names_a_job(plan.source, one) for one in (worker, server)):
        _note(plan, reference)
        plan.replace_call(reference, "{0}", worker)
    else:
        refuse(plan, reference, "places variables on other tasks", _CLUSTER_ADVICE)


def _note(plan: EditPlan, reference: Reference) -> None:
    plan.report(reference.node, "TFM210", "The variables of this block now share the device of its ops", _ADVICE)


def _is_imported(source: Source, node: ast.AST) -> bool:
    """What another file of the project returns may be a name or a function."""
    return node in source.references and package_of(source.references[node].spelled) not in (*LIBRARIES, "os")


def _names_a_job(source: Source, node: ast.expr) -> bool:
    return "job:" in ast.unparse(source.definition(node) or node)
