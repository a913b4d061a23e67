"""numpy 1 made an array of objects from rows of unequal length, and let an array be compared with `[]`."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Reference, Source
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, origins_of
from tfmigrate.transforms.libraries.ranks import ranks_of

_HELPERS = f"{SUPPORT}.old_numpy"
_CONSTRUCTORS = ("numpy.array", "numpy.asarray")
# Functions that make an array of these positional arguments.
_CONVERTERS = {
    "numpy.random.choice": slice(0, 1),
    "numpy.random.permutation": slice(0, 1),
    "numpy.save": slice(1, 2),
    "numpy.savez": slice(1, None),
    "numpy.savez_compressed": slice(1, None),
    "numpy.shape": slice(0, 1),
}
# These are given lists such as a batch of targets, where some are a reward and some an array made from a prediction.
_OF_NUMBERS = tuple(f"numpy.{name}" for name in ["average", "max", "mean", "min", "reshape", "std", "sum"])
NAMES = (*_CONSTRUCTORS, *_CONVERTERS, *_OF_NUMBERS)
_OF_ANY_LENGTH = ("split", "findall", "tokenize", "word_tokenize", "neighbors", "nonzero", "where")
_WEIGHT_LISTS = ("get_weights", "gradients", "gradient", "trainable", "trainable_variables", "trainable_weights")


def migrate(plan: EditPlan) -> None:
    if not plan.source.uses("numpy"):
        return
    for reference in plan.source.references.values():
        if reference.call and reference.spelled in NAMES and reference not in plan.replaced:
            _conversion(plan, reference, reference.call)
    for comparison in plan.source.nodes(ast.Compare):
        _comparison(plan, comparison)


def _conversion(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    source = plan.source
    if reference.spelled in _CONSTRUCTORS:
        arguments = Arguments(call, ("values", "dtype", "other"))
        if call.args and arguments.complete and arguments.given.keys() <= {"values", "dtype"}:
            is_uneven = _has_mixed_ranks if "dtype" in arguments else _may_be_ragged
            if is_uneven(source, call.args[0]) and "object" not in ast.unparse(arguments.get("dtype") or ast.Pass()):
                plan.respell(reference, f"{_HELPERS}.{reference.spelled.removeprefix('numpy.')}")
        return
    named = [keyword.value for keyword in call.keywords if keyword.arg and "savez" in reference.spelled]
    is_uneven = _has_mixed_ranks if reference.spelled in _OF_NUMBERS else _may_be_ragged
    for value in (*call.args[_CONVERTERS.get(reference.spelled, slice(0, 1))], *named):
        if not isinstance(value, ast.Starred) and is_uneven(source, value):
            plan.replace(value, "{0}({1})", plan.spell(f"{_HELPERS}.asarray", value), value)


def _may_be_ragged(source: Source, node: ast.expr) -> bool:
    origins = origins_of(source)
    for whole in origins.of(node):
        if (last_name(whole) or getattr(whole, "attr", "")) in _WEIGHT_LISTS:
            return True
        rows = (row for item in origins.items(whole) for row in origins.of(item))
        if any(_is_uneven_row(source, row) for row in rows):
            return True
    return _has_mixed_ranks(source, node)


def _is_uneven_row(source: Source, row: ast.expr) -> bool:
    """Whether its length comes from the data, or it is a record such as (state, action, reward, next state)."""
    match row:
        case ast.ListComp(elt=inner, generators=[ast.comprehension(iter=values, ifs=conditions), *_]):
            return bool(conditions) or last_name(values) != "range" or _is_uneven_row(source, inner)
        case ast.List(elts=[]):
            return True
        case ast.Tuple(elts=fields) | ast.List(elts=fields):
            is_record = len(fields) > 3 and all(isinstance(field, ast.Name) for field in fields)
            return is_record or _has_mixed_ranks(source, row)
        case ast.Call(args=[_, values]) if last_name(row) == "map":
            return any(last_name(origin) in _OF_ANY_LENGTH for origin in origins_of(source).of(values))
    return last_name(row) in _OF_ANY_LENGTH and not source.callee(row).endswith("split")


def _has_mixed_ranks(source: Source, node: ast.expr) -> bool:
    origins, ranks = origins_of(source), ranks_of(source)
    for whole in origins.of(node):
        items = [item for item in origins.items(whole) if not isinstance(item, ast.Starred)]
        if len({ranks.of(item) + isinstance(item, ast.List) for item in items}) > 1 or _adds_to_another(items):
            return True
    return False


def _adds_to_another(items: list[ast.expr]) -> bool:
    """True for `r[k]` beside `r[k] + discount * q[k]`, wherever `q` comes from."""
    terms = {ast.unparse(item.left) for item in items if isinstance(item, ast.BinOp) and isinstance(item.op, ast.Add)}
    return bool(terms) and any(isinstance(item, ast.Subscript) and ast.unparse(item) in terms for item in items)


def _comparison(plan: EditPlan, comparison: ast.Compare) -> None:
    match comparison:
        case ast.Compare(left=value, ops=[ast.Eq() | ast.NotEq() as operator], comparators=[ast.List(elts=[])]):
            if _may_be_array(plan.source, value):
                helper = "is_empty_list" if isinstance(operator, ast.Eq) else "differs_from_empty_list"
                plan.replace(comparison, "{0}({1})", plan.spell(f"{_HELPERS}.{helper}", comparison), value)


def _may_be_array(source: Source, node: ast.expr) -> bool:
    """False only for what is never anything but a list. Such a test is mostly the start of an array that grows."""
    values = source.values_of(node)
    is_shape = any(word in ast.unparse(node) for word in ("shape", "list("))
    are_lists = (isinstance(value, ast.List | ast.ListComp) or literal(value) is None for value in values)
    return not is_shape and not (values and all(are_lists))
