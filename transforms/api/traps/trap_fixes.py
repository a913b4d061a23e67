"""The cures for traps that are safe: the code raised before, or provably computes the same afterwards.

Each returns what it did, as the finding's advice, or None if it left the code alone.
"""

import ast
from typing import Any

import libcst as cst

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.python.scopes import COMPREHENSIONS
from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.api.keras.keras_values import keras_path
from tfmigrate.transforms.api.traps.traceable import is_traceable
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan

_REPEATING = (ast.For, ast.While, *COMPREHENSIONS)


def _done(what: str) -> str:
    return f"In a native program the rewrite {what}."


def bind_strings(plan: EditPlan, call: ast.Call, strings: list[ast.expr]) -> str | None:
    source, arguments = plan.source, Arguments(call, ("func", "inp"))
    function, inputs = arguments.get("func"), arguments.get("inp")
    texts = {node: _constant_text(source, node) for node in strings}
    if not function or not isinstance(inputs, ast.List | ast.Tuple) or None in texts.values():
        return None
    # The new lambda looks the function up only when it runs.
    is_fixed = isinstance(source.definition(function), ast.Lambda | ast.FunctionDef)
    if not (is_fixed or dotted(getattr(function, "value", function)) == "self") or any(
        isinstance(node, ast.Starred) for node in inputs.elts
    ):
        return None
    kept = [node for node in inputs.elts if node not in texts]
    names = {node: plan.importer.free_name(f"input_{index}") for index, node in enumerate(kept)}
    constant = plan.spell("tensorflow.constant", call)
    passed = ", ".join(names.get(node) or f"{constant}({texts[node]!r})" for node in inputs.elts)
    plan.replace(function, "lambda {0}: {1:atom}({2})", ", ".join(names.values()), function, passed)
    plan.replace(inputs, "[" + ", ".join(f"{{{index}}}" for index in range(len(kept))) + "]", *kept)
    return _done("passes the string from inside the callback")


def _constant_text(source: Source, node: ast.AST | None) -> str | bytes | None:
    node = source.definition(node)
    if isinstance(node, ast.Call) and source.callee(node) == "tensorflow.constant" and len(node.args) == 1:
        node = node.args[0]
    return text if isinstance(text := literal(node), str | bytes) else None


def trace_step(plan: EditPlan, update: ast.Call) -> str | None:
    step = plan.source.scope_of(update)
    if not isinstance(step, ast.FunctionDef) or not is_traceable(plan.source, step):
        return None
    decorator = cst.Decorator(cst.parse_expression(plan.spell("tensorflow.function", step)))
    plan.edit(step, lambda old: old.with_changes(decorators=[decorator]))
    return _done("decorates the step with `@tf.function`")


def pass_tensor(plan: EditPlan, call: ast.Call, function: ast.AST, counter: ast.Name) -> str | None:
    """Python code could tell a tensor from a number. A cast and a summary's step cannot."""
    source = plan.source
    if not isinstance(function, ast.FunctionDef):
        return None
    parameters = [parameter.arg for parameter in function.args.args][isinstance(call.func, ast.Attribute) :]
    arguments = Arguments(call, parameters)
    name = next((parameter for parameter in parameters if arguments.get(parameter) is counter), None)
    users = [source.parents[node] for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name]
    casts = [user for user in users if source.callee(user) == "tensorflow.cast"]
    steps = [
        user
        for user in users
        if getattr(user, "arg", "") == "step" and source.callee(source.parents[user]).startswith("tensorflow.summary.")
    ]
    if not name or len(casts) + len(steps) < len(users):
        return None
    dtype = f", {plan.spell('tensorflow.int64', call)}" if steps else ""
    plan.replace(counter, "{0}({1}{2})", plan.spell("tensorflow.constant", call), counter, dtype)
    return _done("passes it as a tensor")


def lift_layer(plan: EditPlan, call: ast.Call) -> str | None:
    """Moves a layer with constant settings, which a traced function calls once, above that function."""
    source, function, user = plan.source, plan.source.scope_of(call), plan.source.parents[call]
    path = keras_path(source, call.func)
    if function not in source.tree.body or not path.startswith("layers.") or getattr(user, "func", None) is not call:
        return None
    assert isinstance(function, ast.FunctionDef)
    settings = (node for value in (*call.args, *call.keywords) for node in ast.walk(value))
    if any(isinstance(node, ast.Name) for node in settings) or call.lineno != call.end_lineno:
        return None
    reference = source.references[call.func]
    # Other rules may be changing the call, and the copy would lack their edits.
    is_current = not (plan.assume_tf1 or reference.through_compat or reference in plan.replaced)
    imported_above = getattr(reference.binding.statement, "lineno", function.lineno) < function.lineno
    if not is_current or not imported_above or any(isinstance(a, _REPEATING) for a in source.ancestors(call)):
        return None
    name = plan.importer.new_variable(f"{function.name}_{path.removeprefix('layers.').lower()}")
    plan.insert_before(function, f"{name} = {ast.unparse(call)}", spaced=True)
    plan.replace(call, name)
    return _done("creates it once, above the function")


def spell_paths(plan: EditPlan, call: ast.Call, objects: list[ast.Call]) -> str | None:
    source, given = plan.source, call.args[0]
    readers = [n for n in source.nodes(ast.Name) if isinstance(n.ctx, ast.Load) and n.id == getattr(given, "id", None)]
    if len(readers) > 1 or source.stores("str", call) or any(source.callee(o) != "pathlib.Path" for o in objects):
        return None
    for path in objects:
        plan.replace(path, "str({0})", path)
    return _done("passes the paths as `str`")


def compile_eagerly(plan: EditPlan, compiles: list[ast.Call], fixed: set[ast.Call]) -> str | None:
    if not compiles or not all(Arguments(c).complete and "run_eagerly" not in Arguments(c) for c in compiles):
        return None
    for call in compiles:
        if call not in fixed:
            plan.arguments(call).add("run_eagerly", "True")
            fixed.add(call)
    return _done("compiles with `run_eagerly=True`") + " Use TensorFlow ops here to get the speed back."


def drop_targets(plan: EditPlan, batches: list[ast.expr]) -> str:
    def inputs_alone(old: Any) -> cst.Return:
        return cst.Return(cst.Tuple([cst.Element(old.value.elements[0].value)]))

    for batch in batches:
        plan.edit(plan.source.parents[batch], inputs_alone)
    return _done("yields the inputs alone, since the model has no compiled loss")
