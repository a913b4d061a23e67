"""Names that Python 3.11 and other libraries moved or removed. They stop a program whichever TensorFlow it uses."""

import ast
from dataclasses import replace

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import is_guarded
from tfmigrate.analysis.tensorflow.names.source import Binding, Reference, package_of
from tfmigrate.analysis.tensorflow.names.spellings import canonical
from tfmigrate.core.findings import Status
from tfmigrate.transforms.editing.importer import Import
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

# Each was the built-in itself. The numpy type stands in where the file has given that name another meaning.
BUILTINS = {
    "numpy.complex": ("complex", "numpy.complex128"),
    "numpy.float": ("float", "numpy.float64"),
    "numpy.int": ("int", "numpy.int_"),
    "numpy.object": ("object", "numpy.object_"),
    "numpy.str": ("str", "numpy.str_"),
    "numpy.unicode": ("str", "numpy.str_"),
}
_NUMPY = """
    Inf=inf Infinity=inf infty=inf PINF=inf NaN=nan NAN=nan
    bool8=bool_ bytes0=bytes_ cfloat=complex128 clongfloat=clongdouble complex_=complex128 float_=float64 int0=intp
    longcomplex=clongdouble longfloat=longdouble object0=object_ singlecomplex=complex64 str0=str_ string_=bytes_
    uint0=uintp unicode_=str_ void0=void typeDict=sctypeDict
    alltrue=all cumproduct=cumprod mat=asmatrix product=prod rank=ndim round_=round sometrue=any trapz=trapezoid
    lib.pad=pad lib.arraypad.pad=pad DataSource=lib.npyio.DataSource
    AxisError=exceptions.AxisError ComplexWarning=exceptions.ComplexWarning RankWarning=exceptions.RankWarning
    VisibleDeprecationWarning=exceptions.VisibleDeprecationWarning
"""
_CONTAINERS = """
    Callable Collection Container Generator Hashable ItemsView Iterable Iterator KeysView Mapping MutableMapping
    MutableSequence MutableSet Reversible Sequence Set Sized ValuesView
"""
_PICTURES = "bytescale fromimage imread imresize imrotate imsave toimage"
_WINDOWS = """
    barthann bartlett blackman blackmanharris bohman boxcar chebwin cosine exponential flattop gaussian hamming hann
    kaiser nuttall parzen triang tukey
"""
# SciPy's top level had all of numpy's names.
_NUMPY_IN_SCIPY = """
    absolute amax amin angle append arange arctan arctan2 argmax argmin argsort around array asarray average ceil clip
    column_stack concatenate conj corrcoef cos cosh cov cumsum diag diff dot e empty exp eye float32 float64 floor
    genfromtxt histogram hstack identity imag inf int32 int64 interp isinf isnan kron linspace loadtxt logspace matrix
    maximum mean median meshgrid minimum multiply nan ndarray newaxis nonzero ones ones_like outer percentile pi polyfit
    polyval prod random real repeat reshape savetxt shape sign sin sinh size sort square squeeze std sum tan tanh tile
    trace transpose unique var vstack where zeros zeros_like
"""
# These gave complex results where numpy's give NaN.
_COMPLEX_IN_SCIPY = "arccos arcsin arctanh log log10 log2 power sqrt"
_PRIVATE_IN_SKLEARN = """
    datasets.samples_generator decomposition.pca linear_model.logistic manifold.t_sne metrics.classification
    metrics.ranking metrics.regression neighbors.kde preprocessing.data preprocessing.label
"""
_COLOR_MAPS = ("matplotlib.cm", "matplotlib.pyplot.cm", "matplotlib.pylab.cm", "pylab.cm")
_OTHER_LIBRARIES = {
    **{f"scipy.signal.{name}": f"scipy.signal.windows.{name}" for name in _WINDOWS.split()},
    **{f"scipy.{name}": f"numpy.{name}" for name in _NUMPY_IN_SCIPY.split()},
    **{f"sklearn.{name}": f"sklearn.{name.partition('.')[0]}" for name in _PRIVATE_IN_SKLEARN.split()},
    **{f"scipy.{name}": f"numpy.emath.{name}" for name in _COMPLEX_IN_SCIPY.split()},
    **{f"scipy.{name}": f"numpy.random.{name}" for name in ("rand", "randn")},
    **{f"scipy.linalg.{name}": f"numpy.{name}" for name in ("kron", "tri", "tril", "triu")},
    **{f"{module}.get_cmap": "matplotlib.pyplot.get_cmap" for module in _COLOR_MAPS},
    "PIL.Image.ANTIALIAS": "PIL.Image.LANCZOS",
    "PIL.Image.CUBIC": "PIL.Image.BICUBIC",
    "PIL.Image.LINEAR": "PIL.Image.BILINEAR",
    "networkx.OrderedDiGraph": "networkx.DiGraph",
    "networkx.OrderedGraph": "networkx.Graph",
    "networkx.adj_matrix": "networkx.adjacency_matrix",
    "networkx.from_numpy_matrix": "networkx.from_numpy_array",
    "networkx.from_scipy_sparse_matrix": "networkx.from_scipy_sparse_array",
    "networkx.pagerank_scipy": "networkx.pagerank",
    "networkx.to_numpy_matrix": "networkx.to_numpy_array",
    "networkx.to_scipy_sparse_matrix": "networkx.to_scipy_sparse_array",
    "pandas.io.json.json_normalize": "pandas.json_normalize",
    "pandas.np": "numpy",
    "pandas.tools.plotting": "pandas.plotting",
    "scipy.linalg.pinv2": "scipy.linalg.pinv",
    "scipy.signal.hanning": "scipy.signal.windows.hann",
    "scipy.sparse.linalg.eigen.arpack": "scipy.sparse.linalg",
    "scipy.sparse.linalg.eigen.arpack.arpack": "scipy.sparse.linalg",
    "sklearn.cross_validation.cross_val_score": "sklearn.model_selection.cross_val_score",
    "sklearn.cross_validation.train_test_split": "sklearn.model_selection.train_test_split",
    "sklearn.externals.joblib": "joblib",
    "sklearn.externals.six": "six",
    "sklearn.grid_search": "sklearn.model_selection",
}

