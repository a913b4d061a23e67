"""Calls that numpy 2 and Python 3.11 reject, and that need more than a new name."""

import ast
import re
from collections.abc import Callable

from tfmigrate.analysis.tensorflow.names.source import Reference, Source
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.moved_names import report_gone, spell_member
from tfmigrate.transforms.libraries.origins import last_name, origins_of
from tfmigrate.transforms.libraries.ranks import ranks_of

Fix = Callable[[EditPlan, Reference, ast.Call], None]
FIXES: dict[str, Fix] = {}

# The parameters, and the call that gives the same result. {0} is numpy.
_REPLACEMENTS = {
    "numpy.alen": (("a",), "len({0}.atleast_1d({1}))"),
    "numpy.asscalar": (("a",), "{1:atom}.item()"),
    "numpy.msort": (("a",), "{0}.sort({1}, axis=0)"),
}
_ABSTRACT_TYPES = {"numpy.integer": "numpy.int64", "numpy.floating": "numpy.float64"}
_STACKING = "column_stack dstack hstack stack vstack"
_LAZY_SEQUENCES = ("map", "filter", "zip", "values", "keys", "items")
_SETS = ("set", "frozenset", "keys", "items", "nodes", "edges", "difference", "intersection", "union")
_INTEGER_ARRAYS = ("numpy.arange", "numpy.random.choice", "numpy.random.permutation", "numpy.random.randint")
# The parameters that have to be whole numbers.
_COUNTS = {
    "matplotlib.pyplot.subplot": "nrows ncols index",
    "numpy.linspace": "_ _ num",
    "numpy.logspace": "_ _ num",
    "random.randint": "a b",
    "random.randrange": "start stop",
}
_GIVE_FLOATS = ("np.ceil", "np.floor", "np.round", "sqrt")
RENAMED_METHODS = {"tostring": "tobytes", "isAlive": "is_alive"}
METHODS = (*RENAMED_METHODS, "argsort", "itemset", "ptp")


def _fixes(*names: str) -> Callable[[Fix], Fix]:
    def register(fix: Fix) -> Fix:
        FIXES.update(dict.fromkeys(names, fix))
        return fix

    return register


def migrate(plan: EditPlan) -> None:
    for reference in plan.source.references.values():
        if reference.call and reference.spelled in FIXES and Arguments(reference.call).complete:
            FIXES[reference.spelled](plan, reference, reference.call)
        elif reference.spelled == "numpy.cast":
            _cast(plan, reference)
        elif reference.spelled in _ABSTRACT_TYPES and _is_given_as_dtype(plan.source, reference.node):
            plan.respell(reference, _ABSTRACT_TYPES[reference.spelled])
    for call in plan.source.method_calls(*METHODS):
        _method(plan, call)


def _is_given_as_dtype(source: Source, node: ast.AST) -> bool:
    parent = source.parents[node]
    is_cast = isinstance(parent, ast.Call) and getattr(parent.func, "attr", "") == "astype"
    return is_cast or getattr(parent, "arg", "") == "dtype"


