"""What is known about host calls. Whatever is not listed may do anything: change its arguments, or differ each time."""

import ast
from functools import cache

from tfmigrate.analysis.python.names import dotted
from tfmigrate.core.walking import walk


def _names(package: str, words: str) -> frozenset[str]:
    return frozenset(f"{package}.{word}" for word in words.split())


_BUILTINS = """
    abs all any bin bool bytes callable chr complex dict divmod enumerate filter float format frozenset getattr
    hasattr hex int isinstance issubclass iter len list map max min object oct ord pow range reduce repr reversed
    round set slice sorted str sum super tuple type xrange zip AssertionError Exception KeyError NotImplementedError
    RuntimeError TypeError ValueError
"""
_NUMPY = """
    abs absolute add all allclose amax amin any append arange arccos arcsin arctan arctan2 argmax argmin argsort
    argwhere around array array_equal array_split asarray asmatrix atleast_1d atleast_2d average bincount bool bool_
    broadcast_to ceil clip column_stack complex128 complex64 concatenate conj copy corrcoef cos cosh count_nonzero
    cov cross cumprod cumsum deg2rad delete diag diagonal diff divide dot double dstack dtype einsum equal exp
    expand_dims expm1 eye finfo flip fliplr flipud float float16 float32 float64 floor full full_like hstack
    identity iinfo imag inner insert int int16 int32 int64 int8 isclose isfinite isinf isnan isscalar kron linspace
    log log10 log1p log2 logical_and logical_not logical_or logspace mat matmul matrix max maximum mean median
    meshgrid min minimum mod moveaxis multiply ndim negative nonzero ones ones_like outer pad percentile power prod
    product ravel real reciprocal repeat reshape rint roll rot90 round shape sign sin sinh size sort split sqrt
    square squeeze stack std subtract sum swapaxes take tan tanh tensordot tile trace transpose tri tril
    tril_indices triu triu_indices uint8 unique var vstack where zeros zeros_like
"""
_PURE = (
    _names("builtins", _BUILTINS)
    | _names("numpy", _NUMPY)
    | _names("operator", "add attrgetter floordiv itemgetter mul neg pow sub truediv")
    | _names("os.path", "basename dirname join splitext")
    | _names("functools", "partial reduce")
    | _names("six", "iteritems iterkeys itervalues")
    | _names("copy", "copy deepcopy")
)
_PURE_PACKAGES = (
    *("math.", "numpy.linalg.", "numpy.fft.", "scipy.special.", "scipy.linalg.", "scipy.sparse."),
    *("itertools.", "collections.", "re.", "string.", "typing."),
)
PURE_METHODS = frozenset(
    """all any argmax argmin argsort as_list astype assert_has_rank assert_is_compatible_with capitalize clip
    concatenate copy count cumsum decode diagonal dot encode endswith find flatten format get index isdigit
    is_compatible_with is_fully_defined items join keys lower lstrip max mean merge_with min nonzero num_elements prod
    ravel repeat replace reshape round rsplit rstrip split squeeze startswith std strip sum swapaxes title toarray
    tocoo tocsr todense tolist transpose upper values var with_rank with_rank_at_least item as_numpy_dtype""".split()  # noqa: SIM905
)
# They have effects or draw numbers, but only read what they are given.
_READERS = (
    *("builtins.print", "builtins.open", "logging.", "absl.", "pprint.", "warnings.", "argparse.", "time.", "os."),
    *("matplotlib.", "pylab.", "sklearn.metrics.", "sklearn.model_selection.", "tqdm.", "json.", "pickle."),
    *("numpy.save", "numpy.load", "numpy.random.", "random."),
)
READING_METHODS = frozenset({"write", "add_argument", "add_summary", "plot", "scatter", "imshow", "append"})
_LAZY = _names("builtins", "enumerate filter iter map reversed zip") | _names("six", "iteritems iterkeys itervalues")
_LOADERS = ("numpy.", "scipy.", "sklearn.", "pandas.", "json.", "yaml.", "pickle.", "argparse.", "os.path.")
# Besides the standard library, the packages that are known to make no tensors.
WITHOUT_TENSORS = frozenset(
    """PIL absl cv2 easydict gensim gym h5py imageio joblib matplotlib mpl_toolkits networkx nltk numpy pandas pyDOE
    pylab requests scipy seaborn six skimage sklearn tqdm yaml""".split()  # noqa: SIM905
)


