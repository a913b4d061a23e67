"""numpy 1 made an array of objects from rows of unequal length, and let an array be compared with `[]`."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.source import Reference, Source, package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, name_of, origins_of
from tfmigrate.transforms.libraries.plain_values import plain_values_of
from tfmigrate.transforms.libraries.ranks import ELEMENTWISE, ranks_of, words

_HELPERS = f"{SUPPORT}.old_numpy"
_CONSTRUCTORS = ("numpy.array", "numpy.asarray", "numpy.asanyarray")
# Functions that make an array of these positional arguments, and that are often given rows of unequal length.
_CONVERTERS = {
    "numpy.append": slice(0, 2),
    "numpy.array_split": slice(0, 1),
    "numpy.delete": slice(0, 1),
    "numpy.random.choice": slice(0, 1),
    "numpy.random.permutation": slice(0, 1),
    "numpy.save": slice(1, 2),
    "numpy.savez": slice(1, None),
    "numpy.savez_compressed": slice(1, None),
    "numpy.sort": slice(0, 1),
    "numpy.unique": slice(0, 1),
}
# These seldom are, so the file has to show it.
_SELDOM_RAGGED = tuple(f"numpy.{name}" for name in ["copy", "ndim", "shape", "size", "split", "take"])
# These are given lists such as a batch of targets, where some are a reward and some an array made from a prediction.
_OF_NUMBERS = tuple(
    f"numpy.{name}"
    for name in words("argmax argmin average cumsum expand_dims float32 max mean min reshape squeeze std sum var")
)
_JOINING = ("numpy.concatenate", "numpy.hstack", "numpy.vstack")
NAMES = (*_CONSTRUCTORS, *_CONVERTERS, *_SELDOM_RAGGED, *_OF_NUMBERS, *_JOINING)
# What an array of objects cannot do, or is never asked to.
_NUMERIC_METHODS = words("argmax astype dot max mean min ravel reshape squeeze std sum swapaxes")
_NUMERIC_FUNCTIONS = _NUMERIC_METHODS | ELEMENTWISE - {"copy", "transpose"} | words("expand_dims imshow matmul plot")
_OF_SINGLE_THINGS = re.compile(r"(?i)ind(?:ex|ices|s)|idx|\bi_|ids?\b|action|label|class|node|item|user|file|set\b")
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
    source, name = plan.source, reference.spelled
    if name in _CONSTRUCTORS:
        arguments = Arguments(call, ("values", "dtype", "other"))
        is_plain = call.args and arguments.complete and arguments.given.keys() <= {"values", "dtype"}
        if is_plain and _needs_helper(plan, call, call.args[0], arguments.get("dtype")):
            plan.respell(reference, f"{_HELPERS}.{name.removeprefix('numpy.')}")
        return
    named = [keyword.value for keyword in call.keywords if keyword.arg and "savez" in name]
    values = [*call.args[_CONVERTERS.get(name, slice(0, 1))], *named]
    if name in _JOINING:
        values = [part for value in values for part in getattr(value, "elts", ())]
    for value in (value for value in values if not isinstance(value, ast.Starred)):
        is_shown = _has_mixed_ranks(source, value) if name in _OF_NUMBERS else _may_be_ragged(source, value)
        if is_shown or (name in _CONVERTERS and plan.assume_tf1 and _is_doubtful(source, name, value)):
            plan.replace(value, "{0}({1})", plan.spell(f"{_HELPERS}.rows", value), value)


def _needs_helper(plan: EditPlan, call: ast.Call, values: ast.expr, dtype: ast.expr | None) -> bool:
    source = plan.source
    if dtype:
        return "object" not in ast.unparse(dtype) and _has_mixed_ranks(source, values)
    if _may_be_ragged(source, values):
        return True
    return plan.assume_tf1 and not plain_values_of(source).is_rectangular(values) and not _is_computed_on(source, call)


def _is_doubtful(source: Source, function: str, value: ast.expr) -> bool:
    plain = plain_values_of(source)
    if plain.is_count(value) or plain.is_rectangular(value):
        return False
    if function in ("numpy.sort", "numpy.unique"):  # They are nearly always given numbers or words.
        origins = origins_of(source)
        rows = (row for whole in origins.of(value) for item in origins.items(whole) for row in origins.of(item))
        return any(last_name(row) in ("tuple", "list", "sorted") for row in rows)
    if function in ("numpy.append", "numpy.delete"):  # They are nearly always given arrays.
        made = (origin for origin in origins_of(source).of(value) if isinstance(origin, ast.List | ast.ListComp))
        return any(origins_of(source).items(whole) and not plain.is_rectangular(whole) for whole in made)
    return "save" in function or not _OF_SINGLE_THINGS.search(ast.unparse(value))


def _is_computed_on(source: Source, array: ast.expr) -> bool:
    """Whether the new array is used as one of numbers, at once or under the name that it gets."""
    holder = source.parents[array]
    if not isinstance(holder, ast.Assign) or not isinstance(target := holder.targets[0], ast.Name):
        return _is_numeric_use(source, array)
    uses = (name for name in source.nodes(ast.Name) if name.id == target.id and isinstance(name.ctx, ast.Load))
    return any(_is_numeric_use(source, use) and origins_of(source).of(use) == [array] for use in uses)


def _is_numeric_use(source: Source, use: ast.expr) -> bool:
    match source.parents[use]:
        case ast.BinOp() | ast.AugAssign():
            return True
        case ast.Attribute(attr=method):
            return method in _NUMERIC_METHODS
        case ast.Subscript(value=whole, slice=ast.Tuple(elts=keys)) if whole is use:
            return len(keys) > 2 or any(literal(key) is None or name_of(key) == "newaxis" for key in keys)
        case ast.Call() as call:
            return last_name(call) in _NUMERIC_FUNCTIONS or package_of(source.callee(call)) == "tensorflow"
        case ast.Dict() as feed:
            return last_name(source.parents[feed]) == "run" or getattr(source.parents[feed], "arg", "") == "feed_dict"
    return False


def _may_be_ragged(source: Source, node: ast.expr) -> bool:
    """Whether the file shows a reason to think so."""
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
