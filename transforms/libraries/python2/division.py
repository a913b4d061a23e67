"""Keeps the meaning of `/` in Python 2 code, where it rounded integers down."""

import ast
from collections import defaultdict

from tfmigrate.project import syntax
from tfmigrate.project.text import split_lines

_FLOAT_CALLS = frozenset(
    {"float", "float32", "float64", "sqrt", "exp", "log", "mean", "std", "norm", "time", "reduce_mean", "sin", "cos"}
    | {"rand", "randn", "random", "uniform", "normal", "linspace", "tanh", "sigmoid"}
)
_INTEGER_CALLS = frozenset({"len", "int", "ord"})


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


class _Types:
    """Knows a name's type only when every binding of it in the file agrees."""

    def __init__(self, tree: ast.Module) -> None:
        self._values: dict[str, list[ast.expr | None]] = defaultdict(list)
        self._open: set[str] = set()
        self._integer_uses: list[ast.expr] = []
        assigned = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign):
                assigned.update(dict.fromkeys(node.targets, node.value))
            elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                self._values[node.id].append(assigned.get(node))
            elif isinstance(node, ast.arg):
                self._values[node.arg].append(None)
            elif isinstance(node, ast.alias):
                self._values[node.asname or node.name].append(None)
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("range", "xrange"):
                self._integer_uses += node.args
            elif isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") not in ("loc", "ix"):
                self._integer_uses += _positions(node.slice)

    def counts(self) -> set[ast.expr]:
        """Expressions that `range` or an index takes, and that Python 2 therefore computed as integers."""
        found: set[ast.expr] = set()
        pending = list(self._integer_uses)
        while pending:
            node = pending.pop()
            if node not in found:
                found.add(node)
                if isinstance(node, ast.BinOp):
                    pending += [node.left, node.right]
                elif isinstance(node, ast.Name) and len(values := self._values[node.id]) == 1 and values[0]:
                    pending.append(values[0])
        return found

    def of(self, node: ast.expr | None) -> type | None:
        match node:
            case ast.Constant(value=int() | float() as value):
                return type(value)
            case ast.UnaryOp(operand=operand):
                return self.of(operand)
            case ast.BinOp(left=left, op=operator, right=right):
                types = {self.of(left), self.of(right)}
                exact = types == {int} and not isinstance(operator, ast.Pow)
                return float if float in types else int if exact else None
            case ast.Call(func=ast.Name(id=name)) if name in _INTEGER_CALLS:
                return int
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _FLOAT_CALLS:
                return float
            case ast.Subscript(value=ast.Attribute(attr="shape"), slice=ast.Constant()):
                return int
            case ast.Name(id=name) if name not in self._open and len(self._open) < 4:
                self._open.add(name)
                types = {self.of(value) for value in self._values[name][:8]}
                self._open.remove(name)
                return types.pop() if len(types) == 1 and len(self._values[name]) <= 8 else None
        return None


def _beside_their_remainder(tree: ast.Module) -> set[ast.expr]:
    """`i / n` on the line of `i % n`, or the next or last one, splits a position into a row and a column."""
    operations = [node for node in ast.walk(tree) if isinstance(node, ast.BinOp)]

    def key(node: ast.BinOp, offset: int = 0) -> tuple[int, str, str]:
        return node.lineno + offset, ast.dump(node.left), ast.dump(node.right)

    remainders = {key(node, offset) for node in operations if isinstance(node.op, ast.Mod) for offset in (-1, 0, 1)}
    return {node for node in operations if remainders and isinstance(node.op, ast.Div) and key(node) in remainders}


def fix(text: str, *, certain: bool) -> tuple[str, list[int]]:
    """Writes `//` where integers are divided for sure. Also returns the lines where they may be."""
    tree = syntax.parse(text)
    types = _Types(tree)
    counts = types.counts() | (_beside_their_remainder(tree) if certain else set())
    lines = [line.encode() for line in split_lines(text)]
    slashes, unsure = [], set()
    for node in ast.walk(tree):
        if not (isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Div)):
            continue
        left, right = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
        operands = {types.of(left), types.of(right)}
        if float in operands:
            continue
        if node in counts or (certain and operands == {int}):
            row, column = (left.end_lineno or 0) - 1, left.end_col_offset or 0
            while b"/" not in lines[row][column:].partition(b"#")[0]:
                row, column = row + 1, 0
            slashes.append((row, lines[row].index(b"/", column)))
        else:
            unsure.add(node.lineno)
    for row, column in sorted(slashes, reverse=True):
        lines[row] = lines[row][:column] + b"/" + lines[row][column:]
    return b"".join(lines).decode(), sorted(unsure)