def is_pure(name: str) -> bool:
    """Whether it gives the same result, and changes nothing, however often it runs."""
    is_plain = not name.endswith((".rand", ".random", "_npz"))
    return name in _PURE or (name.startswith(_PURE_PACKAGES) and is_plain)


def only_reads(name: str) -> bool:
    return is_pure(name) or (name.startswith(_READERS) and not name.endswith(".shuffle"))


def is_lazy(name: str) -> bool:
    return name in _LAZY or name.startswith("itertools.") or name == "re.finditer"


def gives_data(name: str) -> bool:
    """Whether its result can be iterated over any number of times."""
    return not is_lazy(name) and (is_pure(name) or name.startswith(_LOADERS))


@cache
def may_return_an_iterator(function: ast.AST) -> bool:
    nodes = walk(function)
    used_at_once = {node.iter for node in nodes if isinstance(node, ast.For | ast.comprehension)}
    used_at_once |= {given for node in nodes if isinstance(node, ast.Call) for given in node.args}

    def is_iterator(node: ast.AST) -> bool:
        called = (dotted(node.func) or "") if isinstance(node, ast.Call) else ""
        return isinstance(node, ast.GeneratorExp) or is_lazy(called) or is_lazy(f"builtins.{called}")

    return any(isinstance(n, ast.Yield | ast.YieldFrom) or (is_iterator(n) and n not in used_at_once) for n in nodes)


@cache
def looks_pure(function: ast.AST, module: ast.Module, seen: frozenset[ast.AST] = frozenset()) -> bool:
    """A quick, cautious reading of a function that has nothing to do with TensorFlow, and uses no global data."""
    siblings = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    libraries = {
        (alias.asname or alias.name): f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for node in module.body
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    own = _own_objects(function)

    def pure_call(callee: ast.expr) -> bool:
        if isinstance(callee, ast.Call):  # such as `jacobi(n, a, b)(x)`
            root, dot, rest = (dotted(callee.func) or "").partition(".")
            return f"{libraries.get(root)}{dot}{rest}".startswith("scipy.special.")
        root, dot, rest = (dotted(callee) or "").partition(".")
        if root in libraries:
            return is_pure(libraries[root] + dot + rest)
        if isinstance(callee, ast.Attribute):
            return callee.attr in PURE_METHODS or (dotted(callee.value) in own and callee.attr in ("append", "extend"))
        if root in siblings:
            return siblings[root] in seen or looks_pure(siblings[root], module, seen | {siblings[root]})
        return is_pure(f"builtins.{root}")

    def is_pure_part(node: ast.AST) -> bool:
        match node:
            case ast.Call():
                return pure_call(node.func) and all(keyword.arg != "out" for keyword in node.keywords)
            case ast.AugAssign(target=ast.Name(id=name)):
                return name in own
            case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
                return dotted(node.value) in own
        return not isinstance(node, ast.Global | ast.Nonlocal)

    return not getattr(function, "decorator_list", None) and all(map(is_pure_part, walk(function)))


def _own_objects(function: ast.AST) -> set[str]:
    """The names that only ever hold what the function itself has made."""
    nodes = walk(function)
    fresh: set[ast.expr] = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    fresh |= {name for node in nodes if isinstance(node, ast.Assign) and _is_new(node.value) for name in node.targets}
    stores = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    shared = {node.id for node in stores if node not in fresh} | {n.arg for n in nodes if isinstance(n, ast.arg)}
    return {node.id for node in stores} - shared


def _is_new(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return (dotted(value.func) or "").rpartition(".")[2] in (
            "zeros",
            "ones",
            "eye",
            "full",
            "array",
            "list",
            "dict",
        )
    return isinstance(value, ast.Constant | ast.List | ast.Dict | ast.ListComp | ast.DictComp | ast.BinOp)