MOVED = {
    **_OTHER_LIBRARIES,
    **{f"numpy.{old}": f"numpy.{new}" for old, new in (pair.split("=") for pair in _NUMPY.split())},
    **{f"collections.{name}": f"collections.abc.{name}" for name in _CONTAINERS.split()},
    **{f"scipy.misc.{name}": f"{SUPPORT}.scipy_misc.{name}" for name in _PICTURES.split()},
    **{f"scipy.misc.{name}": f"scipy.special.{name}" for name in ("comb", "factorial", "factorial2", "logsumexp")},
    "base64.decodestring": "base64.decodebytes",
    "base64.encodestring": "base64.encodebytes",
    "fractions.gcd": "math.gcd",
    "numpy.math": "math",
    "numpy.warnings": "warnings",
    "scipy.integrate.simps": f"{SUPPORT}.old_scipy.simps",
    "scipy.integrate.trapz": "scipy.integrate.trapezoid",
    "scipy.integrate.cumtrapz": "scipy.integrate.cumulative_trapezoid",
    "scipy.ndimage.imread": f"{SUPPORT}.scipy_misc.imread",
    "tensorflow.contrib.tensorboard.plugins.projector": "tensorboard.plugins.projector",
    "sklearn.utils.linear_assignment_": f"{SUPPORT}.old_scipy",
    "sklearn.utils.linear_assignment_.linear_assignment": f"{SUPPORT}.old_scipy.linear_assignment",
    "time.clock": "time.perf_counter",
}
CONSTANTS = {"numpy.NINF": "-{0}.inf", "numpy.NZERO": "-0.0", "numpy.PZERO": "0.0"}

_FINANCE = "fv ipmt irr mirr nper npv pmt ppmt pv rate"
GONE = {
    **{f"numpy.{name}": "See the table of removed names in numpy's guide to version 2." for name in catalog.GONE_NUMPY},
    **{f"numpy.{name}": "Use the function of that name in `numpy_financial`." for name in _FINANCE.split()},
    "inspect.getargspec": "Use `inspect.getfullargspec`, which has more fields and calls `keywords` `varkw`.",
    "numpy.find_common_type": "Use `numpy.result_type`.",
    "sklearn.cross_validation": "Use `sklearn.model_selection`. Its splitters take the data in `split`.",
    "sklearn.datasets.fetch_mldata": "Use `sklearn.datasets.fetch_openml`.",
    "sklearn.datasets.load_boston": 'Use `sklearn.datasets.fetch_openml("boston")`.',
    "sklearn.preprocessing.Imputer": "Use `sklearn.impute.SimpleImputer`, which works on columns.",
    "networkx.read_gpickle": "Use `pickle.load` on the open file.",
    "networkx.write_gpickle": "Use `pickle.dump` on the open file.",
    "networkx.info": "Print the graph itself.",
    "pandas.Panel": "Use a frame with a `MultiIndex`, or `xarray`.",
    "pandas.value_counts": "Use `pandas.Series(values).value_counts()`.",
    "scipy.integrate.quadrature": "Use `scipy.integrate.quad`.",
    "scipy.integrate.romberg": "Use `scipy.integrate.quad`.",
    "scipy.interpolate.interp2d": "Use `scipy.interpolate.RectBivariateSpline`, whose result is transposed.",
    "scipy.stats.binom_test": "Use `scipy.stats.binomtest(...).pvalue`.",
    "scipy.stats.itemfreq": "Use `numpy.unique` with `return_counts=True`.",
    "scipy.misc": "Use Pillow for pictures, `scipy.datasets` for samples, and `scipy.differentiate` for derivatives.",
}


