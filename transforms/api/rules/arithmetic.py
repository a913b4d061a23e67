"""Ops whose result depends on a dtype or a rank. They become plain TF2 where the text proves that it is equal."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Reference, Source
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.api.signatures import refuse
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.ranks import ranks_of

CASTS = {
    "to_bfloat16": "bfloat16",
    "to_complex64": "complex64",
    "to_complex128": "complex128",
    "to_double": "float64",
    "to_float": "float32",
    "to_int32": "int32",
    "to_int64": "int64",
}
_ALWAYS_FLOAT = ("exp", "log", "norm", "rsqrt", "sigmoid", "softmax", "sqrt", "tanh", "to_double", "to_float")
_KEEPS_DTYPE = ("abs", "add", "matmul", "multiply", "reduce_max", "reduce_mean", "reduce_sum", "square", "subtract")
_PREDICATES = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal", "is_nan", "is_inf", "is_finite")
_KEEPS_SHAPE = ("abs", "exp", "log", "negative", "ones_like", "sqrt", "square", "zeros_like")


def op_name(source: Source, node: ast.AST | None) -> str:
    """The last part of the name of the TensorFlow function that a node calls, or ""."""
    callee = source.callee(node)
    return callee.rpartition(".")[2] if callee.startswith("tensorflow.") else ""


@rule(*CASTS)
def cast(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    dtype = CASTS[reference.name.rpartition(".")[2]]
    arguments.add("dtype", plan.spell(f"tensorflow.{dtype}", reference))
    return "cast"


def cast_function(plan: EditPlan, reference: Reference, name: str) -> None:
    """For a cast that is passed on as a function."""
    cast, dtype = (plan.spell(f"tensorflow.{member}", reference) for member in ("cast", CASTS[name]))
    plan.substitute(reference, f"lambda x, name=None: {cast}(x, {dtype}, name)")


@rule("div")
def div(plan: EditPlan, reference: Reference, arguments: Arguments) -> str | None:
    if _is_float(plan.source, arguments.get("x")) or _is_float(plan.source, arguments.get("y")):
        return "divide"
    plan.respell(reference, f"{SUPPORT}.ops.div")
    return None


def _is_float(source: Source, node: ast.expr | None) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_float(source, node.left) or _is_float(source, node.right)
    if not isinstance(node, ast.Call):
        return isinstance(literal(node), float)
    name, arguments = op_name(source, node), Arguments(node, ("x", "dtype"))
    if name == "cast":
        return source.name_of(arguments.get("dtype")).startswith("tensorflow.float")
    return name in _ALWAYS_FLOAT or (name in _KEEPS_DTYPE and _is_float(source, arguments.get("x")))


@rule("where")
def where(plan: EditPlan, reference: Reference, arguments: Arguments) -> str | None:
    """TF1 let a vector of conditions pick whole rows, where TF2 broadcasts it over columns."""
    condition, source = arguments.get("condition"), plan.source
    tested: list[ast.expr] = []
    if isinstance(condition, ast.Compare):
        tested = [condition.left, *condition.comparators]
    elif isinstance(condition, ast.Call) and op_name(source, condition) in _PREDICATES:
        tested = condition.args
    choices = {_shape_giver(source, value) for value in (arguments.get("x"), arguments.get("y")) if value}
    if not choices or choices & {_shape_giver(source, value) for value in tested}:
        return "where"
    plan.respell(reference, f"{SUPPORT}.ops.where")
    return None


def _shape_giver(source: Source, node: ast.expr) -> str:
    """The text of the innermost expression that is sure to have the node's shape."""
    if isinstance(node, ast.Call) and node.args and op_name(source, node) in _KEEPS_SHAPE:
        return _shape_giver(source, node.args[0])
    if isinstance(node, ast.UnaryOp):
        return _shape_giver(source, node.operand)
    if isinstance(node, ast.BinOp) and isinstance(node.left, ast.Constant) != isinstance(node.right, ast.Constant):
        return _shape_giver(source, node.right if isinstance(node.left, ast.Constant) else node.left)
    return ast.dump(node)


@rule("constant", mostly_unchanged=True)
def constant(plan: EditPlan, reference: Reference, arguments: Arguments) -> str | None:
    """TF1 filled a shape that was too large with the last value."""
    value, shape = arguments.get("value"), arguments.get("shape")
    if isinstance(value, ast.List) and isinstance(shape, ast.List | ast.Tuple):
        sizes = [literal(size) for size in shape.elts]
        flat = all(isinstance(item, ast.Constant | ast.UnaryOp) for item in value.elts)
        total = 1
        for size in sizes:
            total *= size if isinstance(size, int) else 0
        if flat and 1 < len(value.elts) < total:
            refuse(plan, reference, "is given fewer values than its shape holds", "Repeat the last value to fill it.")
    elif value and shape and "shape" not in ast.unparse(shape) and ranks_of(plan.source).of(value):
        arguments.drop("verify_shape")
        plan.respell(reference, f"{SUPPORT}.ops.constant")
        return None
    return "constant"


@rule("ones_initializer", "zeros_initializer", mostly_unchanged=True)
def fixed_initializer(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    arguments.drop("dtype")  # the variable's own dtype always took precedence
    return "ones_initializer" if "ones" in reference.name else "zeros_initializer"


@rule("set_random_seed", "random.set_random_seed")
def set_seed(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    cause = "TF2 draws other random numbers than TF1 from the same seed"
    advice = "Runs are still repeatable. If you keep reference values, record them again."
    plan.report(reference.node, "TFM206", cause, advice)
    return "random.set_seed"
