"""Lets a helper look at run time at each value that has to be a number, and that may be an array of one element.

The doubt is settled on the TensorFlow 1 code, where a fetch can be followed to its tensor. The edit is made afterwards,
so that no rung has to know the helper.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from types import EllipsisType
from typing import TypeGuard

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries import single_values
from tfmigrate.transforms.libraries.axes import Axes
from tfmigrate.transforms.libraries.value_flow import UNKNOWN, ValueFlow, last_word

_HELPERS = f"{SUPPORT}.old_numpy"
_CONTAINERS = ("Counter", "OrderedDict", "defaultdict", "deque", "dict", "list", "sorted", "split", "tolist")
_BLANK_ARRAYS = ("empty", "full", "ones", "zeros")


@dataclass
class Doubts:
    """By their code, since a rung may move a statement."""

    numbers: set[tuple[str, str]] = field(default_factory=set)
    certain: set[tuple[str, str]] = field(default_factory=set)
    # For each target and its value, whether it is certainly in an array of numbers.
    elements: dict[tuple[str, str], bool] = field(default_factory=dict)


def find(files: Iterable[Source]) -> Iterator[tuple[Source, Doubts]]:
    """Takes files that may hand each other values."""
    files = list(files)
    axes = Axes(ValueFlow(files))
    for file in files:
        doubts = Doubts()
        for value in single_values.numbers(file):
            (doubts.numbers if axes.may_have(value) else doubts.certain).add(_described(file, value))
        for target, value in single_values.stores(file):
            kinds, code = _holders(axes, target), (ast.unparse(target), ast.unparse(value))
            is_open = True in kinds or (None in kinds and not _only_builds(file, file.scope_of(target)))
            if is_open and not _is_several(axes, value) and axes.may_have(value):
                doubts.elements[code] = kinds == {True} and doubts.elements.get(code, True)
            else:
                doubts.certain.add(code)
        if doubts.numbers or doubts.elements:
            yield file, doubts


def _holders(axes: Axes, target: ast.Subscript) -> set[bool | None]:
    """For each source of what is assigned into, whether the target may be one number of an array. None if unknown."""
    keys = getattr(target.slice, "elts", [target.slice])
    if any(isinstance(key, ast.Slice) or isinstance(literal(key, 0), str | EllipsisType | None) for key in keys):
        return set()

    def holds(source: ast.AST, picked: int) -> bool | None:
        if isinstance(source, ast.BinOp | ast.AugAssign):
            return False if any(isinstance(side, ast.List) for side in ast.iter_child_nodes(source)) else None
        if not isinstance(source, ast.Call):
            return None if source is UNKNOWN else False
        word, name = last_word(source), axes.flow.library_name(source)
        if word in _CONTAINERS or name.startswith("scipy.sparse.") or "object" in ast.unparse(source):
            return False
        if name.startswith("numpy.") and word in _BLANK_ARRAYS and source.args:
            return (axes.rank_of_shape(source.args[0]) or 0) <= picked + len(keys)
        return name.startswith("numpy.") and word.endswith("_like") or None

    return {holds(source, len(picked)) for source, picked in axes.flow.sources(target.value)}


@lru_cache(maxsize=8)
def _only_builds(source: Source, scope: ast.AST) -> bool:
    """Whether it makes tensors and fetches none."""
    calls = [call for call in ast.walk(scope) if isinstance(call, ast.Call)]
    makes_tensors = any(source.callee(call).startswith("tensorflow.") for call in calls)
    return makes_tensors and not any(last_word(call) in ("run", "eval", "numpy", "predict") for call in calls)


def _is_several(axes: Axes, value: ast.expr) -> bool:
    return all(isinstance(source, ast.List | ast.Tuple | ast.ListComp) for source, _ in axes.flow.sources(value))


def settled(path: str, text: str, doubts: Doubts) -> str:
    """Takes the migrated text."""
    plan = EditPlan(path, source := Source(ast.parse(text)), assume_tf1=True, imported=True)
    found = {value: _described(source, value) for value in single_values.numbers(source)}
    # A rung has respelled these, and only their use tells which of the new ones they may be.
    lost = {use for use, _ in doubts.numbers - set(found.values())}
    for value, described in found.items():
        is_doubtful = described in doubts.numbers or (described[0] in lost and described not in doubts.certain)
        if is_doubtful and _is_open(source, value):
            plan.replace(value, "{0}({1})", plan.spell(f"{_HELPERS}.number", value), value)
    stores = {
        (target, value): (ast.unparse(target), ast.unparse(value)) for target, value in single_values.stores(source)
    }
    respelled = {old[0]: is_certain for old, is_certain in doubts.elements.items() if old not in stores.values()}
    for (target, value), code in stores.items():
        is_certain = doubts.elements.get(code, None if code in doubts.certain else respelled.get(code[0]))
        if is_certain is None or not _is_open(source, value):
            continue
        if is_certain:
            plan.replace(value, "{0}({1})", plan.spell(f"{_HELPERS}.number", value), value)
        elif not any(isinstance(node, ast.Call) for node in ast.walk(target.value)):
            plan.replace(
                value, "{0}({1}, {2})", plan.spell(f"{_HELPERS}.item_for", value), ast.unparse(target.value), value
            )
    if not plan.has_edits:
        return text
    edit_imports(plan)
    return plan.apply(text).text


def _described(source: Source, value: ast.expr) -> tuple[str, str]:
    """Its use, which is a place in a format or the function that takes it, and its code."""
    user, place = source.parents[value], 0
    if isinstance(user, ast.Tuple):
        place = user.elts.index(value)
        user = source.parents[user]
    use = ast.unparse(user.left) if isinstance(user, ast.BinOp) else last_word(user)
    return f"{use} {place}", ast.unparse(value.args[0] if _is_done(value) else value)


def _is_done(value: ast.expr) -> TypeGuard[ast.Call]:
    return isinstance(value, ast.Call) and last_word(value) in ("number", "squeeze") and bool(value.args)


def _is_open(source: Source, value: ast.expr) -> bool:
    return not (_is_done(value) or isinstance(value, ast.Starred) or single_values.is_traced(source, value))
