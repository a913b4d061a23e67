"""Guesses how many axes an array or tensor has. 0 stands for a number, and for a value that nothing is known of."""

import ast
from functools import lru_cache

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.libraries.origins import last_name, origins_of


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# By the last part of their names, which numpy, TF1, TF2 and the support package mostly share.
_PACKAGES = ("numpy", "tensorflow", "keras", SUPPORT)
ELEMENTWISE = words("""
    abs absolute add around astype cast ceil clip clip_by_value copy cos cumsum div divide dropout elu exp floor
    identity leaky_relu log log10 log2 maximum minimum multiply negative pow power relu round sigmoid sign sin softmax
    softplus sqrt square squared_difference stop_gradient subtract tanh to_double to_float to_int32 to_int64 transpose
""")
_CONVERTING = words("Variable array asarray constant convert_to_tensor new")
REDUCING = words("""
    amax amin arg_max arg_min argmax argmin average max mean median min norm prod reduce_max reduce_mean reduce_min
    reduce_prod reduce_sum std sum var
""")
_SHAPED = words("""
    TensorSpec empty full ones random random_normal random_sample random_uniform standard_normal truncated_normal zeros
""")
_SHAPE_SECOND = words("get get_variable placeholder reshape")
_JOINING = words("append concat concatenate hstack")
_MATRICES = words("""
    Dense asmatrix atleast_2d categorical dense eye fully_connected inv mat matrix multinomial vstack xw_plus_b
""")
# What is computed from these keeps two axes.
ALWAYS_MATRICES = words("asmatrix mat matrix")
_VECTORS = words("""
    arange argsort flatten linspace ravel softmax_cross_entropy_with_logits softmax_cross_entropy_with_logits_v2
    sparse_softmax_cross_entropy_with_logits
""")
_DEEPEST = 60


class Ranks:
    def __init__(self, source: Source) -> None:
        self.source, self.origins = source, origins_of(source)
        self._known: dict[ast.expr, int] = {}
        self._depth = 0

    def of(self, node: ast.expr | None) -> int:
        if node is None or self._depth > _DEEPEST:
            return 0
        if node not in self._known:
            self._known[node] = 0
            self._depth += 1
            self._known[node] = max((self._own(origin) for origin in self.origins.of(node)), default=0)
            self._depth -= 1
        return self._known[node]

    def _own(self, node: ast.expr) -> int:
        match node:
            case ast.BinOp(left=left, op=ast.MatMult(), right=right):
                return self._product(left, right)
            case ast.BinOp(left=left, right=right) if not isinstance(literal(left), str):
                return max(self.of(left), self.of(right))
            case ast.UnaryOp(op=ast.USub(), operand=value) | ast.Attribute(value=value, attr="T"):
                return self.of(value)
            case ast.Subscript(value=value, slice=key):
                return self._indexed(self.of(value), key)
            case ast.Call():
                return self._called(node)
        return 0

    def _indexed(self, rank: int, key: ast.expr) -> int:
        keys = key.elts if isinstance(key, ast.Tuple) else [key]
        added = sum(literal(part) is None or getattr(part, "attr", "") == "newaxis" for part in keys)
        kept = sum(isinstance(part, ast.Slice) or literal(part, 0) is ... for part in keys)
        taken = len(keys) - added - kept
        return max(rank - taken, kept if len(keys) > 1 else 0, 0) + added

    def _product(self, left: ast.expr, right: ast.expr) -> int:
        if any(last_name(origin) in ALWAYS_MATRICES for side in (left, right) for origin in self.origins.of(side)):
            return 2
        ranks = self.of(left), self.of(right)
        return sum(ranks) - 2 if all(ranks) else max(*ranks, 1) - 1

    def _called(self, call: ast.Call) -> int:
        callee, name = self.source.callee(call), last_name(call)
        if package_of(callee) in _PACKAGES:
            return self._library_call(callee, name, call, call.args)
        if name in ("abs", "sum") and isinstance(call.func, ast.Name) and call.args:
            return max(self.of(call.args[0]) - (name == "sum"), 0)
        if name in ("max", "min") and isinstance(call.func, ast.Name) and len(call.args) > 1:
            return max(map(self.of, call.args))
        if not callee and any(last_name(layer) == "Dense" for layer in self.origins.of(call.func)):
            return 2
        if callee or not isinstance(call.func, ast.Attribute) or name in ("get", "append"):
            return 0
        arguments = [ast.Tuple(call.args)] if name == "reshape" and len(call.args) > 1 else call.args
        return self._library_call("", name, call, [call.func.value, *arguments])

    def _library_call(self, callee: str, name: str, call: ast.Call, arguments: list[ast.expr]) -> int:
        first, second = (*arguments, None, None)[:2]
        keywords = Arguments(call)
        if shape := keywords.get("shape", "size"):
            return self._length(shape)
        if callee.startswith("numpy.random.") and name in ("rand", "randn"):
            return len(arguments)
        if callee.startswith("numpy.random.") and name not in _SHAPED:
            size = arguments[1 if name == "choice" else 2 :]
            return self._length(size[0]) if size else self._converted(first) * (name != "choice")
        if name in _SHAPED or name in ("normal", "uniform") and callee:
            return self._length(first)
        if name in _SHAPE_SECOND:
            return self._length(second)
        if name in ELEMENTWISE:
            return max(self._converted(first), self.of(second))
        if name == "constant" and len(arguments) > 2:
            return self._length(arguments[2])
        if name in _CONVERTING:
            return self._converted(first or keywords.get("initial_value"))
        if name in REDUCING:
            second = None if name == "norm" else second  # which is the order
            return self._reduced(self._converted(first), second or keywords.get("axis", "reduction_indices"), keywords)
        if name in ("dot", "matmul") and first and second:
            return 2 if package_of(callee) == "tensorflow" else self._product(first, second)
        if name in _JOINING:
            return max(self._converted(first) - (name != "append"), 1)
        if name == "expand_dims":
            return self.of(first) + 1
        return 2 if name in _MATRICES or name.startswith("predict") else int(name in _VECTORS)

    def _reduced(self, rank: int, axis: ast.expr | None, keywords: Arguments) -> int:
        if literal(keywords.get("keepdims", "keep_dims")) is True:
            return max(rank, 1)
        if axis is None or literal(axis) is None:
            return 0
        return max(rank - len(getattr(axis, "elts", [axis])), int(literal(axis) in (1, 2, 3)))

    def _length(self, shape: ast.expr | None) -> int:
        origins = self.origins.of(shape) if shape else ()
        return max((len(o.elts) if isinstance(o, ast.List | ast.Tuple) else 1 for o in origins), default=0)

    def _converted(self, node: ast.expr | None, depth: int = 0) -> int:
        """The rank once lists have become an array."""
        ranks = [self.of(node)]
        for origin in self.origins.of(node) if node and depth < 3 else ():
            if isinstance(origin, ast.List | ast.Tuple | ast.ListComp):
                items = self.origins.items(origin)[:3]
                ranks.append(1 + max((self._converted(item, depth + 1) for item in items), default=0))
        return max(ranks)


@lru_cache(maxsize=2)
def ranks_of(source: Source) -> Ranks:
    return Ranks(source)
