"""Scopes, shapes, specs and lists of devices."""

import ast

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.source import Reference
from tfmigrate.core.findings import Status
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.api.signatures import refuse
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan

_SPECS = {
    "data.experimental.RaggedTensorStructure": "RaggedTensorSpec",
    "data.experimental.SparseTensorStructure": "SparseTensorSpec",
    "data.experimental.TensorStructure": "TensorSpec",
}
# The parameters of private functions, which the catalog does not list.
SHAPES = {
    "python.framework.tensor_shape.scalar": (),
    "python.framework.tensor_shape.vector": ("length",),
    "python.framework.tensor_shape.matrix": ("rows", "cols"),
}
_DEVICE_DETAILS = ("memory_limit", "physical_device_desc", "locality", "incarnation")


@rule("name_scope", mostly_unchanged=True)
def name_scope(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    name, default = arguments.get("name"), arguments.get("default_name")
    if name and default and literal(name) is None:
        plan.replace(name, "{0}", default)
    elif name and default and not isinstance(name, ast.Constant):
        plan.replace(name, "{0:atom} or {1:atom}", name, default)
    arguments.drop("default_name", "values")
    return "name_scope"


@rule("op_scope")
def op_scope(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    name, default = arguments.get("name"), arguments.get("default_name")
    scope = plan.spell("tensorflow.name_scope", reference)
    if name and default and not isinstance(name, ast.Constant):
        plan.replace_call(reference, "{0}({1:atom} or {2:atom})", scope, name, default)
    else:
        plan.replace_call(
            reference, "{0}({1})", scope, default if default and literal(name) is None else name or "None"
        )


@rule("python.eager.context.in_graph_mode")
def in_graph_mode(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    plan.replace_call(reference, "not {0}()", plan.spell("tensorflow.executing_eagerly", reference))


@rule("RegisterGradient", mostly_unchanged=True)
def register_gradient(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    if (op := literal(arguments.get("op_type"))) in catalog.NEW_GRADIENTS:
        cause = f"TensorFlow now has its own gradient for `{op}`, and raises KeyError at a second one"
        plan.report(
            reference.node, "TFM204", cause, "Delete this function, or use `tf.custom_gradient`.", Status.MANUAL
        )
    return "RegisterGradient"


@rule(*_SPECS)
def spec(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    """TF2 takes the shape first."""
    if "dtype" in arguments:
        arguments.pass_by_keyword("dtype")
    plan.respell(reference, f"tensorflow.{_SPECS[reference.name.removeprefix('tensorflow.')]}")


@rule(*SHAPES)
def shape(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    parameters = SHAPES[reference.name.removeprefix("tensorflow.")]
    sizes = [Arguments(arguments.call, parameters).get(parameter) or "None" for parameter in parameters]
    holes = ", ".join(f"{{{index + 1}}}" for index in range(len(sizes)))
    plan.replace_call(reference, f"{{0}}([{holes}])", plan.spell("tensorflow.TensorShape", reference), *sizes)


@rule("python.client.device_lib.list_local_devices")
def local_devices(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    """A logical device has the same `name` and `device_type`, and nothing else."""
    if arguments.call.args or any(node.attr in _DEVICE_DETAILS for node in plan.source.nodes(ast.Attribute)):
        refuse(plan, reference, "is asked for details", "Use `tf.config.experimental.get_device_details`.")
    else:
        plan.respell(reference, "tensorflow.config.list_logical_devices")


@rule("config.experimental_list_devices")
def device_names(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    devices = plan.spell("tensorflow.config.list_logical_devices", reference)
    plan.replace_call(reference, "[device.name for device in {0}()]", devices)


@rule("contrib.eager.num_gpus")
def gpu_count(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    plan.replace_call(reference, 'len({0}("GPU"))', plan.spell("tensorflow.config.list_logical_devices", reference))


@rule("contrib.eager.Iterator")
def eager_iterator(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    plan.replace_call(reference, "iter({0})", Arguments(arguments.call, ("dataset",)).get("dataset") or "")


@rule("control_flow_v2_enabled", "resource_variables_enabled", "python.tf2.enabled")
def always_on(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    plan.replace_call(reference, "True")