def migrate(plan: EditPlan) -> None:
    """Runs after the rules for single calls, and takes what they left."""
    for reference in plan.source.references.values():
        if reference not in plan.replaced and not _has_fallback(plan, reference.binding):
            _migrate(plan, reference)


def claim(plan: EditPlan) -> None:
    """Keeps the rules for TensorFlow's names off those that another package now has."""
    own = (r for r in plan.source.references.values() if r.name.startswith("tensorflow.contrib."))
    plan.settled.update(reference for reference in own if catalog.longest_prefix(reference.name, MOVED))


def retire_imports(plan: EditPlan) -> None:
    for binding in plan.source.bindings:
        imported = binding.alias.name if binding.alias and isinstance(binding.statement, ast.Import) else binding.target
        moved = catalog.longest_prefix(imported, MOVED)
        if (moved or catalog.longest_prefix(imported, GONE)) and not _has_fallback(plan, binding):
            plan.importer.stale[binding] = MOVED[moved] + imported.removeprefix(moved) if moved else None


def _has_fallback(plan: EditPlan, binding: Binding) -> bool:
    """True for `from collections import Set` in a `try` that also has the new spelling."""
    if not isinstance(binding.statement, ast.ImportFrom) or not is_guarded(plan.source, binding.statement):
        return False
    return len(plan.source.stores(binding.local, binding.statement)) > 1


def _migrate(plan: EditPlan, reference: Reference) -> None:
    name = canonical(reference.spelled)
    moved = catalog.longest_prefix(name, MOVED)
    if moved and MOVED[moved].startswith("matplotlib.") and reference.binding not in plan.importer.stale:
        plan.substitute(reference, spell_member(plan, MOVED[moved], reference) + name.removeprefix(moved))
    elif moved:
        plan.respell(reference, MOVED[moved] + name.removeprefix(moved))
    elif name in BUILTINS:
        builtin, numpy_type = BUILTINS[name]
        shadowed = any(
            plan.source.binding_at(s) is not reference.binding for s in plan.source.stores(builtin, reference.node)
        )
        plan.substitute(reference, plan.spell(numpy_type, reference) if shadowed else builtin)
    elif name in CONSTANTS:
        numpy = plan.spell("numpy", reference) if "{0}" in CONSTANTS[name] else ""
        plan.substitute(reference, CONSTANTS[name].format(numpy))
    elif (gone := catalog.longest_prefix(name, GONE)) and not is_guarded(plan.source, reference.node):
        plan.respell(reference, name)  # so that it fails here, and not at the import
        report_gone(plan, reference.node, f"`{name}`", GONE[gone])


def spell_member(plan: EditPlan, target: str, near: Reference) -> str:
    """Code for a member of a module that its package does not load: through the file's name for it, or a new import."""
    module = target.rpartition(".")[0]
    for binding in plan.source.bindings:
        is_above = (
            binding.statement in plan.source.tree.body and binding.alias and binding.alias.lineno < near.node.lineno
        )
        if binding.target == module and is_above and len(plan.source.binders(binding.local)) == 1:
            return plan.spell(target, replace(near, binding=binding))
    plan.importer.added[None].add(Import(module, package_of(module)))
    plan.importer.first_need = min(plan.importer.first_need, near.node.lineno)
    return target


def report_gone(plan: EditPlan, node: ast.AST, what: str, advice: str) -> None:
    plan.report(
        node, "TFM401", f"{what} is gone from the versions that current TensorFlow runs with", advice, Status.MANUAL
    )
