"""Keras 2 arguments and methods that Keras 3 rejects, ignores, or gives another default."""

import ast
from functools import partial

from tfmigrate.analysis.tensorflow.names.meaning import written_for_tf1
from tfmigrate.analysis.tensorflow.names.source import Reference, package_of
from tfmigrate.core.findings import Status
from tfmigrate.transforms.api.keras.keras_values import keras_path, kind_of, symbolic_uses
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

_GENERATOR_METHODS = ("fit_generator", "evaluate_generator", "predict_generator")
_GENERATOR_PARAMETERS = {
    "fit": "generator steps_per_epoch epochs verbose callbacks validation_data validation_steps",
    "evaluate": "generator steps",
    "predict": "generator steps",
}
_LOADER_OPTIONS = ("workers", "use_multiprocessing", "max_queue_size")
_GATED = ("layers.LSTM", "layers.GRU", "layers.LSTMCell", "layers.GRUCell")
_OTHER_DEFAULT_RATE = ("optimizers.Adadelta", "optimizers.Adagrad", "optimizers.Adamax", "optimizers.Nadam")
_SETS_THE_RATE = ("callbacks.LearningRateScheduler", "callbacks.ReduceLROnPlateau")
METHODS = (*_GENERATOR_METHODS, "fit", "evaluate", "predict", "predict_classes", "predict_proba", "reset_states")


def migrate(plan: EditPlan) -> None:
    source = plan.source
    for reference in source.references.values():
        if reference.call and (path := keras_path(source, reference.node)):
            _constructor(plan, reference, path, plan.arguments(reference.call))
    for call in source.method_calls(*METHODS):
        _method(plan, call)
    for function in source.nodes(ast.FunctionDef):
        if function.name == "reset_states" and kind_of(source, source.parents[function]) == "metric":
            plan.edit(function, lambda old: old.with_changes(name=old.name.with_changes(value="reset_state")))
    for attribute in source.nodes(ast.Attribute):
        if attribute.attr == "lr" and kind_of(source, attribute.value) == "optimizer":
            plan.rename_attribute(attribute, "learning_rate")
    for call in symbolic_uses(source):
        advice = "Use the function from `keras.ops`, or move the call into a layer."
        _refuse(plan, call, f"`{ast.unparse(call.func)}` is given a symbolic Keras tensor", advice)


def _refuse(plan: EditPlan, node: ast.AST, cause: str, advice: str) -> None:
    plan.report(node, "TFM411", cause, advice, Status.COMPAT)


def _constructor(plan: EditPlan, reference: Reference, path: str, arguments: Arguments) -> None:
    if package_of(path) == "optimizers":
        _optimizer(plan, reference, path, arguments)
    elif path in ("Model", "models.Model"):
        arguments.rename("input", "inputs")
        arguments.rename("output", "outputs")
    elif path == "layers.InputLayer":
        arguments.rename("batch_input_shape", "batch_shape")
    elif path == "callbacks.ModelCheckpoint" and literal(arguments.get("period")) == 1:
        arguments.drop("period")
    elif path == "callbacks.ModelCheckpoint" and "period" in arguments:
        _refuse(plan, reference.node, "Keras 3 has no `period`", "Pass `save_freq`, which counts batches.")
    elif package_of(path) == "layers" and "batch_input_shape" in arguments:
        advice = "Start the model with `keras.Input(batch_shape=...)`."
        _refuse(plan, reference.node, "Keras 3's layers have no `batch_input_shape`", advice)
    if path in _GATED:
        _gates(plan, reference, path, arguments)


def _optimizer(plan: EditPlan, reference: Reference, path: str, arguments: Arguments) -> None:
    arguments.rename("lr", "learning_rate")
    if literal(arguments.get("epsilon")) is None:
        arguments.drop("epsilon")
    rate = arguments.call.args[0] if arguments.call.args else arguments.get("learning_rate")
    if not rate and path in _OTHER_DEFAULT_RATE and package_of(reference.spelled) == "keras" and plan.assume_tf1:
        advice = "Pass the `learning_rate` of the Keras version that you used."
        plan.report(reference.node, "TFM413", f"The default rate of `{path}` is lower than in Keras 2.2", advice)
    if not (decay := arguments.get("decay")) or "schedules" in path:
        return
    sets_rate = any(keras_path(plan.source, node) in _SETS_THE_RATE for node in plan.source.references) or any(
        attribute.attr == "lr" and kind_of(plan.source, attribute.value)
        for attribute in plan.source.nodes(ast.Attribute)
    )
    if literal(decay) == 0:
        arguments.drop("decay")
    elif rate and not sets_rate:
        schedule = plan.spell(f"{_root(reference)}.optimizers.schedules.InverseTimeDecay", reference)
        plan.replace(rate, "{0}({1}, 1, {2})", schedule, rate, decay)
        arguments.drop("decay")
    else:
        advice = "Give `learning_rate` as `keras.optimizers.schedules.InverseTimeDecay(rate, 1, decay)`."
        _refuse(plan, reference.node, "Keras 3 ignores an optimizer's `decay`", advice)


