"""Keywords that other libraries renamed or dropped, and defaults that they changed."""

import ast

from tfmigrate.analysis.tensorflow.names.source import package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name

# "old=new" renames a keyword. A bare one goes, since it had no effect on the result.
_FUNCTIONS = {
    "json.load": "encoding",
    "json.loads": "encoding",
    "matplotlib.use": "warn",
    "networkx.draw_networkx_edges": "with_labels",
    "networkx.draw_networkx_nodes": "with_labels font_size",
    "numpy.corrcoef": "bias ddof",
    "numpy.histogram": "normed=density",
    "numpy.histogram2d": "normed=density",
    "numpy.histogramdd": "normed=density",
    "numpy.save": "fix_imports",
    "numpy.unravel_index": "dims=shape",
    "pandas.date_range": "closed=inclusive",
    "pandas.read_csv": "infer_datetime_format mangle_dupe_cols verbose",
    "pandas.read_excel": "sheetname=sheet_name encoding",
    "pandas.to_datetime": "infer_datetime_format",
    **{f"scipy.sparse.linalg.{name}": "tol=rtol" for name in ("bicg", "bicgstab", "cg", "cgs", "gmres", "minres")},
    "sklearn.ensemble.AdaBoostClassifier": "base_estimator=estimator",
    "sklearn.calibration.CalibratedClassifierCV": "base_estimator=estimator",
    "sklearn.decomposition.LatentDirichletAllocation": "n_topics=n_components",
    "sklearn.impute.SimpleImputer": "verbose",
    "sklearn.linear_model.BayesianRidge": "n_iter=max_iter",
    "scipy.linalg.eigh": "eigvals=subset_by_index turbo",
    "scipy.linalg.eigvalsh": "eigvals=subset_by_index turbo",
    "sklearn.cluster.AgglomerativeClustering": "affinity=metric",
    "sklearn.cluster.KMeans": "n_jobs precompute_distances",
    "sklearn.ensemble.AdaBoostRegressor": "base_estimator=estimator",
    "sklearn.ensemble.BaggingClassifier": "base_estimator=estimator",
    "sklearn.ensemble.BaggingRegressor": "base_estimator=estimator",
    "sklearn.manifold.TSNE": "n_iter=max_iter",
    "sklearn.preprocessing.OneHotEncoder": "sparse=sparse_output",
}
# Functions of `pyplot`, and the methods of figures and axes that have the same names.
_PLOTTING = {
    "annotate": "s=text",
    "boxplot": "labels=tick_labels",
    **dict.fromkeys(("add_subplot", "axes", "subplot"), "axisbg=facecolor"),
    "grid": "b=visible",
    "hist": "normed=density",
    "hist2d": "normed=density",
    "savefig": "papertype frameon quality optimize progressive figsize bbox",
    "semilogx": "basex=base subsx=subs nonposx=nonpositive",
    "semilogy": "basey=base subsy=subs nonposy=nonpositive",
    "stem": "use_line_collection",
    **dict.fromkeys(("xscale", "set_xscale"), "basex=base subsx=subs nonposx=nonpositive linthreshx=linthresh"),
    **dict.fromkeys(("yscale", "set_yscale"), "basey=base subsy=subs nonposy=nonpositive linthreshy=linthresh"),
}
# Each function's parameters up to the one whose default changed, and its old value.
_DEFAULTS = {
    "networkx.node_link_data": ("G edges", '"links"'),
    "networkx.node_link_graph": ("data directed multigraph edges", '"links"'),
    "pandas.get_dummies": ("data prefix prefix_sep dummy_na columns sparse drop_first dtype", '"uint8"'),
    "scipy.stats.mode": ("a axis nan_policy keepdims", "True"),
    "sklearn.cluster.KMeans": ("n_clusters init n_init", "10"),
    "sklearn.cluster.MiniBatchKMeans": ("n_clusters init max_iter n_init", "3"),
    "sklearn.manifold.MDS": ("n_components metric n_init", "4"),
}
_DEFAULTS |= {
    name.replace(".", module): default
    for name, default in _DEFAULTS.items()
    for module in (".readwrite.json_graph.", ".json_graph.")
    if name.startswith("networkx.")
}
_SCORES = {
    "explained_variance_score mean_absolute_error mean_squared_error r2_score": "sample_weight multioutput",
    "f1_score precision_score recall_score": "labels pos_label average sample_weight",
    "precision_recall_fscore_support": "beta labels pos_label average",
    "matthews_corrcoef": "sample_weight",
    "cohen_kappa_score": "labels weights",
}
# Their parameters, and how many of them may still be positional.
_KEYWORD_ONLY = {
    "librosa.feature.melspectrogram": ("y sr S n_fft hop_length", 0),
    "librosa.feature.mfcc": ("y sr S n_mfcc", 0),
    "librosa.filters.mel": ("sr n_fft n_mels fmin fmax", 0),
    "librosa.istft": ("stft_matrix hop_length win_length", 1),
    "librosa.load": ("path sr mono", 1),
    "librosa.resample": ("y orig_sr target_sr", 1),
    "librosa.stft": ("y n_fft hop_length win_length", 1),
    "sklearn.decomposition.PCA": ("n_components copy whiten", 1),
    "sklearn.metrics.accuracy_score": ("y_true y_pred normalize sample_weight", 2),
    "sklearn.metrics.average_precision_score": ("y_true y_score average", 2),
    **{
        f"sklearn.metrics.{name}": (f"y_true y_pred {others}", 2)
        for names, others in _SCORES.items()
        for name in names.split()
    },
    "sklearn.metrics.precision_recall_curve": ("y_true y_score pos_label", 2),
    "sklearn.metrics.roc_auc_score": ("y_true y_score average sample_weight", 2),
    "sklearn.model_selection.KFold": ("n_splits shuffle random_state", 1),
    "sklearn.model_selection.StratifiedKFold": ("n_splits shuffle random_state", 1),
    "sklearn.model_selection.StratifiedShuffleSplit": ("n_splits test_size train_size random_state", 1),
    "sklearn.preprocessing.label_binarize": ("y classes", 1),
    "pandas.concat": ("objs axis join", 1),
    "pandas.read_csv": ("filepath_or_buffer sep delimiter header names", 1),
    "pandas.read_table": ("filepath_or_buffer sep delimiter header names", 1),
    "sklearn.metrics.classification_report": ("y_true y_pred labels target_names", 2),
    "sklearn.metrics.confusion_matrix": ("y_true y_pred labels sample_weight", 2),
    "sklearn.metrics.roc_curve": ("y_true y_score pos_label sample_weight", 2),
    "sklearn.preprocessing.normalize": ("X norm axis copy", 2),
    "sklearn.preprocessing.scale": ("X axis with_mean with_std copy", 1),
    "sklearn.utils.class_weight.compute_class_weight": ("class_weight classes y", 1),
}
NAMES = frozenset((*_FUNCTIONS, *_DEFAULTS, *_KEYWORD_ONLY))
PLOTTERS = ("matplotlib", "pylab")


