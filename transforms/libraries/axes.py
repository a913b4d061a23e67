"""Tells the values that are certainly no array with axes. A value from a call that is not listed may be one."""

import ast
import re
import sys
from collections.abc import Sequence

from tfmigrate.analysis.tensorflow.names.source import package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.libraries.ranks import ELEMENTWISE, REDUCING, words
from tfmigrate.transforms.libraries.value_flow import UNKNOWN, Keys, Part, ValueFlow, last_word

# Functions and methods of Python and of the libraries, whose results and their items are numbers or text.
_PLAIN = words("""
    as_list bool count count_nonzero decode encode evaluate file find findall findtext float format get_shape
    global_norm group groups index input int item join keys l2_loss len lower lstrip ndim nunique num_elements open ord
    raw_input read readline readlines replace rfind rpartition rsplit rstrip shape size splitlines str strip tell
    test_on_batch time tolist total_seconds train_on_batch upper
""")
_PLAIN_MODULES = re.compile(r"(?:yaml|tensorflow\.(?:.*\.)?(?:train|losses|metrics|flags|summary))\.|.*_regularizer$")
_PLAIN_SCORES = re.compile(r"sklearn\.metrics\.(?:auc|log_loss|\w+_(?:score|error))$")
_HAND_ON_OBJECTS = ("collections", "copy", "functools", "itertools", "operator", "pickle", "queue", "shelve")
_SAME_AXES = ELEMENTWISE | words("""
    Variable array asarray assign assign_add assign_sub constant convert_to_tensor divmod equal
    float32 float64 greater int32 int64 isnan less log1p matmul nan_to_num realdiv rint scalar_mul truediv
""")
_LAYERS = words("bias_add dense fully_connected l2_normalize log_softmax xw_plus_b")
_REDUCING = REDUCING | words("add_n all any nanmax nanmean nanmin nansum percentile reduce_logsumexp trace")
# By the place of their shape.
_SHAPED = dict.fromkeys(words("empty full ones random_normal random_uniform truncated_normal zeros"), 0)
_SHAPED |= {"constant": 2, "get_variable": 1, "placeholder": 1, "placeholder_with_default": 1, "reshape": 1}
_DRAWS = {"choice": 1, "random": 0, "random_sample": 0, "standard_normal": 0, "permutation": 0, "exponential": 1}
# What the libraries' objects keep arrays under. scikit-learn ends such names with an underscore.
_ARRAY_ATTRIBUTES = words("A T data flat iloc images labels loc real values x")


