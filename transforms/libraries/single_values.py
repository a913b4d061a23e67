"""numpy 2.4 no longer takes an array of one element for a number.

Where the file shows that a value has axes it is squeezed. Where it cannot be told, a helper looks at run time.
"""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, name_of, origins_of
from tfmigrate.transforms.libraries.plain_values import plain_values_of
from tfmigrate.transforms.libraries.ranks import ALWAYS_MATRICES, ELEMENTWISE, ranks_of

_NUMBER = f"{SUPPORT}.old_numpy.number"
_FIELD = re.compile(r"%[-+ #0-9.]*([a-zA-Z%])")
_MATH = re.compile(r"math\.(a?(cos|sin|tan)h?|atan2|ceil|exp|fabs|floor|isinf|isnan|log(2|10)?|pow|sqrt)|numpy\.arange")
_BLANK_ARRAYS = ("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.full")
_LOGGING = ("debug", "error", "info", "warn", "warning")
# What is fetched under such a name has no axes, unless the file shows that it has.
_USUALLY_NUMBERS = re.compile(r"(?i)loss|cost|acc|err|step|epoch|rate|lr|mean|norm|perplex|entropy|kl|mse|auc|elbo|lb")
_LOOKED_UP = re.compile(r"\bget_(collection|tensor_by_name)\(")
_PREDICTS = re.compile(r"(?i)predict|infer|forward|reward|value|prob|(^|_)(act(ion)?|[qv]|output|estimate)s?($|_)")


def migrate(plan: EditPlan) -> None:
    source, ranks = plan.source, ranks_of(plan.source)
    stores = {value: target for target, value in _stores(source)}
    for value in (*numbers(source), *stores):
        if isinstance(value, ast.Starred) or last_name(value) == "number" or _is_traced(source, value):
            continue
        target = stores.get(value)
        if ranks.of(value) and (target is None or _is_element(source, target)):
            # A matrix keeps both its axes when it is squeezed.
            array = f"{plan.spell('numpy.asarray', value)}({{1}})" if _may_be_matrix(source, value) else "{1}"
            plan.replace(value, f"{{0}}({array})", plan.spell("numpy.squeeze", value), value)
        elif plan.assume_tf1 and (
            _may_fill_an_element(source, target, value)
            if target
            else _is_fetched(source, value) or _is_passed_item(source, value) or _is_predicted(source, value)
        ):
            as_number(plan, value)


def as_number(plan: EditPlan, value: ast.expr) -> None:
    plan.replace(value, "{0}({1})", plan.spell(_NUMBER, value), value)


def _may_fill_an_element(source: Source, target: ast.expr, value: ast.expr) -> bool:
    """Were the target a row after all, a number would fill it just as the array did."""
    array, keys = _split(target)
    if any(isinstance(key, ast.Slice) or literal(key) is None or literal(key, 0) is ... for key in keys):
        return False
    made = origins_of(source).of(array)
    axes = {2 if last_name(origin).startswith("predict") else _axes(source, origin) for origin in made}
    if axes != {len(keys)} or source.callee(value) in _BLANK_ARRAYS or any(ranks_of(source).of(key) for key in keys):
        return False
    return bool(ranks_of(source).of(value)) or any(_comes_from_outside(source, leaf) for leaf in leaves(source, value))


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


def _comes_from_outside(source: Source, leaf: ast.expr) -> bool:
    """A parameter, a fetch, or the result of a function that this file does not have."""
    while isinstance(leaf, ast.Subscript) and leaf not in source.parents:  # It was unpacked.
        leaf = leaf.value
    is_own = isinstance(leaf, ast.Call) and package_of(source.callee(leaf)) == "numpy"
    return leaf in fetches(source) or (isinstance(leaf, ast.Name | ast.Call) and not is_own)