@_fixes(*_REPLACEMENTS)
def _replace(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    parameters, template = _REPLACEMENTS[reference.spelled]
    if value := Arguments(call, parameters).get(*parameters):
        plan.replace_call(reference, template, plan.spell("numpy", reference) if "{0}" in template else "", value)


@_fixes("numpy.asfarray")
def _as_float_array(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    arguments = plan.arguments(call, ("a", "dtype"))
    dtype = arguments.get("dtype")
    if dtype is None:
        arguments.add("dtype", plan.spell("numpy.float64", reference))
    if dtype is None or "float" in ast.unparse(dtype):
        plan.respell(reference, "numpy.asarray")


@_fixes("numpy.find_common_type")
def _common_type(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """Only the types of scalars were promoted by other rules."""
    match call.args:
        case [arrays, ast.List(elts=[]) | ast.Tuple(elts=[])]:
            plan.replace_call(reference, "{0}(*{1:atom})", plan.spell("numpy.result_type", reference), arrays)


@_fixes("numpy.in1d")
def _in1d(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    arguments = plan.arguments(call)
    arguments.rename("ar1", "element")
    arguments.rename("ar2", "test_elements")
    plan.respell(reference, "numpy.isin")
    plan.replace(call, "{0}.ravel()", call)


@_fixes("numpy.fromstring")
def _from_string(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """Without a separator it read bytes, and gave an array that may be written to."""
    arguments = plan.arguments(call, ("string", "dtype", "count", "sep"))
    if "sep" not in arguments or literal(arguments.get("sep")) == "":
        arguments.drop("sep")
        arguments.rename("string", "buffer")
        plan.respell(reference, "numpy.frombuffer")
        plan.replace(call, "{0}.copy()", call)


@_fixes("numpy.array")
def _array(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """`copy=False` meant "only if needed", and now means "never"."""
    if literal(Arguments(call).get("copy")) is not False:
        return
    arguments = plan.arguments(call)
    if arguments.given.keys().isdisjoint(("ndmin", "subok", "object")):
        arguments.drop("copy")
        plan.respell(reference, "numpy.asarray")
    elif copy := arguments.get("copy"):
        plan.replace(copy, "None")


@_fixes("numpy.reshape")
def _reshape(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    if "newshape" in (arguments := Arguments(call, ("a",))):
        if "a" in arguments and not arguments.is_positional("a") and len(call.keywords) == 2:
            plan.replace(call, "{0}({1}, {2})", call.func, arguments.get("a") or "", arguments.get("newshape") or "")
        else:
            plan.arguments(call).rename("newshape", "shape")


@_fixes("numpy.percentile", "numpy.quantile", "numpy.nanpercentile", "numpy.nanquantile")
def _percentile(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    plan.arguments(call).rename("interpolation", "method")


@_fixes(*(f"numpy.{name}" for name in _STACKING.split()))
def _stack(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """They now want a real sequence."""
    arrays = call.args[0] if call.args else None
    if isinstance(arrays, ast.GeneratorExp):
        plan.as_list(arrays)
    elif arrays and last_name(arrays) in _LAZY_SEQUENCES and not plan.source.callee(arrays):
        plan.replace(arrays, "list({0})", arrays)


@_fixes("numpy.sum")
def _sum(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """numpy handed a generator to the built-in `sum`, and ignored every other argument."""
    alone = len(call.args) == 1 and not call.keywords
    if alone and isinstance(call.args[0], ast.GeneratorExp):
        shadowed = plan.source.stores("sum", call) or reference.binding.local == "sum"
        plan.substitute(reference, plan.spell("builtins.sum", reference) if shadowed else "sum")


@_fixes("numpy.argsort", "numpy.argpartition")
def _order(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """numpy's vectorized sorts leave equal items in another order, which shows in rankings and in batches."""
    if plan.assume_tf1 and _is_plain_sort(call, 1 + (reference.spelled == "numpy.argpartition")):
        plan.respell(reference, f"{SUPPORT}.old_{reference.spelled}")


def _is_plain_sort(call: ast.Call, required: int) -> bool:
    return required <= len(call.args) <= required + 1 and all(keyword.arg == "axis" for keyword in call.keywords)


@_fixes("random.sample")
def _sample(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """It took a set as the tuple of its items."""
    if call.args and _is_set(plan.source, call.args[0]):
        plan.replace(call.args[0], "tuple({0})", call.args[0])


def _is_set(source: Source, node: ast.expr) -> bool:
    if last_name(node) in ("tuple", "list", "sorted"):
        return False
    for value in origins_of(source).of(node):
        while isinstance(value, ast.BinOp):
            value = value.left
        is_listed = last_name(source.parents.get(value)) in ("list", "sorted")
        is_set = isinstance(value, ast.Set | ast.SetComp) or (last_name(value) or getattr(value, "attr", "")) in _SETS
        if is_set and not is_listed:
            return True
    return False


@_fixes("random.seed", "random.Random")
def _seed(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """It took the hash of numpy's integers, which is their value."""
    source = plan.source
    for seed in call.args[:1]:
        made = (getattr(origin, "value", origin) for origin in origins_of(source).of(seed))
        if any(source.callee(maker) in _INTEGER_ARRAYS for maker in made):
            plan.replace(seed, "int({0})", seed)


@_fixes("numpy.loadtxt")
def _load_text(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """A delimiter is now one character, and no line end."""
    arguments = Arguments(call, ("fname", "dtype", "comments", "delimiter"))
    delimiter = literal(arguments.get("delimiter"))
    if isinstance(delimiter, str) and (len(delimiter) > 1 or delimiter == "\n"):
        plan.respell(reference, f"{SUPPORT}.old_numpy.loadtxt")


@_fixes("yaml.load", "yaml.load_all")
def _load_yaml(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    if len(call.args) == 1 and not call.keywords:
        plan.arguments(call).add("Loader", plan.spell("yaml.FullLoader", reference))


@_fixes("sklearn.metrics.mean_squared_error")
def _squared_error(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    if literal(Arguments(call).get("squared")) in (True, False):
        arguments = plan.arguments(call)
        if not literal(arguments.get("squared")):
            plan.substitute(reference, spell_member(plan, "sklearn.metrics.root_mean_squared_error", reference))
        arguments.drop("squared")


@_fixes("sklearn.preprocessing.MinMaxScaler")
def _scaler(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    if (
        isinstance(limits := Arguments(call, ("feature_range",)).get("feature_range"), ast.List)
        and len(limits.elts) == 2
    ):
        plan.replace(limits, "({0}, {1})", *limits.elts)


@_fixes("inspect.getargspec")
def _argument_names(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """The new function has more fields, so it will do only where one of the common ones is picked at once."""
    user = plan.source.parents[call]
    field = user.attr if isinstance(user, ast.Attribute) else literal(getattr(user, "slice", None))
    if field in ("args", "varargs", "defaults", 0, 1, 2, 3):
        plan.respell(reference, "inspect.getfullargspec")


@_fixes("cgi.escape")
def _escape(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    if len(call.args) == 1 and not call.keywords:
        plan.arguments(call).add("quote", "False")


@_fixes("numpy.load")
def _load(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """Up to 1.16.2 it read pickles unasked. Only code that plainly expects one is allowed to again."""
    arguments, user = Arguments(call, ("file",)), plan.source.parents[call]
    is_unwrapped = getattr(user, "attr", "") == "item" or getattr(getattr(user, "slice", None), "elts", None) == []
    if plan.assume_tf1 and (is_unwrapped or "encoding" in arguments or _names_a_pickle(arguments.get("file"))):
        allow_pickles(plan.arguments(call))


def allow_pickles(load: Arguments) -> None:
    if "allow_pickle" not in load and len(load.call.args) < 3:
        load.add("allow_pickle", "True")


@_fixes("numpy.set_printoptions")
def _print_options(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    threshold = Arguments(call).get("threshold")
    if threshold and ast.unparse(threshold).lower().strip("')").endswith("nan"):
        plan.replace(threshold, plan.spell("sys.maxsize", call))


@_fixes("numpy.unique")
def _unique(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """The inverse was flat, and now has the shape of the input."""
    arguments = Arguments(call)
    is_asked = "return_inverse" in arguments and "axis" not in arguments and plan.assume_tf1
    if is_asked and call.args and ranks_of(plan.source).of(call.args[0]) > 1:
        plan.replace(call.args[0], "{0}({1})", plan.spell("numpy.ravel", reference), call.args[0])


@_fixes(*_COUNTS)
def _whole_numbers(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    """They took a float."""
    parameters = _COUNTS[reference.spelled].split()
    arguments = Arguments(call, parameters)
    for count in filter(None, (arguments.get(name) for name in parameters if name != "_")):
        if any(_is_float(origin) for origin in origins_of(plan.source).of(count)):
            plan.replace(count, "int({0})", count)


def _is_float(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Div) or _is_float(node.left) or _is_float(node.right)
    return isinstance(literal(node), float) or ast.unparse(getattr(node, "func", node)).endswith(_GIVE_FLOATS)


def _cast(plan: EditPlan, reference: Reference) -> None:
    """`np.cast[dtype](x)`."""
    lookup = plan.source.parents[reference.node]
    call = plan.source.parents[lookup]
    if isinstance(lookup, ast.Subscript) and isinstance(call, ast.Call) and call.func is lookup and len(call.args) == 1:
        plan.replaced.add(reference)
        plan.replace(call, "{0}({1}).astype({2})", plan.spell("numpy.asarray", reference), call.args[0], lookup.slice)


def _method(plan: EditPlan, call: ast.Call) -> None:
    """The receiver's type is unknown, so these go by a name that no other common class has."""
    method = call.func
    assert isinstance(method, ast.Attribute)
    if method.attr in RENAMED_METHODS:
        if not call.args and not call.keywords:
            plan.rename_attribute(method, RENAMED_METHODS[method.attr])
    elif not plan.source.uses("numpy"):
        return
    elif method.attr == "argsort":
        if plan.assume_tf1 and _is_plain_sort(call, 0):
            plan.method_to_function(call, plan.spell(f"{SUPPORT}.old_numpy.argsort", call))
    elif method.attr == "itemset":
        report_gone(plan, call, "The array method `itemset`", "Assign to the item: `array[index] = value`.")
    else:
        plan.method_to_function(call, plan.spell("numpy.ptp", call))


def _names_a_pickle(path: ast.expr | None) -> bool:
    """`numpy.save` ends a name in `.npy` or `.npz`, so a file with another ending was written otherwise."""
    match path:
        case ast.BinOp(_, ast.Add(), ending) | ast.BinOp(ending, ast.Mod()) | ast.JoinedStr([*_, ending]):
            return _names_a_pickle(ending)
        case ast.Call(ast.Attribute(ending, "format")) | ast.Call(ast.Attribute(_, "join"), [_, *_, ending]):
            return _names_a_pickle(ending)
    return bool(re.search(r"\.(?!np[yz]$)[a-z]+$", str(literal(path))))
