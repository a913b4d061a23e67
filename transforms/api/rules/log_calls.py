"""`tf.logging` becomes a child of TensorFlow's own logger.

The child shares that logger's level and handlers, as `tf.logging` did. TensorFlow's logger itself would name the wrong
file as a line's origin, and absl's has other level numbers and aborts on `fatal`.
"""

from tfmigrate.analysis.tensorflow.names.source import Reference
from tfmigrate.transforms.editing.plan import EditPlan

METHODS = {
    "debug": "debug",
    "info": "info",
    "warn": "warning",
    "warning": "warning",
    "error": "error",
    "fatal": "critical",
    "log": "log",
    "vlog": "log",
}
SETTINGS = {"set_verbosity": "setLevel", "get_verbosity": "getEffectiveLevel"}
LEVELS = {"DEBUG": "DEBUG", "INFO": "INFO", "WARN": "WARNING", "ERROR": "ERROR", "FATAL": "CRITICAL"}
MEMBERS = (*METHODS, *SETTINGS, *LEVELS)


def migrate(plan: EditPlan, reference: Reference) -> None:
    member = reference.name.rpartition(".")[2]
    if member in METHODS:
        plan.substitute(reference, f"{_logger(plan, reference)}.{METHODS[member]}")
    elif member in SETTINGS:
        plan.substitute(reference, f"{plan.spell('tensorflow.get_logger', reference)}().{SETTINGS[member]}")
        if reference.call and reference.call.keywords:
            plan.arguments(reference.call).rename("v", "level")
    elif plan.source.callee(plan.source.parents[reference.node]) == "tensorflow.logging.set_verbosity":
        plan.substitute(reference, f'"{LEVELS[member]}"')
    else:
        plan.respell(reference, f"logging.{LEVELS[member]}")


def _logger(plan: EditPlan, reference: Reference) -> str:
    make = plan.spell("tensorflow.get_logger", reference) + "().getChild(__name__)"
    statement = reference.binding.statement
    if not statement or statement not in plan.source.tree.body:
        return make
    name = plan.importer.free_name("logger")
    plan.define(f"{name} = {make}", after=statement)
    return name
