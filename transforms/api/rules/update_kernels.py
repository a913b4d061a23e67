"""The private functions with which a project's own optimizer updates its variables. `tf.raw_ops` has each."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Reference
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.api.signatures import refuse
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.editing.plan import EditPlan

# For each function: its op, the variables that it changes, and its other parameters.
_UPDATES = {
    "apply_ada_max": ("ApplyAdaMax", "var m v", "beta1_power lr beta1 beta2 epsilon grad"),
    "apply_adadelta": ("ApplyAdadelta", "var accum accum_update", "lr rho epsilon grad"),
    "apply_adagrad": ("ApplyAdagrad", "var accum", "lr grad"),
    "apply_adam": ("ApplyAdam", "var m v", "beta1_power beta2_power lr beta1 beta2 epsilon grad"),
    "apply_centered_rms_prop": ("ApplyCenteredRMSProp", "var mg ms mom", "lr rho momentum epsilon grad"),
    "apply_gradient_descent": ("ApplyGradientDescent", "var", "alpha delta"),
    "apply_momentum": ("ApplyMomentum", "var accum", "lr grad momentum"),
    "apply_rms_prop": ("ApplyRMSProp", "var ms mom", "lr rho momentum epsilon grad"),
    "sparse_apply_adadelta": ("SparseApplyAdadelta", "var accum accum_update", "lr rho epsilon grad indices"),
    "sparse_apply_adagrad": ("SparseApplyAdagrad", "var accum", "lr grad indices"),
    "sparse_apply_momentum": ("SparseApplyMomentum", "var accum", "lr grad indices momentum"),
    "sparse_apply_rms_prop": ("SparseApplyRMSProp", "var ms mom", "lr rho momentum epsilon grad indices"),
}
# Each name with its op, the parameters that take a variable and not a handle, and all parameters in order.
KERNELS = {
    f"python.training.training_ops.{prefix}{name}": (
        f"Resource{op}" if prefix else op,
        () if prefix else tuple(state.split()),
        (*state.split(), *others.split(), "use_locking"),
    )
    for name, (op, state, others) in _UPDATES.items()
    for prefix in ("", "resource_")
} | {
    f"python.ops.resource_variable_ops.resource_scatter_{kind}": (
        f"ResourceScatter{kind.title()}",
        (),
        ("resource", "indices", "updates", "name"),
    )
    for kind in ("add", "sub", "update")
}


def call_kernel(plan: EditPlan, reference: Reference, op: str) -> Arguments:
    """Raw ops take only keywords."""
    assert reference.call
    arguments = plan.arguments(reference.call, KERNELS[reference.name.removeprefix("tensorflow.")][2])
    arguments.pass_all_by_keyword()
    plan.respell(reference, f"tensorflow.raw_ops.{op}")
    return arguments


@rule(*KERNELS)
def update(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    """Every variable is now a resource, whose kernels take its handle and give no value."""
    op, state, _ = KERNELS[reference.name.removeprefix("tensorflow.")]
    given = call_kernel(plan, reference, f"Resource{op}" if state else op)
    for variable in filter(None, map(given.get, state)):
        plan.replace(variable, "{0:atom}.handle", variable)
    user = plan.source.parents[arguments.call]
    if state and isinstance(user, ast.Attribute) and user.attr == "op":
        plan.replace(user, "{0}", arguments.call)
    elif state and not isinstance(user, ast.Expr | ast.Return):
        refuse(plan, reference, "gave the variable's new value, and now gives nothing", "Read the variable afterwards.")


def compare_graphs(plan: EditPlan) -> None:
    """An optimizer asks whether its state is in the graph of the variables. That is now a namespace of the store."""
    for test in plan.source.nodes(ast.Compare) if plan.assume_tf1 or plan.source.uses_compat else ():
        sides = [side for side in (test.left, *test.comparators) if isinstance(side, ast.Attribute)]
        in_hook = getattr(plan.source.scope_of(test), "name", "") == "_create_slots"
        if in_hook and [side.attr for side in sides] == ["graph", "graph"]:
            for side in sides:
                plan.rename_attribute(side, "namespace")
