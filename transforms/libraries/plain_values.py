"""Tells the values that are plainly one number, or plainly make a rectangular array, so that their lines can stay.

Anything else gets a helper that behaves as numpy 1 did. A wrong yes therefore ends in numpy's error, not in a number.
"""

import ast
import re
from collections.abc import Callable
from functools import lru_cache

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.libraries.origins import last_name, name_of, origins_of
from tfmigrate.transforms.libraries.ranks import ELEMENTWISE, REDUCING, words

_GIVE_A_NUMBER = words("""
    bool count find float format hash index int item join len lower number ord randrange replace round str strip time
    total_seconds upper
""")
_DRAW_A_NUMBER = words("binomial choice gauss normal rand randint randn random random_sample uniform")
_GIVE_AN_ARRAY = words("""
    as_list astype clip convert crop detach dot fit_transform flatten get_shape getdata inverse_transform numpy predict
    predict_proba ravel read reshape resize squeeze toarray todense transform transpose
""")
_OF_ARRAYS = (
    "PIL",
    "cv2",
    "h5py",
    "imageio",
    "librosa",
    "matplotlib",
    "numpy",
    "pandas",
    "scipy",
    "skimage",
    "sklearn",
)
_OF_TENSORS = ("keras", "tensorflow", SUPPORT)
_GIVE_PIECES = words("array_split get_weights gradients hsplit split trainable_variables vsplit")
_COUNT = re.compile(
    r"(?i)(?:.*_)?(?:n|num|nb)(?:_.*)?|.*(?:size|count|len|length|num|number|dim|width|height|epochs?)|[i-n]"
)
_LOOKUP = re.compile(r"(?i).*(?:vocab.*|(?:2|to)_?(?:id|ix|idx|int|index|num)s?|_(?:dic|dict|index|indices))")
_NEVER_ON_LISTS = (ast.Sub, ast.Div, ast.FloorDiv, ast.Pow, ast.MatMult)
_DEEPEST = 30


