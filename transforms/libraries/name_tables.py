"""The names that Python and other libraries moved or removed since TensorFlow 1."""

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.transforms.editing.imports import SUPPORT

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
    row_stack=vstack testing.utils=testing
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
    absolute all allclose amax amin angle any append arange arctan arctan2 argmax argmin argsort argwhere around array
    array_equal asarray atleast_1d atleast_2d average c_ ceil clip column_stack concatenate conj convolve copy corrcoef
    cos cosh cov cross cumprod cumsum deg2rad delete diag diagonal diff dot dstack dtype e empty exp expand_dims eye
    finfo fliplr flipud float32 float64 floor full genfromtxt histogram hstack identity imag inf inner insert int16
    int32 int64 int8 interp isclose isfinite isinf isnan isscalar kron linspace load loadtxt log1p logical_and
    logical_not logical_or logspace matrix maximum mean median meshgrid mgrid minimum mod multiply nan nan_to_num nanmax
    nanmean nanmin ndarray newaxis nonzero ones ones_like outer pad percentile pi polyfit polyval prod r_ rad2deg random
    ravel real repeat reshape roll save savetxt savez shape sign sin sinh size sort split square squeeze stack std
    subtract sum swapaxes take tan tanh tensordot tile trace transpose tril triu uint16 uint8 unique var vectorize
    vstack where zeros zeros_like
"""
# These gave complex results where numpy's give NaN.
_COMPLEX_IN_SCIPY = "arccos arcsin arctanh log log10 log2 power sqrt"
_PRIVATE_IN_SKLEARN = """
    datasets.samples_generator decomposition.pca linear_model.logistic manifold.t_sne metrics.classification
    cluster.k_means_ datasets.base ensemble.forest linear_model.base metrics.scorer mixture.gaussian_mixture
    neighbors.classification svm.classes tree.tree
    metrics.ranking metrics.regression neighbors.kde preprocessing.data preprocessing.label
"""
_PRIVATE_IN_NUMPY = """
    arraypad arraysetops function_base histograms index_tricks nanfunctions polynomial shape_base twodim_base type_check
    ufunclike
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
    **{f"numpy.lib.{module}": "numpy" for module in _PRIVATE_IN_NUMPY.split()},
    **{f"numpy.lib.npyio.{name}": f"numpy.{name}" for name in ("genfromtxt", "load", "loadtxt", "save", "savetxt")},
    **{f"{module}.spectral": "matplotlib.cm.nipy_spectral" for module in _COLOR_MAPS},
    "networkx.pagerank_numpy": "networkx.pagerank",
    "pandas.datetime": "datetime.datetime",
    "pandas.scatter_matrix": "pandas.plotting.scatter_matrix",
    "scipy.ifft": "numpy.fft.ifft",
    "scipy.spatial.distance.matching": "scipy.spatial.distance.hamming",
    "skimage.measure.compare_mse": "skimage.metrics.mean_squared_error",
    "skimage.measure.compare_psnr": "skimage.metrics.peak_signal_noise_ratio",
    "sklearn.datasets.base.Bunch": "sklearn.utils.Bunch",
    "sklearn.learning_curve": "sklearn.model_selection",
    "sklearn.neighbors.DistanceMetric": "sklearn.metrics.DistanceMetric",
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
    **{f"networkx.{name}": f"{SUPPORT}.old_networkx.{name}" for name in ("read_gpickle", "write_gpickle")},
    "base64.decodestring": "base64.decodebytes",
    "base64.encodestring": "base64.encodebytes",
    "cgi.escape": "html.escape",
    "inspect.getargspec": f"{SUPPORT}.old_python.getargspec",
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

# What comparing the public names of the old and the new releases leaves, and some that went earlier.
_GONE_FROM = {
    "h5py": "get_enum get_vlen highlevel new_enum new_vlen",
    "inspect": "formatargspec",
    "matplotlib.cm": "cmap_d register_cmap unregister_cmap",
    "matplotlib.mlab": "PCA bivariate_normal find griddata prctile stride_windows",
    "matplotlib.pyplot": "plot_date plotfile register_cmap",
    "networkx": """
        OrderedMultiDiGraph OrderedMultiGraph authority_matrix cliques_containing_node edge_betweenness find_cores
        graph_clique_number graph_number_of_cliques hits_numpy hits_scipy hub_matrix k_nearest_neighbors random_tree
        read_shp read_yaml simrank_similarity_numpy to_numpy_recarray write_shp write_yaml
    """,
    "pandas": """
        Float64Index Int64Index SparseDataFrame SparseSeries TimeGrouper UInt64Index ewma read_gbq read_msgpack
        rolling_apply rolling_max rolling_mean rolling_min rolling_std rolling_sum
    """,
    "platform": "dist linux_distribution",
    "scipy.interpolate": "spleval spline splmake spltopp",
    "scipy.signal": """
        bspline cascade cmplx_sort cubic cwt daub impulse2 lsim2 morlet qmf quadratic ricker slepian step2
    """,
    "scipy.spatial.distance": "kulsinski sokalmichener wminkowski",
    "scipy.special": "btdtr btdtri clpmn hyp1f2 hyp2f0 hyp3f0 lpmn lpn sph_harm",
    "scipy.stats": "find_repeats frechet_l frechet_r gilbrat rvs_ratio_uniforms",
    "sklearn": "lda qda utils.testing",
    "sklearn.inspection": "plot_partial_dependence",
    "sklearn.metrics": """
        SCORERS calinski_harabaz_score jaccard_similarity_score plot_confusion_matrix plot_det_curve
        plot_precision_recall_curve plot_roc_curve
    """,
    "sklearn.mixture": "DPGMM GMM VBGMM",
}
_FINANCE = "fv ipmt irr mirr nper npv pmt ppmt pv rate"
GONE = {
    **{f"numpy.{name}": "See the table of removed names in numpy's guide to version 2." for name in catalog.GONE_NUMPY},
    **{f"numpy.{name}": "Use the function of that name in `numpy_financial`." for name in _FINANCE.split()},
    **{
        f"{module}.{name}": f"See the release notes of {module.partition('.')[0]}."
        for module, names in _GONE_FROM.items()
        for name in names.split()
    },
    "librosa.output": "Use `soundfile.write`.",
    "matplotlib.finance": "Use `mplfinance`.",
    "matplotlib.mlab.normpdf": "Use `scipy.stats.norm.pdf`.",
    "networkx.connected_component_subgraphs": "Use `graph.subgraph(nodes)` for each of `connected_components(graph)`.",
    "pandas.DataFrame.from_csv": "Use `pandas.read_csv` with `index_col=0` and `parse_dates=True`.",
    "pandas.DataFrame.from_items": "Use `pandas.DataFrame(dict(items))`.",
    "skimage.measure.compare_ssim": "Use `skimage.metrics.structural_similarity`, and give it `data_range`.",
    "numpy.find_common_type": "Use `numpy.result_type`.",
    "sklearn.cross_validation": "Use `sklearn.model_selection`. Its splitters take the data in `split`.",
    "sklearn.datasets.fetch_mldata": "Use `sklearn.datasets.fetch_openml`.",
    "sklearn.datasets.load_boston": 'Use `sklearn.datasets.fetch_openml("boston")`.',
    "sklearn.preprocessing.Imputer": "Use `sklearn.impute.SimpleImputer`, which works on columns.",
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
