"""Keeps the meaning of `/` in Python 2 code, where it rounded integers down."""

import ast
import re
from collections.abc import Collection

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.core.walking import walk
from tfmigrate.project.text import split_lines
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.libraries.ranks import words
from tfmigrate.transforms.libraries.value_flow import UNKNOWN, Keys, Part, ValueFlow, last_word

Division = ast.BinOp | ast.AugAssign

_FLOAT_CALLS = frozenset(
    {"float", "float32", "float64", "sqrt", "exp", "log", "mean", "std", "norm", "time", "reduce_mean", "sin", "cos"}
    | {"rand", "randn", "random", "uniform", "normal", "linspace", "tanh", "sigmoid", "average", "var", "log2", "log10"}
)
_INTEGER_CALLS = frozenset({"len", "int", "ord"})
_COUNTING = words("argmax argmin count_nonzero range rank shape size")
_KEEP_THE_TYPE = words("""
    Variable abs add amax amin array asarray constant copy cumsum dot expand_dims flatten max maximum min minimum
    multiply prod reduce_max reduce_min reduce_prod reduce_sum reshape square squeeze subtract sum transpose
""")
_SHAPES = ("shape", "get_shape", "as_list")
_PLACE_OF_SHAPE = {
    **dict.fromkeys(("zeros", "ones", "empty", "set_shape", "random_normal", "random_uniform", "truncated_normal"), 0),
    **dict.fromkeys(("reshape", "tile", "placeholder", "get_variable"), 1),
}


def _positions(index: ast.expr) -> list[ast.expr]:
    """The bounds of slices. A plain index may be a dictionary's key, so it counts only if a literal divides it."""
    match index:
        case ast.Tuple(parts):
            return [position for part in parts for position in _positions(part)]
        case ast.Slice(lower, upper, step):
            return [bound for bound in (lower, upper, step) if bound]
        case ast.BinOp(_, ast.Div(), ast.Constant(int())):
            return [index]
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return _positions(left) + _positions(right)
    return []


def _halves(statement: ast.AST) -> bool:
    """`n /= 2` keeps the type of `n`."""
    return isinstance(statement, ast.AugAssign) and type(getattr(statement.value, "value", None)) is int


def _sizes(call: ast.Call) -> list[ast.expr]:
    """The parts of a shape that the call is given."""
    word, receiver = last_word(call), getattr(call.func, "value", None)
    shapes = [keyword.value for keyword in call.keywords if keyword.arg in ("shape", "newshape", "output_shape")]
    if word == "reshape" and receiver and last_word(receiver) not in ("np", "numpy", "tf", "K"):
        shapes += call.args
    elif word in _PLACE_OF_SHAPE:
        shapes += call.args[_PLACE_OF_SHAPE[word] :][:1]
    return [size for shape in shapes for size in getattr(shape, "elts", [shape])]