class PlainValues:
    def __init__(self, source: Source) -> None:
        self.source, self.origins = source, origins_of(source)
        self._known: dict[tuple[ast.expr, str], bool] = {}
        self._depth = 0

    def is_number(self, node: ast.expr) -> bool:
        """Text counts too."""
        return self._all(node, self._number)

    def is_rectangular(self, node: ast.expr) -> bool:
        return self._all(node, self._rectangular)

    def is_count(self, node: ast.expr) -> bool:
        """By its name, where nothing else is known."""
        return self.is_number(node) or bool(_COUNT.fullmatch(name_of(node)))

    def _all(self, node: ast.expr, test: Callable[[ast.expr], bool]) -> bool:
        key = node, test.__name__
        if key not in self._known and self._depth < _DEEPEST:
            self._known[key] = True  # A value that is made from itself is what it started as.
            self._depth += 1
            self._known[key] = all(map(test, self.origins.of(node)))
            self._depth -= 1
        return self._known.get(key, False)

    def _number(self, node: ast.expr) -> bool:
        match node:
            case ast.Constant() | ast.JoinedStr() | ast.UnaryOp(op=ast.Not()):
                return True
            case ast.BinOp(left=left, right=right) | ast.Compare(left=left, comparators=[right]):
                return isinstance(literal(left), str) or (self.is_count(left) and self.is_count(right))
            case ast.UnaryOp(operand=operand):
                return self.is_number(operand)
            case ast.Subscript(value=ast.Subscript(value=values), slice=ast.Constant(value=0)) if (
                last_name(values) == "enumerate"
            ):
                return True
            case ast.Subscript(value=values, slice=key) if not isinstance(key, ast.Slice | ast.Tuple):
                is_flat = (
                    last_name(whole) in ("range", "arange", "trange", "split") for whole in self.origins.of(values)
                )
                return name_of(values) == "shape" or bool(_LOOKUP.fullmatch(name_of(values))) or all(is_flat)
            case ast.Call():
                return self._gives_a_number(node)
        return (
            self.source.name_of(node).startswith(("math.", "numpy."))
            or name_of(node) == "size"
            or (isinstance(node, ast.Name) and bool(_COUNT.fullmatch(node.id.rstrip("?"))))
        )

    def _gives_a_number(self, call: ast.Call) -> bool:
        callee, name = self.source.callee(call), last_name(call)
        arguments = Arguments(call)
        if name == "get" and isinstance(call.func, ast.Attribute):
            return bool(_LOOKUP.fullmatch(name_of(call.func.value)))
        if callee.startswith(("math.", "time.")) or name.endswith(("_score", "_error")):
            return True
        if name in _DRAW_A_NUMBER and "random" in callee:
            most = 0 if name in ("rand", "randn", "random", "random_sample") else 1 if name == "choice" else 2
            return package_of(callee) != "tensorflow" and len(call.args) <= most and "size" not in arguments
        if name in REDUCING and isinstance(call.func, ast.Attribute):
            return len(call.args) == bool(callee) and not call.keywords
        if name in (*ELEMENTWISE, "max", "min") and call.args and (callee or isinstance(call.func, ast.Name)):
            return all(map(self.is_count, call.args))
        return name in _GIVE_A_NUMBER

    def _rectangular(self, node: ast.expr) -> bool:
        match node:
            case ast.List() | ast.Tuple() | ast.ListComp() | ast.GeneratorExp():
                return self._are_even(node, self.origins.items(node))
            case ast.BinOp(left=left, op=operator, right=right):
                sides = [side for side in (left, right) if not self.is_count(side)]
                is_repeated = isinstance(operator, ast.Mult) and not any(isinstance(s, ast.List) for s in sides)
                return isinstance(operator, _NEVER_ON_LISTS) or is_repeated or all(map(self.is_rectangular, sides))
            case ast.Subscript(slice=ast.Tuple()) | ast.Compare() | ast.UnaryOp() | ast.Dict() | ast.DictComp():
                return True
            case ast.Subscript(value=values) | ast.Attribute(value=values, attr="flat"):
                return self._number(node) or self._all(values, self._array)
            case ast.Call(func=ast.Attribute(value=values, attr="copy" | "tolist")):
                return self.is_rectangular(values)
            case ast.Call(args=[ast.Name(id="int" | "float" | "len" | "str"), _]) if last_name(node) == "map":
                return True
        return self._array(node) or self._number(node) or last_name(node) in ("range", "split", "set", "keys")

    def _array(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Subscript):
            return isinstance(node.slice, ast.Tuple) or self._all(node.value, self._array)
        if isinstance(node, ast.BinOp):
            sides = (self._all(side, self._array) for side in (node.left, node.right))
            return isinstance(node.op, _NEVER_ON_LISTS) or any(sides)
        if isinstance(node, ast.Attribute):
            return node.attr in ("T", "data", "images", "index", "labels", "shape", "values")
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "get":
            return self._all(node.func.value, self._array)
        if last_name(node) in _GIVE_PIECES:
            return False
        return package_of(self.source.callee(node)) in (*_OF_ARRAYS, *_OF_TENSORS) or last_name(node) in _GIVE_AN_ARRAY

    def _are_even(self, whole: ast.expr, items: list[ast.expr]) -> bool:
        if not items:  # It may be filled in a way that is not followed.
            return isinstance(self.source.parents.get(whole), ast.Call)
        if all(map(self.is_count, items)):
            return True
        if items == getattr(whole, "elts", None) and len({_outline(item) for item in items}) == 1:
            return len(items) > 1 or not isinstance(items[0], ast.Starred | ast.ListComp)
        if len(items) == 1 and self._is_same_part(items[0]):
            return True
        rows = [row for item in items for row in self.origins.of(item)]
        if all(isinstance(row, ast.List | ast.Tuple) and row.elts for row in rows):
            if len({len(self.origins.items(row)) for row in rows}) > 1:
                return False
            # Nobody writes out a matrix whose cells are of several shapes.
            is_written_out = len(items) > 1 and items == rows == getattr(whole, "elts", None)
            if is_written_out or all(self.is_count(cell) for row in rows for cell in self.origins.items(row)):
                return True
        return False

    def _is_same_part(self, item: ast.expr) -> bool:
        """True for `row[0]`, `row[:3]` and `[row[0], row[3]]`, where the rows are those of an array."""
        if isinstance(item, ast.List | ast.Tuple):
            return len({_outline(cell) for cell in item.elts}) == 1 and self._is_same_part(item.elts[0])
        is_fixed = isinstance(item, ast.Subscript) and not any(isinstance(n, ast.Name) for n in ast.walk(item.slice))
        return is_fixed and self._array(item)


def _outline(node: ast.expr) -> str:
    """The same for `p[0]` and `p[1]`, and for `x1` and `x2`."""
    return re.sub(r"-?\d+", "", ast.unparse(node))


@lru_cache(maxsize=2)
def plain_values_of(source: Source) -> PlainValues:
    return PlainValues(source)
