"""Which host calls give the same result, and change nothing, however often they run."""

import ast
from functools import cache

from tfmigrate.analysis.python.names import dotted
from tfmigrate.core.walking import walk

_PURE_PACKAGES = (
    *("numpy.", "math.", "scipy.special.", "scipy.linalg.", "scipy.sparse.", "scipy.signal.", "operator."),
    *("itertools.", "functools.", "collections.", "copy.", "re.", "string.", "six.", "os.path.join", "typing."),
)
_IMPURE_WORDS = ("random", ".save", ".load", ".fromfile", ".genfromtxt", ".put", ".copyto", ".fill_diagonal", ".set_")
_IMPURE_BUILTINS = frozenset({"print", "open", "input", "next", "exec", "eval", "id", "exit", "quit", "setattr"})
_MUTATORS = ("shuffle", "put", "copyto", "fill_diagonal", "heappush", "heappop")

PURE_METHODS = frozenset(
    """all any argmax argmin argsort as_list astype assert_has_rank assert_is_compatible_with capitalize clip
    concatenate copy count cumsum decode diagonal dot encode endswith find flatten format get index isdigit
    is_compatible_with is_fully_defined items join keys lower lstrip max mean merge_with min nonzero num_elements prod
    ravel repeat replace reshape round rsplit rstrip split squeeze startswith std strip sum swapaxes title toarray
    tocoo tocsr todense tolist transpose upper values var with_rank with_rank_at_least item as_numpy_dtype""".split()  # noqa: SIM905
)


def is_pure(name: str) -> bool:
    if name.startswith("builtins."):
        return name.removeprefix("builtins.") not in _IMPURE_BUILTINS
    return name.startswith(_PURE_PACKAGES) and not any(word in name for word in _IMPURE_WORDS)


def mutates_arguments(name: str) -> bool:
    return name.rpartition(".")[2] in _MUTATORS


@cache
def looks_pure(function: ast.AST, module: ast.Module, seen: frozenset[ast.AST] = frozenset()) -> bool:
    """A quick, cautious reading of a function that has nothing to do with TensorFlow."""
    siblings = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    libraries = {
        (alias.asname or alias.name): f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for node in module.body
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    nodes = walk(function)
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}

    def pure_call(callee: ast.expr) -> bool:
        root, dot, rest = (dotted(callee) or "").partition(".")
        if root in libraries:
            return is_pure(libraries[root] + dot + rest)
        if isinstance(callee, ast.Attribute):
            return callee.attr in PURE_METHODS or (root in own and callee.attr in ("append", "extend"))
        if root in siblings:
            return siblings[root] in seen or looks_pure(siblings[root], module, seen | {siblings[root]})
        return is_pure(f"builtins.{root}") and root.islower()

    for node in nodes:
        stores = isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
        if isinstance(node, ast.Global | ast.Nonlocal) or (isinstance(node, ast.Call) and not pure_call(node.func)):
            return False
        if stores and dotted(getattr(node, "value", node)) not in own:
            return False
    return True
