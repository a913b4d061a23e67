"""Cells from modules that only TensorFlow 1.0 and 1.1 had, where some calls meant something else than in 1.15."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Reference
from tfmigrate.analysis.tensorflow.names.spellings import EARLY_CELL_MODULES, canonical
from tfmigrate.core.findings import Status
from tfmigrate.transforms.editing.plan import EditPlan

# How many parameters came before `input_size`, which was later taken out of the order.
_STEADY = {"BasicLSTMCell": 2, "BasicRNNCell": 1, "GRUCell": 1, "LSTMCell": 1}


def check(plan: EditPlan, reference: Reference) -> None:
    module, _, member = canonical(reference.spelled).removeprefix("tensorflow.").rpartition(".")
    if module not in EARLY_CELL_MODULES or not (call := reference.call):
        return
    unseen = any(isinstance(arg, ast.Starred) for arg in call.args)
    if member in _STEADY and (unseen or len(call.args) > _STEADY[member] or _has_input_size(call)):
        cause = f"`{member}` had other parameters in the TensorFlow that had `tf.{module}`"
        plan.report(call, "TFM203", cause, "Pass the options by keyword, without `input_size`.", Status.MANUAL)
    elif member == "MultiRNNCell" and not (call.args and _makes_each_cell(call.args[0])):
        cause = f"A cell that is listed twice had two sets of weights in the TensorFlow that had `tf.{module}`"
        advice = "Make a new cell for each layer, in a list comprehension inside this call."
        plan.report(call, "TFM203", cause, advice, Status.MANUAL)


def _has_input_size(call: ast.Call) -> bool:
    return any(keyword.arg in ("input_size", None) for keyword in call.keywords)


def _makes_each_cell(cells: ast.expr) -> bool:
    """Each member is a call, and no wrapper round a cell from elsewhere."""
    members = [cells.elt] if isinstance(cells, ast.ListComp) else getattr(cells, "elts", [cells])
    return all(isinstance(member, ast.Call) and "Wrapper" not in ast.unparse(member.func) for member in members)