def _is_fetched(source: Source, value: ast.expr) -> bool:
    """Whether it may be made from a tensor whose shape the file does not show."""
    if not fetches(source) or _USUALLY_NUMBERS.search(ast.unparse(value)):
        return False
    for leaf in leaves(source, value):
        whole = leaf
        while isinstance(whole, ast.Subscript) and not isinstance(whole.slice, ast.Tuple):
            whole = whole.value
        for tensor in fetches(source).intersection([leaf, *origins_of(source).of(whole)]):
            is_hidden = _is_foreign(source, tensor) or _LOOKED_UP.search(ast.unparse(tensor))
            if is_hidden and not _USUALLY_NUMBERS.search(ast.unparse(tensor)):
                return True
    return False


def _is_predicted(source: Source, value: ast.expr) -> bool:
    """Whether it is what a model in another file says of some input, which mostly has an axis for the batch."""
    calls = (leaf for leaf in origins_of(source).of(value) if isinstance(leaf, ast.Call) and leaf.args)
    return any(_PREDICTS.search(last_name(call)) and _is_foreign(source, call) for call in calls)


def _is_passed_item(source: Source, value: ast.expr) -> bool:
    """Whether a `%f` gets an item of what another file passes, such as a row of a fetched column."""
    user = next(parent for parent in source.ancestors(value) if not isinstance(parent, ast.Tuple))
    if not isinstance(user, ast.BinOp) or value not in _formatted(_text(source, user.left), _filling(user), "efgEFG"):
        return False
    items = (leaf for leaf in leaves(source, value) if not _USUALLY_NUMBERS.search(ast.unparse(leaf)))
    return any(name_of(whole).endswith("?") for item in items for whole in _wholes(source, item))


def _wholes(source: Source, item: ast.expr) -> set[ast.expr]:
    """All that it may be an item of, at any depth. What is kept under a text is mostly a setting."""
    found: set[ast.expr] = set()
    pending = [item]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Subscript) and not (node in source.parents and isinstance(literal(node.slice), str)):
            new = set(origins_of(source).of(node.value)) - found
            pending += new
            found |= new
    return found


def _is_foreign(source: Source, tensor: ast.expr) -> bool:
    """True for `model.value` and `model.predict(x)`, where another file has the model."""
    member = tensor.func if isinstance(tensor, ast.Call) else tensor
    if not isinstance(member, ast.Attribute) or name_of(member.value) == "self":
        return False
    makers = {package_of(source.callee(owner)) for owner in origins_of(source).of(member.value)}
    is_passed = any(name_of(owner).endswith("?") for owner in origins_of(source).of(member.value))
    return is_passed or bool(makers - {"", "keras", "numpy", "tensorflow", SUPPORT})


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


def _formatted(text: str, values: list[ast.expr], wanted: str = "diefgEFG") -> Iterator[ast.expr]:
    kinds = [kind for kind in _FIELD.findall(text) if kind != "%"]
    if len(kinds) == len(values):
        yield from (value for kind, value in zip(kinds, values, strict=True) if kind in wanted)


def _text(source: Source, node: ast.expr) -> str:
    """A format that is written out, in place or under a name. Empty for any other value."""
    match source.definition(node):
        case ast.Constant(value=str(text)):
            return text
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(glue)), attr="join"), args=[ast.List() as parts]):
            texts = [piece for part in parts.elts if isinstance(piece := literal(part), str)]
            return glue.join(texts) if len(texts) == len(parts.elts) else ""
    return ""


def _stores(source: Source) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each subscript that is assigned to, with its value."""
    for target in source.nodes(ast.Subscript) if source.uses("numpy") else ():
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


def _is_traced(source: Source, node: ast.expr) -> bool:
    """AutoGraph makes a cast of `float`, and numpy cannot read a traced tensor."""
    functions = (parent for parent in source.ancestors(node) if isinstance(parent, ast.FunctionDef))
    decorators = (getattr(decorator, "func", decorator) for f in functions for decorator in f.decorator_list)
    return any(source.name_of(decorator) == "tensorflow.function" for decorator in decorators)