def _root(reference: Reference) -> str:
    return "keras" if package_of(reference.spelled) == "keras" else "tensorflow.keras"


def _gates(plan: EditPlan, reference: Reference, path: str, arguments: Arguments) -> None:
    """TF1's gates were `hard_sigmoid`, with another slope than Keras 3's function of that name."""
    activation = arguments.get("recurrent_activation")
    old_gates = not activation or literal(activation) == "hard_sigmoid"
    old_reset = "GRU" in path and "reset_after" not in arguments
    if not (plan.assume_tf1 or reference.through_compat) or not (old_gates or old_reset):
        return
    cause = f"`{path}` has other gates than in TF 1.15 and Keras 2.2"
    # Keras code reads the same for TF1 and TF2, so only the rest of the file can tell which it is.
    beside_tf1 = written_for_tf1(plan.source) or plan.source.uses(SUPPORT)
    certain = reference.through_compat or (_root(reference) != "keras" and beside_tf1)
    if not certain or not arguments.complete or len(arguments.call.args) > 2:
        advice = "To keep old results, pass their `hard_sigmoid` as `recurrent_activation`, and `reset_after=False`."
        plan.report(reference.node, "TFM413", cause, advice)
        return
    plan.report(reference.node, "TFM413", cause, "The old gates are passed as arguments, which rules out cuDNN.")
    old_gate = partial(plan.spell, f"{SUPPORT}.keras2.hard_sigmoid", reference)
    if not activation:
        arguments.add("recurrent_activation", old_gate())
    elif literal(activation) == "hard_sigmoid":
        plan.replace(activation, old_gate())
    if old_reset:
        arguments.add("reset_after", "False")


def _method(plan: EditPlan, call: ast.Call) -> None:
    method = call.func
    assert isinstance(method, ast.Attribute)
    kind = kind_of(plan.source, method.value)
    if method.attr in _GENERATOR_METHODS:
        name = method.attr.removesuffix("_generator")
        arguments = plan.arguments(call, _GENERATOR_PARAMETERS[name].split())
        if len(call.args) > len(_GENERATOR_PARAMETERS[name].split()) or not arguments.complete:
            _refuse(plan, call, f"Keras 3 has no `{method.attr}`", f"Call `{name}`, with keywords.")
            return
        plan.rename_attribute(method, name)
        arguments.rename("generator", "x")
        if len(call.args) > 1:
            arguments.pass_by_keyword(_GENERATOR_PARAMETERS[name].split()[1])
        arguments.drop(*_LOADER_OPTIONS)
        if name != "fit" and "verbose" not in arguments:
            arguments.add("verbose", "0")
    elif method.attr == "predict_classes":
        plan.method_to_function(call, plan.spell(f"{SUPPORT}.keras2.predict_classes", call))
    elif method.attr == "reset_states":
        _reset_states(plan, call, method, kind)
    elif kind == "model" and method.attr == "predict_proba":
        plan.rename_attribute(method, "predict")
    elif kind == "model" or "epochs" in Arguments(call):
        arguments = plan.arguments(call)
        arguments.drop(*_LOADER_OPTIONS)
        arguments.rename("nb_epoch", "epochs")


def _reset_states(plan: EditPlan, call: ast.Call, method: ast.Attribute, kind: str) -> None:
    """Only recurrent layers still have the method."""
    if kind == "metric":
        plan.rename_attribute(method, "reset_state")
    elif kind != "layer" and not call.args and not call.keywords:
        plan.method_to_function(call, plan.spell(f"{SUPPORT}.keras2.reset_states", call))
