"""numpy 2.4 no longer takes an array of one element for a number.

Where the file shows that a value has axes it is squeezed. `doubtful_numbers` takes the rest.
"""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, origins_of
from tfmigrate.transforms.libraries.plain_values import plain_values_of
from tfmigrate.transforms.libraries.ranks import ALWAYS_MATRICES, ELEMENTWISE, ranks_of

_FIELD = re.compile(r"%[-+ #0-9.]*([a-zA-Z%])")
_MATH = re.compile(r"math\.(a?(cos|sin|tan)h?|atan2|ceil|exp|fabs|floor|isinf|isnan|log(2|10)?|pow|sqrt)|numpy\.arange")
_BLANK_ARRAYS = ("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.full")
_LOGGING = ("debug", "error", "info", "warn", "warning")


def migrate(plan: EditPlan) -> None:
    source, ranks = plan.source, ranks_of(plan.source)
    targets = {value: target for target, value in stores(source)} if source.uses("numpy") else {}
    for value in (*numbers(source), *targets):
        if isinstance(value, ast.Starred) or last_name(value) == "number" or not ranks.of(value):
            continue
        if not is_traced(source, value) and (value not in targets or _is_element(source, targets[value])):
            # A matrix keeps both its axes when it is squeezed.
            array = f"{plan.spell('numpy.asarray', value)}({{1}})" if _may_be_matrix(source, value) else "{1}"
            plan.replace(value, f"{{0}}({array})", plan.spell("numpy.squeeze", value), value)


def leaves(source: Source, value: ast.expr) -> set[ast.expr]:
    """The origins of the operands, apart from plain numbers."""
    seen: set[ast.expr] = set()
    pending = [value]
    while pending:
        new = [origin for origin in origins_of(source).of(pending.pop()) if origin not in seen]
        seen.update(new)
        pending += [operand for origin in new for operand in _operands(source, origin)]
    return {leaf for leaf in seen if not _operands(source, leaf) and not plain_values_of(source).is_count(leaf)}


def _operands(source: Source, node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Call) and last_name(node) in ELEMENTWISE and package_of(source.callee(node)) == "numpy":
        return node.args
    return [node.left, node.right] if isinstance(node, ast.BinOp) else []


@lru_cache(maxsize=2)
def fetches(source: Source) -> set[ast.expr]:
    origins = origins_of(source)
    runs = [call for call in source.nodes(ast.Call) if last_name(call) in ("run", "eval", "numpy", "to_numpy")]
    wholes = [whole for run in runs for whole in origins.of(run) if whole is not run]
    return {*wholes, *(part for whole in wholes for item in origins.items(whole) for part in origins.of(item))}


def _may_be_matrix(source: Source, node: ast.expr) -> bool:
    made = (last_name(call) for call in source.nodes(ast.Call))
    return ranks_of(source).of(node) == 2 and not ALWAYS_MATRICES.isdisjoint(made)


def numbers(source: Source) -> Iterator[ast.expr]:
    """The expressions that have to be one number."""
    for call in source.nodes(ast.Call):
        if getattr(call.func, "id", "") in ("int", "float") and len(call.args) == 1:
            yield call.args[0]
        elif _MATH.fullmatch(source.callee(call)):
            yield from call.args
        elif last_name(call) in _LOGGING and len(call.args) > 1:
            yield from _formatted(_text(source, call.args[0]), call.args[1:])
        yield from (keyword.value for keyword in call.keywords if keyword.arg == "simple_value")
    for node in source.nodes(ast.BinOp):
        if isinstance(node.op, ast.Mod) and (text := _text(source, node.left)):
            yield from _formatted(text, _filling(node))


def _filling(formatting: ast.BinOp) -> list[ast.expr]:
    return formatting.right.elts if isinstance(formatting.right, ast.Tuple) else [formatting.right]


