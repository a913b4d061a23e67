"""Keeps the meaning of `/` in Python 2 code, where it rounded integers down."""

import ast
from collections.abc import Collection, Iterable

from tfmigrate.core.walking import walk
from tfmigrate.project.text import split_lines
from tfmigrate.transforms.libraries.python2.value_flow import ValueFlow, last_word

_FLOAT_CALLS = frozenset(
    {"float", "float32", "float64", "sqrt", "exp", "log", "mean", "std", "norm", "time", "reduce_mean", "sin", "cos"}
    | {"rand", "randn", "random", "uniform", "normal", "linspace", "tanh", "sigmoid"}
)
_INTEGER_CALLS = frozenset({"len", "int", "ord"})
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

    def __init__(self, flooring: Collection[ast.Module], others: Iterable[ast.Module]) -> None:
        self._flooring, self._flow = set(flooring), ValueFlow([*flooring, *others])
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
                    values = self._flow.values(node)
                    pending += values if len(values) == 1 else filter(_halves, values)
        return found

    def is_float(self, node: ast.AST, depth: int = 4) -> bool:
        match node:
            case ast.Constant(value):
                return isinstance(value, float)
            case ast.UnaryOp(_, operand):
                return self.is_float(operand, depth)
            case ast.BinOp(left, _, right):
                return self.is_float(left, depth) or self.is_float(right, depth)
            case ast.Call() if last_word(node) in _FLOAT_CALLS:
                return True
        values = self._flow.values(node) if depth else []
        return 0 < len(values) <= 8 and all(self.is_float(value, depth - 1) for value in values)

    def are_integers(self, *nodes: ast.AST) -> bool:
        pending, seen = list(nodes), set(nodes)
        while pending:
            parts = self._integer_if(pending.pop())
            if parts is None:
                return False
            pending += set(parts) - seen
            seen.update(parts)
        return True

    def _integer_if(self, node: ast.AST) -> list[ast.AST] | None:
        """The values that have to be integers for this to be one. None if that would not be enough."""
        match node:
            case ast.Constant(value):
                return [] if value is None or isinstance(value, int) else None  # None cannot be divided
            case ast.UnaryOp(_, operand):
                return [operand]
            case ast.IfExp(_, one, other):
                return [one, other]
            case ast.BinOp(left, ast.Pow(), ast.Constant(int())):
                return [left]
            case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
                is_true_division = isinstance(operator, ast.Div) and self._flow.tree_of(node) not in self._flooring
                return None if is_true_division or isinstance(operator, ast.Pow) else [left, right]
            case ast.Call(ast.Name(name)) if name in _INTEGER_CALLS:
                return []
            case ast.Call(ast.Name("min" | "max" | "abs"), operands):
                return list(operands)
            case ast.Subscript(_, ast.Constant(str())):
                pass
            case ast.Subscript(whole, index) | ast.Attribute(ast.Subscript(whole, index), "value"):
                wholes = self._flow.values(whole) if isinstance(whole, ast.Name) else [whole]
                is_shape = bool(wholes) and all(last_word(each) in _SHAPES for each in wholes)
                return [] if is_shape and not isinstance(index, ast.Slice) else None
        return self._flow.values(node) or None


def _beside_their_remainder(tree: ast.Module) -> set[ast.expr]:
    """`i / n` on the line of `i % n`, or the next or last one, splits a position into a row and a column."""
    operations = [node for node in ast.walk(tree) if isinstance(node, ast.BinOp)]

    def key(node: ast.BinOp, offset: int = 0) -> tuple[int, str, str]:
        return node.lineno + offset, ast.dump(node.left), ast.dump(node.right)

    remainders = {key(node, offset) for node in operations if isinstance(node.op, ast.Mod) for offset in (-1, 0, 1)}
    return {node for node in operations if remainders and isinstance(node.op, ast.Div) and key(node) in remainders}


def fix(text: str, tree: ast.Module, numbers: Numbers, *, certain: bool) -> tuple[str, list[int]]:
    """Writes `//` where integers are divided for sure. Also returns the lines where they may be."""
    rows = _beside_their_remainder(tree) if certain else set()
    lines = [line.encode() for line in split_lines(text)]
    slashes, unsure = [], set()
    for node in ast.walk(tree):
        if not (isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Div)):
            continue
        left, right = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
        if numbers.is_float(left) or numbers.is_float(right):
            continue
        if node in numbers.counts or node in rows or (certain and numbers.are_integers(left, right)):
            row, column = (left.end_lineno or 0) - 1, left.end_col_offset or 0
            while b"/" not in lines[row][column:].partition(b"#")[0]:
                row, column = row + 1, 0
            slashes.append((row, lines[row].index(b"/", column)))
        else:
            unsure.add(node.lineno)
    for row, column in sorted(slashes, reverse=True):
        lines[row] = lines[row][:column] + b"/" + lines[row][column:]
    return b"".join(lines).decode(), sorted(unsure)