def _integer_uses(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(ast.Name("range" | "xrange"), bounds):
            return bounds
        case ast.Call(ast.Attribute(_, "randint" | "randrange" | "rand" | "randn"), bounds):
            return [bound for bound in bounds if _positions(bound)]
        case ast.Call(ast.Attribute(module, "sample" | "choice"), [_, count, *_]) if last_word(module) == "random":
            return [count]
        case ast.BinOp(ast.List() | ast.Constant(str()), ast.Mult(), count):
            return _positions(count)
        case ast.Call():
            return _sizes(node)
        case ast.Subscript(whole, index) if getattr(whole, "attr", "") not in ("loc", "ix"):
            return _positions(index)
    return []


class Numbers:
    """Knows the type of a value only when all that can reach it, from any file, agrees."""

    def __init__(self, flow: ValueFlow, flooring: Collection[ast.Module]) -> None:
        self._flooring, self._flow = set(flooring), flow
        self._may_be_whole: dict[Part, bool] = {}
        self.counts = self._counts()

    def _counts(self) -> set[ast.AST]:
        """Expressions that `range`, an index or a shape takes, and that Python 2 therefore computed as integers."""
        found: set[ast.AST] = set()
        pending: list[ast.AST] = [use for tree in self._flooring for node in walk(tree) for use in _integer_uses(node)]
        while pending:
            if (node := pending.pop()) not in found:
                found.add(node)
                if isinstance(node, ast.BinOp):
                    pending += [node.left, node.right]
                elif isinstance(node, ast.Name) or last_word(getattr(node, "value", None)) == "self":
                    values = [value for value, keys in self._flow.sources(node) if not keys]
                    pending += values if len(values) == 1 else filter(_halves, values)
        return found

    def may_be_whole(self, node: ast.AST, keys: Keys = ()) -> bool:
        """Whether it may be an integer, or an array or tensor of them."""
        if (node, keys) not in self._may_be_whole:
            self._may_be_whole[node, keys] = True
            sources = self._flow.sources(node, keys)
            answers = {source: self._may_make_whole(*source) for source in sources}
            # A sum starts as 0, and is divided once something has been added.
            is_sum = any(isinstance(source, ast.AugAssign) and not answer for (source, _), answer in answers.items())
            fixed = (answer for (source, _), answer in answers.items() if not (is_sum and literal(source) == 0))
            self._may_be_whole[node, keys] = any(fixed) or not sources
        return self._may_be_whole[node, keys]

    def _may_make_whole(self, node: ast.AST, keys: Keys) -> bool:
        match node:
            case ast.Constant(value):
                return isinstance(value, int)
            case ast.UnaryOp(_, operand):
                return self.may_be_whole(operand, keys)
            case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
                return not self._is_true_division(node, operator) and all(
                    self.may_be_whole(side, keys) for side in (left, right)
                )
            case ast.List() | ast.Tuple() | ast.ListComp() | ast.GeneratorExp():
                return self.may_be_whole(node, (None,))
            case ast.Attribute():
                return not self._flow.library_name(node)
            case ast.Call():
                return self._may_give_whole(node)
        return True

    def _may_give_whole(self, call: ast.Call) -> bool:
        name, word = self._flow.library_name(call), last_word(call)
        kinds = [*call.args[-1:], *(keyword.value for keyword in call.keywords if keyword.arg == "dtype")]
        kind = " ".join(last_word(each) or str(literal(each, "")) for each in kinds)
        if word in _INTEGER_CALLS or word in _COUNTING or re.search(r"\bu?int\d*\b", f"{word} {kind}"):
            return True
        if word in _FLOAT_CALLS or re.search(r"\bfloat\d*\b", kind) or name.startswith(("math.", "sklearn.metrics.")):
            return False
        if word in _KEEP_THE_TYPE and (call.args or not name):
            values = call.args[:1] if name or isinstance(call.func, ast.Name) else [getattr(call.func, "value", call)]
            return all(map(self.may_be_whole, values))
        return not name.startswith("tensorflow.") and name not in ("numpy.zeros", "numpy.ones", "numpy.empty")

    def _is_true_division(self, node: ast.AST, operator: ast.operator) -> bool:
        return isinstance(operator, ast.Div) and self._flow.file_of(node).tree not in self._flooring

    def are_integers(self, *nodes: ast.AST) -> bool:
        pending, seen = list(nodes), set(nodes)
        while pending:
            for source, keys in self._flow.sources(pending.pop()) or [(UNKNOWN, ())]:
                parts = self._integer_if(source, keys)
                if parts is None:
                    return False
                pending += set(parts) - seen
                seen.update(parts)
        return True

    def _integer_if(self, node: ast.AST, keys: Keys) -> list[ast.AST] | None:
        """The values that have to be integers for this to be one. None if that would not be enough."""
        if keys:
            return [] if last_word(node) in _SHAPES else None
        match node:
            case ast.Constant(value):
                return [] if value is None or isinstance(value, int) else None  # None cannot be divided
            case ast.UnaryOp(_, operand) | ast.BinOp(operand, ast.Pow(), ast.Constant(int())):
                return [operand]
            case ast.Attribute(ast.Subscript() as size, "value"):
                return [size]
            case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
                return (
                    None if self._is_true_division(node, operator) or isinstance(operator, ast.Pow) else [left, right]
                )
            case ast.Call(ast.Name(name)) if name in _INTEGER_CALLS:
                return []
            case ast.Call(ast.Name("min" | "max" | "abs"), operands):
                return list(operands)
        return None


def _beside_their_remainder(tree: ast.Module) -> set[ast.expr]:
    """`i / n` on the line of `i % n`, or the next or last one, splits a position into a row and a column."""
    operations = [node for node in ast.walk(tree) if isinstance(node, ast.BinOp)]

    def key(node: ast.BinOp, offset: int = 0) -> tuple[int, str, str]:
        return node.lineno + offset, ast.dump(node.left), ast.dump(node.right)

    remainders = {key(node, offset) for node in operations if isinstance(node.op, ast.Mod) for offset in (-1, 0, 1)}
    return {node for node in operations if remainders and isinstance(node.op, ast.Div) and key(node) in remainders}


def divisions(tree: ast.Module) -> list[Division]:
    return [node for node in ast.walk(tree) if isinstance(node, Division) and isinstance(node.op, ast.Div)]


def needs_integers(source: Source) -> bool:
    """Whether a quotient is a count or the bound of a slice, which only Python 2 took."""
    ranges = [bound for call in source.nodes(ast.Call) if last_word(call) == "range" for bound in call.args]
    ranges = [bound for bound in ranges if not source.callee(source.parents[bound])]
    pending: list[ast.AST | None] = [*ranges]
    for item in source.nodes(ast.Subscript):
        pending += (
            _positions(item.slice) if isinstance(item.slice, ast.Slice) and last_word(item.value) != "loc" else ()
        )
    seen = set()
    while pending:
        if (node := source.definition(pending.pop())) not in seen and isinstance(node, ast.BinOp):
            seen.add(node)
            if isinstance(node.op, ast.Div):
                return True
            pending += [node.left, node.right] if isinstance(node.op, ast.Add | ast.Sub | ast.Mult) else ()
    return False


def fix(text: str, tree: ast.Module, numbers: Numbers, *, certain: bool) -> tuple[str, list[Division]]:
    """Writes `//` where integers are divided for sure. Also returns where they may be."""
    rows = _beside_their_remainder(tree) if certain else set()
    lines = [line.encode() for line in split_lines(text)]
    slashes, unsure = [], []
    for node in divisions(tree):
        left, right = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
        if not (numbers.may_be_whole(left) and numbers.may_be_whole(right)):
            continue
        if node in numbers.counts or node in rows or (certain and numbers.are_integers(left, right)):
            row, column = (left.end_lineno or 0) - 1, left.end_col_offset or 0
            while b"/" not in lines[row][column:].partition(b"#")[0]:
                row, column = row + 1, 0
            slashes.append((row, lines[row].index(b"/", column)))
        else:
            unsure.append(node)
    for row, column in sorted(slashes, reverse=True):
        lines[row] = lines[row][:column] + b"/" + lines[row][column:]
    return b"".join(lines).decode(), unsure
