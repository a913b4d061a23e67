"""Code that numpy 2 still accepts, and gives another meaning."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, name_of, origins_of
from tfmigrate.transforms.libraries.plain_values import plain_values_of
from tfmigrate.transforms.libraries.ranks import REDUCING, ranks_of
from tfmigrate.transforms.libraries.single_values import fetches, leaves, stores

# `from numpy import *` now brings these too, and numpy's `max(a, b)` takes `b` for an axis.
_NEWLY_HIDDEN = ("abs", "bool", "max", "min", "pow", "round")
_GIVE_FLOAT64 = tuple(f"numpy.{name}" for name in ("exp", "float64", "log", "log2", "power", "prod", "sqrt"))
_FLOAT32 = re.compile(r"float32|floatX")
_GIVE_PLAIN = ("float", "int", "bool", "str", "len", "format", "tolist", "item", "as_list", "decode", "join", "tuple")
_TEXT_MAKERS = ("print", "pprint", "str", "repr", "format", "info")


def migrate(plan: EditPlan) -> None:
    _keep_builtins(plan)
    if not plan.assume_tf1:
        return
    _keep_plain_printing(plan)
    _keep_json_numbers(plan)
    if plan.source.uses("numpy"):
        may_widen = any(use.spelled in _GIVE_FLOAT64 for use in plan.source.references.values())
        for operation in plan.source.nodes(ast.BinOp) if may_widen else ():
            _keep_float32(plan, operation)
        for subscript in plan.source.nodes(ast.Subscript):
            if name_of(subscript.value) not in ("loc", "iloc", "ix") and _is_nested_list(plan.source, subscript.slice):
                plan.replace(
                    subscript.slice, "{0}({1})", plan.spell(f"{SUPPORT}.old_numpy.index", subscript), subscript.slice
                )


def _keep_builtins(plan: EditPlan) -> None:
    source = plan.source
    for star in (binding for binding in source.bindings if (binding.local, binding.target) == ("*", "numpy")):
        names = [name for name in _NEWLY_HIDDEN if name in source.used_names and not source.stores(name, source.tree)]
        if "pow" in names and star.statement and any((b.local, b.target) == ("*", "math") for b in source.bindings):
            names.remove("pow")
            plan.insert_after(star.statement, "from math import pow")
        if names and star.statement:
            plan.insert_after(star.statement, f"from builtins import {', '.join(names)}")


def _keep_float32(plan: EditPlan, operation: ast.BinOp) -> None:
    """`weights / np.sqrt(n)` stayed float32. A float64 start makes a variable that the other tensors do not fit."""
    source = plan.source
    for array, number in ((operation.left, operation.right), (operation.right, operation.left)):
        if _is_float32(source, array) and _is_float64_number(source, number):
            plan.replace(number, "{0}({1})", plan.spell(f"{SUPPORT}.old_numpy.weak", number), number)


def _is_float32(source: Source, node: ast.expr) -> bool:
    for origin in origins_of(source).of(node):
        is_made = last_name(origin) == "astype" or source.callee(origin).startswith("numpy.")
        if isinstance(origin, ast.Call) and is_made:
            types = [*origin.args[-1:], *(keyword.value for keyword in origin.keywords)]
            if any(_FLOAT32.fullmatch(name_of(kind) or str(literal(kind))) for kind in types):
                return True
    return False


def _is_float64_number(source: Source, node: ast.expr) -> bool:
    def is_numpys(value: ast.expr) -> bool:
        return any(source.callee(part) in _GIVE_FLOAT64 for part in ast.walk(value))

    origins = [origin for origin in origins_of(source).of(node) if last_name(origin) not in ("float", "int", "weak")]
    return any(map(is_numpys, origins)) and not ranks_of(source).of(node) and not _is_float32(source, node)


def _is_nested_list(source: Source, key: ast.expr) -> bool:
    origins = origins_of(source)
    for origin in origins.of(key) if isinstance(key, ast.Name | ast.List | ast.ListComp) else ():
        whole = origin.left if isinstance(origin, ast.BinOp) else origin
        for item in origins.items(whole) if isinstance(whole, ast.List | ast.ListComp) else ():
            is_written_out = whole is key and (
                isinstance(item, ast.List | ast.ListComp) or ranks_of(source).of(item) > 0
            )
            if last_name(item) in ("slice", "range", "arange") or is_written_out:
                return True
    return False


def _keep_plain_printing(plan: EditPlan) -> None:
    """numpy's numbers in a list now print as `np.float32(0.5)`, in logs and in the files that they are written to."""
    source = plan.source
    if any(keyword.arg == "legacy" for keyword in source.nodes(ast.keyword)):
        return
    printed = [value for call in source.nodes(ast.Call) if last_name(call) in _TEXT_MAKERS for value in call.args]
    printed += [field.value for field in source.nodes(ast.FormattedValue)]
    for node in source.nodes(ast.BinOp):
        if isinstance(node.op, ast.Mod) and re.search("%[sr]", str(literal(node.left, ""))):
            printed += node.right.elts if isinstance(node.right, ast.Tuple) else ()
    imports = [
        b.statement for b in source.bindings if b.statement in source.tree.body and b.alias and b.target == "numpy"
    ]
    imports += [b.statement for b in source.bindings if b.statement in source.tree.body and b.alias and b.local == "tf"]
    if imports and imports[0] and any(_holds_numpy_numbers(source, value) for value in printed):
        plan.define(f'{plan.spell("numpy.set_printoptions", imports[0])}(legacy="1.25")', after=imports[0])