def migrate(plan: EditPlan) -> None:
    source = plan.source
    for reference in source.references.values():
        name, last = reference.spelled, reference.spelled.rpartition(".")[2]
        if reference.call and name in NAMES:
            _function(plan, reference.call, name)
        elif reference.call and last in _PLOTTING and package_of(name) in PLOTTERS:
            change(plan.arguments(reference.call), _PLOTTING[last])
    for call in source.method_calls(*_PLOTTING) if source.uses(*PLOTTERS) else ():
        change(plan.arguments(call), _PLOTTING[last_name(call)])


def _function(plan: EditPlan, call: ast.Call, name: str) -> None:
    parameters, default = _DEFAULTS.get(name, ("", ""))
    parameters, positional = _KEYWORD_ONLY.get(name, (parameters, len(call.args)))
    names = parameters.split()
    arguments = plan.arguments(call, names)
    change(arguments, _FUNCTIONS.get(name, ""))
    if arguments.complete and positional < len(call.args) <= len(names):
        arguments.pass_by_keyword(names[positional])
    # Code for today's libraries looks the same, and must keep today's default.
    if default and plan.assume_tf1 and arguments.complete and names[-1] not in arguments:
        arguments.add(names[-1], default)
    if name == "sklearn.cluster.KMeans" and plan.assume_tf1 and arguments.complete:
        _first_centres(plan, arguments)
    if name == "sklearn.manifold.TSNE" and plan.assume_tf1 and arguments.complete and len(call.args) < 2:
        for keyword, old in (("init", '"random"'), ("learning_rate", "200.0")):
            if keyword not in arguments:
                arguments.add(keyword, old)
    if name == "pandas.read_csv" or name == "pandas.read_table":
        _reading(plan, arguments)


def _first_centres(plan: EditPlan, arguments: Arguments) -> None:
    """k-means++ now makes other draws, so it finds other clusters and leaves numpy's stream elsewhere."""
    start = arguments.get("init")
    if start is None or literal(start) == "k-means++":
        helper = plan.spell(f"{SUPPORT}.old_sklearn.first_centres", arguments.call)
        if start:
            plan.replace(start, helper)
        else:
            arguments.add("init", helper)


def _reading(plan: EditPlan, arguments: Arguments) -> None:
    if literal(arguments.get("delim_whitespace")) is True and not arguments.get("sep", "delimiter"):
        arguments.drop("delim_whitespace")
        arguments.add("sep", 'r"\\s+"')
    if literal(arguments.get("error_bad_lines")) is False:
        arguments.add("on_bad_lines", '"skip"' if literal(arguments.get("warn_bad_lines")) is False else '"warn"')
        arguments.drop("error_bad_lines", "warn_bad_lines")
    if literal(arguments.get("squeeze")) is True:
        arguments.drop("squeeze")
        plan.replace(arguments.call, '{0}.squeeze("columns")', arguments.call)


def change(arguments: Arguments, changes: str) -> None:
    for old, _, new in (pair.partition("=") for pair in changes.split()):
        if new and new not in arguments:
            arguments.rename(old, new)
        else:
            arguments.drop(old)