def _formatted(text: str, values: list[ast.expr]) -> Iterator[ast.expr]:
    kinds = [kind for kind in _FIELD.findall(text) if kind != "%"]
    if len(kinds) == len(values):
        yield from (value for kind, value in zip(kinds, values, strict=True) if kind in "diefgEFG")


def _text(source: Source, node: ast.expr) -> str:
    """A format that is written out, in place or under a name. Empty for any other value."""
    match source.definition(node):
        case ast.Constant(value=str(text)):
            return text
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(glue)), attr="join"), args=[ast.List() as parts]):
            texts = [piece for part in parts.elts if isinstance(piece := literal(part), str)]
            return glue.join(texts) if len(texts) == len(parts.elts) else ""
    return ""


def stores(source: Source) -> Iterator[tuple[ast.Subscript, ast.expr]]:
    """Each subscript that is assigned to, with its value."""
    for target in source.nodes(ast.Subscript):
        match source.parents[target]:
            case ast.Assign(targets=[only], value=value) | ast.AugAssign(target=only, value=value) if only is target:
                yield target, value


def _split(target: ast.expr) -> tuple[ast.expr, list[ast.expr]]:
    keys: list[ast.expr] = []
    while isinstance(target, ast.Subscript):
        keys += target.slice.elts if isinstance(target.slice, ast.Tuple) else [target.slice]
        target = target.value
    return target, keys


def _is_element(source: Source, target: ast.expr) -> bool:
    """`squeeze` would harm a value for a row or a list, so here a guess at the target is not enough."""
    target, keys = _split(target)
    bound = source.values_of(target)
    if not bound or any(isinstance(value, ast.arg) for value in bound) or not all(_is_index(source, k) for k in keys):
        return False
    return {_axes(source, made) for made in origins_of(source).of(target)} == {len(keys)}


def _axes(source: Source, made: ast.AST) -> int | None:
    """Those of a new array of numbers, if its call shows them."""
    if not isinstance(made, ast.Call) or source.callee(made) not in _BLANK_ARRAYS or not made.args:
        return None
    if re.search("""object|['"]O['"]""", ast.unparse(made)):
        return None
    shape = made.args[0]
    if isinstance(shape, ast.Tuple | ast.List):
        return None if any(isinstance(size, ast.Starred) for size in shape.elts) else len(shape.elts)
    sizes = (node for origin in origins_of(source).of(shape) for node in (shape, origin))
    return None if any(_may_be_shape(size) for size in sizes) else 1


def _may_be_shape(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _may_be_shape(node.left) or _may_be_shape(node.right)
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Slice)
    named = last_name(node) or getattr(node, "attr", "") or getattr(node, "id", "")
    return isinstance(node, ast.Tuple | ast.List | ast.ListComp) or bool(re.search("shape|dims|tuple|list", named))


def _is_index(source: Source, key: ast.expr) -> bool:
    """A whole number, or the counter of a loop."""
    match key:
        case ast.BinOp(left=left, right=right):
            return _is_index(source, left) or _is_index(source, right)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _is_index(source, operand)
        case ast.Name():
            return all(_counts(origin) for origin in origins_of(source).of(key))
    return type(literal(key)) is int


def _counts(origin: ast.expr) -> bool:
    match origin:
        case ast.Subscript(value=ast.Subscript(value=values), slice=ast.Constant(value=0)):
            return last_name(values) == "enumerate"
        case ast.Subscript(value=values):
            return last_name(values) in ("range", "arange", "trange")
    return type(literal(origin)) is int


def is_traced(source: Source, node: ast.expr) -> bool:
    """AutoGraph makes a cast of `float`, and numpy cannot read a traced tensor."""
    functions = (parent for parent in source.ancestors(node) if isinstance(parent, ast.FunctionDef))
    decorators = (getattr(decorator, "func", decorator) for f in functions for decorator in f.decorator_list)
    return any(source.name_of(decorator) == "tensorflow.function" for decorator in decorators)