class Axes:
    def __init__(self, flow: ValueFlow) -> None:
        self.flow = flow
        self._without: set[Part] = set()

    def may_have(self, node: ast.AST) -> bool:
        pending: list[Part] = [(node, ())]
        seen = set(pending)
        while pending:
            for source in self.flow.sources(*pending.pop()):
                operands = self._operands(*source)
                if operands is None:
                    return True
                pending += set(operands) - seen - self._without
                seen.update(operands)
        self._without |= seen
        return False

    def _operands(self, node: ast.AST, keys: Keys) -> Sequence[Part] | None:
        """The values that it has its axes from. None if it may have some of its own."""
        match node:
            case ast.BinOp(ast.Constant(str()), ast.Mod()) | ast.UnaryOp(ast.Not()):
                return []
            case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right) | ast.Compare(left, _, [right]):
                return [(left, keys), (right, keys)]
            case ast.UnaryOp(_, operand):
                return [(operand, keys)]
            case ast.Attribute(whole, "value"):  # a size, or a dataset of h5py
                return [(whole, keys)]
            case ast.Attribute(_, name):
                return None if name in _ARRAY_ATTRIBUTES or name.endswith("_") else []
            case ast.Call():
                return self._of_call(node, keys)
        return None if node is UNKNOWN or isinstance(node, ast.List | ast.ListComp) else []

    def _of_call(self, call: ast.Call, keys: Keys) -> Sequence[Part] | None:
        name, word = self.flow.library_name(call), last_word(call)
        receiver = [call.func.value] if isinstance(call.func, ast.Attribute) and not name else []
        values, given = [*receiver, *call.args], Arguments(call)
        if name == "random.choice":
            return [(value, (None, *keys)) for value in values]
        if package_of(name) in sys.stdlib_module_names and package_of(name) not in _HAND_ON_OBJECTS:
            return []
        if word in _PLAIN or (word == "split" and not name) or _PLAIN_SCORES.match(name):
            return []
        if _PLAIN_MODULES.match(name):
            return None if "reduction" in given else []
        if word == "get_collection":  # TensorFlow's own hold losses, or else what nobody takes for a number.
            return [] if values and "LOSSES" in ast.unparse(values[0]).upper() else None
        if word == "map" and len(values) == 2:
            return [] if last_word(values[0]) in _PLAIN else None
        if word in ("dict", "list", "deque", "defaultdict", "Counter", "set") and keys:
            return []
        if name.startswith("numpy.random."):
            return self._of_draw(word, call, keys)
        if shape := given.get("shape") or _at(values, _SHAPED[word]) if word in _SHAPED else None:
            rank = len(call.args) if receiver and len(call.args) > 1 else self.rank_of_shape(shape)
            return [] if rank is not None and rank <= len(keys) else None
        if word in ("max", "min") and isinstance(call.func, ast.Name) and len(values) > 1:
            return [(value, keys) for value in values]
        if word in _REDUCING and values:
            is_builtin = isinstance(call.func, ast.Name) and not name or word == "add_n"
            axis = given.get("axis", "reduction_indices") or _at(values, 1)
            if given.get("keepdims", "keep_dims"):
                return None
            if not is_builtin and (not axis or word in ("norm", "percentile") and "axis" not in given):
                return []
            return [(values[0], (*[None] * len(getattr(axis, "elts", [axis])), *keys))]
        if word in _LAYERS and values:
            return [(values[0], keys)]
        if word in ("ravel", "flatten") and package_of(name) != "tensorflow":
            return [] if keys else None
        if word in _SAME_AXES and "shape" not in given:
            operands = values[:1] if word in ("array", "asarray", "astype", "cast", "Variable", "constant") else values
            return [(value, keys) for value in operands] or None
        return [] if word == "squeeze" and len(values) == 1 and not call.keywords else None

    def _of_draw(self, word: str, call: ast.Call, keys: Keys) -> Sequence[Part] | None:
        if word in ("rand", "randn"):
            return [] if len(call.args) <= len(keys) else None
        size = Arguments(call).get("size") or _at(call.args, _DRAWS.get(word, 2))
        rank = self.rank_of_shape(size) if size else 0
        if rank is None or rank > len(keys) or word.startswith(("multi", "dirichlet")):
            return None
        return [] if size or word == "choice" else [(value, keys) for value in call.args]

    def rank_of_shape(self, shape: ast.AST) -> int | None:
        """The most axes that an array of this shape has, if that is known."""
        ranks = []
        for source, keys in self.flow.sources(shape):
            if isinstance(source, ast.Tuple | ast.List) and not any(isinstance(s, ast.Starred) for s in source.elts):
                ranks.append(len(source.elts))
            elif type(literal(source)) is int or last_word(source) in ("len", "int") or self._is_size(source, keys):
                ranks.append(1)
            else:
                return None
        return max(ranks, default=None)

    def _is_size(self, source: ast.AST, keys: Keys) -> bool:
        if isinstance(source, ast.BinOp):
            return not isinstance(source.op, ast.Add | ast.Mult) or type(literal(source.right)) is int
        return bool(keys) and last_word(source) == "shape"


def _at(values: list[ast.expr], place: int) -> ast.expr | None:
    return values[place] if place < len(values) else None
