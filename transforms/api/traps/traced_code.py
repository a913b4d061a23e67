"""Traps around `tf.function` in code that is already TF2. Each is a note, with a fix where one is safe."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.python.scopes import FUNCTIONS
from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.api.keras.keras_values import keras_path, kind_of
from tfmigrate.transforms.api.traps import trap_fixes
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan

_FUNCTION = "tensorflow.function"
_EAGER_SWITCHES = ("tensorflow.config.run_functions_eagerly", "tensorflow.config.experimental_run_functions_eagerly")
_WITH_WEIGHTS = ("Dense", "Conv", "Embedding", "LSTM", "GRU", "SimpleRNN", "BatchNormalization", "LayerNormalization")
_LOOPS = (ast.For, ast.While)


def migrate(plan: EditPlan) -> None:
    traced = _traced_functions(plan.source)
    _string_callbacks(plan, traced)
    _eager_steps(plan, traced)
    _retracing(plan, traced)
    _repeated_creation(plan, traced)
    _eager_metrics(plan, traced)
    _eager_switch(plan)


def _calls(source: Source, *names: str) -> Iterator[ast.Call]:
    return (r.call for r in source.references.values() if r.call and r.name in names)


def _functions_named(source: Source, node: ast.AST | None) -> list[ast.AST]:
    """What `f` or `self.f` may stand for."""
    if isinstance(node, ast.Attribute) and dotted(node.value) == "self":
        return [function for function in source.nodes(ast.FunctionDef) if function.name == node.attr]
    function = source.definition(node)
    return [function] if isinstance(function, FUNCTIONS) else []


def _traced_functions(source: Source) -> dict[ast.AST, ast.expr]:
    """Each function that `tf.function` is given, with the decorator or call that does so."""
    traced: dict[ast.AST, ast.expr] = {}
    for function in source.nodes(ast.FunctionDef):
        for decorator in function.decorator_list:
            if _FUNCTION in (source.name_of(decorator), source.callee(decorator)):
                traced[function] = decorator
    for call in _calls(source, _FUNCTION):
        traced |= dict.fromkeys(_functions_named(source, Arguments(call, ("func",)).get("func")), call)
    return traced


def _within(source: Source, node: ast.AST) -> Iterator[ast.AST]:
    """The blocks round a node, up to its function."""
    for ancestor in source.ancestors(node):
        if isinstance(ancestor, FUNCTIONS):
            return
        yield ancestor


def _under_tape(source: Source, node: ast.AST) -> bool:
    items = (item for block in _within(source, node) if isinstance(block, ast.With) for item in block.items)
    return any(source.callee(item.context_expr) == "tensorflow.GradientTape" for item in items)


def _string_callbacks(plan: EditPlan, traced: dict[ast.AST, ast.expr]) -> None:
    source = plan.source
    for call in _calls(source, "tensorflow.py_function"):
        inputs = getattr(Arguments(call, ("func", "inp")).get("inp"), "elts", ())
        strings = [node for node in inputs if _is_text(source, node)]
        if strings and _is_differentiated(source, call, traced):
            cause = "The gradient of a `tf.py_function` with a string input raises in a `tf.function`"
            advice = "Bind the string with `functools.partial`, or use `tf.numpy_function` if no gradient is wanted."
            plan.report(call, "TFM501", cause, trap_fixes.bind_strings(plan, call, strings) or advice)


def _is_differentiated(source: Source, node: ast.AST, traced: dict[ast.AST, ast.expr], depth: int = 3) -> bool:
    scope = source.scope_of(node)
    if scope in traced and _under_tape(source, node):
        return True
    return depth > 0 and any(_is_differentiated(source, call, traced, depth - 1) for call in _callers(source, scope))


def _callers(source: Source, function: ast.AST) -> list[ast.Call]:
    return [call for call in source.nodes(ast.Call) if function in _functions_named(source, call.func)]


def _is_text(source: Source, node: ast.AST | None) -> bool:
    node = source.definition(node)
    if isinstance(node, ast.Call) and source.callee(node) in ("tensorflow.constant", "tensorflow.convert_to_tensor"):
        node = next(iter(node.args), None)
    if isinstance(node, ast.List):
        node = next(iter(node.elts), None)
    is_literal = isinstance(node, ast.JoinedStr) or isinstance(literal(node), str | bytes)
    return is_literal or source.callee(node) in ("tensorflow.as_string", "tensorflow.strings.join")


def _eager_steps(plan: EditPlan, traced: dict[ast.AST, ast.expr]) -> None:
    source = plan.source
    if not any(_calls(source, "tensorflow.GradientTape")):
        return
    for call in source.method_calls("apply_gradients", "apply"):
        if _is_update(source, call) and _runs_eagerly_in_loop(source, call, traced):
            advice = (
                trap_fixes.trace_step(plan, call) or "Put the step in a function, and decorate it with `@tf.function`."
            )
            plan.report(call, "TFM502", "This training step runs op by op, which is several times slower", advice)


def _is_update(source: Source, call: ast.Call) -> bool:
    assert isinstance(call.func, ast.Attribute)
    return call.func.attr == "apply_gradients" or kind_of(source, call.func.value) == "optimizer"


def _runs_eagerly_in_loop(source: Source, node: ast.AST, traced: dict[ast.AST, ast.expr], depth: int = 3) -> bool:
    scopes = [ancestor for ancestor in source.ancestors(node) if isinstance(ancestor, FUNCTIONS)]
    if any(scope in traced or getattr(scope, "decorator_list", None) for scope in scopes):
        return False
    callers = _callers(source, scopes[0]) if scopes else []
    if any(isinstance(block, _LOOPS) for block in _within(source, node)):
        return not any(source.scope_of(caller) in traced for caller in callers)
    return depth > 0 and any(_runs_eagerly_in_loop(source, caller, traced, depth - 1) for caller in callers)


def _retracing(plan: EditPlan, traced: dict[ast.AST, ast.expr]) -> None:
    source = plan.source
    for call in source.nodes(ast.Call) if traced else ():
        functions = [function for function in _functions_named(source, call.func) if _is_decorated(function, traced)]
        wrappers = [traced[function] for function in functions]
        if not wrappers or any(isinstance(w, ast.Call) and "input_signature" in Arguments(w) for w in wrappers):
            continue
        counters = {_counter(block) for block in _within(source, call) if isinstance(block, ast.For)}
        for value in (*call.args, *(keyword.value for keyword in call.keywords)):
            if isinstance(value, ast.Name) and value.id in counters:
                cause = f"`{ast.unparse(call.func)}` is traced again for each Python value of `{value.id}`"
                advice = f"Pass `tf.constant({value.id})`, or give the function an `input_signature`."
                fixed = len(functions) == 1 and trap_fixes.pass_tensor(plan, call, functions[0], value)
                plan.report(call, "TFM503", cause, fixed or advice)


def _is_decorated(function: ast.AST, traced: dict[ast.AST, ast.expr]) -> bool:
    return traced.get(function) in getattr(function, "decorator_list", ())


def _counter(loop: ast.For) -> str | None:
    over = dotted(loop.iter.func) if isinstance(loop.iter, ast.Call) else None
    if over == "enumerate" and isinstance(loop.target, ast.Tuple):
        return dotted(loop.target.elts[0])
    return dotted(loop.target) if over == "range" else None


def _repeated_creation(plan: EditPlan, traced: dict[ast.AST, ast.expr]) -> None:
    source = plan.source
    for wrapper in traced.values():
        in_loop = any(isinstance(block, _LOOPS) for block in _within(source, source.statement_of(wrapper)))
        if in_loop and _is_used_in_place(source, wrapper):
            cause = "A `tf.function` that is made in a loop is traced again in each round"
            plan.report(wrapper, "TFM504", cause, "Make it once, above the loop.")
    for call in (r.call for r in source.references.values() if r.call and _makes_weights(source, r.call)):
        blocks = list(_within(source, call))
        name = ast.unparse(call.func)
        if source.scope_of(call) in traced and not any(isinstance(block, ast.If | ast.IfExp) for block in blocks):
            cause = f"`{name}` makes new variables in each trace of a `tf.function`, which raises"
            plan.report(
                call, "TFM504", cause, trap_fixes.lift_layer(plan, call) or "Create it once, outside the function."
            )
        elif any(isinstance(block, _LOOPS) for block in blocks) and _under_tape(source, call):
            cause = f"`{name}` makes new variables in each step, so they are never trained"
            plan.report(call, "TFM504", cause, "Create it once, above the loop.")
        elif kind_of(source, call) == "model" and _is_refitted(blocks):
            cause = "A model that is made and run in each round of a loop is traced each time, and memory grows"
            plan.report(call, "TFM504", cause, "Reuse one model, or call `keras.backend.clear_session()` in the loop.")


def _is_used_in_place(source: Source, wrapper: ast.expr) -> bool:
    """False for functions that are collected, one for each item."""
    parent = source.parents[wrapper]
    if isinstance(parent, ast.Call):
        return parent.func is wrapper
    name = parent.name if isinstance(parent, ast.FunctionDef) else dotted(getattr(parent, "targets", [parent])[0])
    return any(dotted(call.func) == name for call in source.nodes(ast.Call) if name)


def _makes_weights(source: Source, call: ast.Call) -> bool:
    path = keras_path(source, call.func)
    has_weights = path.removeprefix("layers.").startswith(_WITH_WEIGHTS) or kind_of(source, call) == "model"
    return has_weights or path == "Variable" or source.callee(call) == "tensorflow.Variable"


def _is_refitted(blocks: list[ast.AST]) -> bool:
    loop = next((block for block in blocks if isinstance(block, _LOOPS)), None)
    methods = {node.attr for node in ast.walk(loop) if isinstance(node, ast.Attribute)} if loop else set()
    return not methods.isdisjoint(("fit", "predict")) and "clear_session" not in methods


def _eager_metrics(plan: EditPlan, traced: dict[ast.AST, ast.expr]) -> None:
    source = plan.source
    # Each function that Keras traces, with the calls of `compile` that name it.
    metrics: dict[ast.AST, list[ast.Call]] = defaultdict(list)
    for call in source.method_calls("compile"):
        arguments = Arguments(call)
        if literal(arguments.get("run_eagerly")) is True:
            return
        for value in (arguments.get("loss"), *getattr(arguments.get("metrics"), "elts", ())):
            for named in _functions_named(source, value):
                metrics[named].append(call)
    for function in source.nodes(ast.FunctionDef):
        if function.name in ("update_state", "result") and kind_of(source, source.parents[function]) == "metric":
            metrics[function] = []
    fixed: set[ast.Call] = set()
    for call in source.nodes(ast.Call) if metrics or traced else ():
        scope = source.scope_of(call)
        if (scope in metrics or scope in traced) and _needs_eager_tensor(source, call, scope):
            cause = f"`{ast.unparse(call.func)}` needs an eager tensor, and this code is traced"
            advice = trap_fixes.compile_eagerly(plan, metrics.get(scope, []), fixed)
            advice = advice or "Use TensorFlow ops, or wrap the Python part in `tf.numpy_function`."
            plan.report(call, "TFM506", cause, advice)


def _needs_eager_tensor(source: Source, call: ast.Call, function: ast.AST) -> bool:
    if getattr(call.func, "attr", "") == "numpy" and not call.args:
        return not any(isinstance(block, ast.If | ast.With | ast.Try) for block in _within(source, call))
    parameters = {argument.arg for argument in function.args.args} if isinstance(function, FUNCTIONS) else set()
    return source.callee(call).startswith("sklearn.metrics.") and any(dotted(arg) in parameters for arg in call.args)


def _eager_switch(plan: EditPlan) -> None:
    source = plan.source
    calls = sorted(_calls(source, *_EAGER_SWITCHES), key=lambda call: call.lineno)
    if not calls or any(isinstance(block, ast.If) for block in _within(source, calls[-1])):
        return
    if literal(Arguments(calls[-1], ("run_eagerly",)).get("run_eagerly")) is True:
        cause = "Every `tf.function` runs op by op from here on"
        plan.report(calls[-1], "TFM509", cause, "Remove the call when you are done debugging, or put it behind a flag.")