def _keep_json_numbers(plan: EditPlan) -> None:
    """`0.0 + loss` was a float64, which JSON takes, and now stays a float32, which it does not."""
    source = plan.source
    for use in source.references.values() if source.uses("numpy", "tensorflow") else ():
        if use.spelled in ("json.dump", "json.dumps") and use.call and use.call.args:
            given = Arguments(use.call)
            if given.complete and not given.get("default", "cls") and _holds_a_sum(source, use.call.args[0]):
                plan.arguments(use.call).add("default", "float")


def _holds_a_sum(source: Source, value: ast.expr, depth: int = 3) -> bool:
    origins = origins_of(source)
    for whole in origins.of(value):
        stored = (v for t, v in stores(source) if isinstance(whole, ast.Dict) and whole in origins.of(t.value))
        items = [*getattr(whole, "values", ()), *stored] if isinstance(whole, ast.Dict) else origins.items(whole)
        is_sum = isinstance(whole, ast.BinOp) and not plain_values_of(source).is_number(whole)
        if is_sum or (depth and any(_holds_a_sum(source, item, depth - 1) for item in items)):
            return True
    return False


def _holds_numpy_numbers(source: Source, value: ast.expr) -> bool:
    origins = origins_of(source)
    for whole in origins.of(value):
        is_container = isinstance(whole, ast.List | ast.Tuple | ast.ListComp)
        items = whole.values if isinstance(whole, ast.Dict) else origins.items(whole) if is_container else ()
        # What is computed for a list to print is taken for numpy's, unless it plainly is not.
        if whole is value and any(isinstance(i, ast.Call | ast.BinOp) and not _is_plain(i) for i in items):
            return True
        if whole is value and last_name(whole) in ("list", "sorted") and isinstance(whole, ast.Call):
            return any(not fetches(source).isdisjoint(leaves(source, given)) for given in whole.args)
        for item in (item for item in items if not ranks_of(source).of(item)):
            found = [*origins.of(item), *leaves(source, item)]
            if not fetches(source).isdisjoint(found) or any(_is_reduction(source, leaf) for leaf in found):
                return True
    return False


def _is_plain(item: ast.expr) -> bool:
    is_text = isinstance(item, ast.BinOp) and isinstance(literal(item.left), str)
    return is_text or last_name(item) in _GIVE_PLAIN or (last_name(item) == "round" and _is_rounded_plainly(item))


def _is_rounded_plainly(call: ast.expr) -> bool:
    return isinstance(call, ast.Call) and bool(call.args) and last_name(call.args[0]) == "float"


def _is_reduction(source: Source, node: ast.expr) -> bool:
    return package_of(source.callee(node)) == "numpy" and last_name(node) in REDUCING
