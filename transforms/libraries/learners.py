"""scikit-learn's old option values, defaults and methods."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.moved_names import report_gone
from tfmigrate.transforms.libraries.origins import last_name, origins_of

# By the end of the class's name, the keyword and its old value.
_VALUES = {
    ("Classifier", "max_features", "auto"): '"sqrt"',
    ("Regressor", "max_features", "auto"): "1.0",
    ("BoostingClassifier", "loss", "deviance"): '"log_loss"',
    ("SGDClassifier", "loss", "log"): '"log_loss"',
    ("Regressor", "loss", "ls"): '"squared_error"',
    ("Regressor", "loss", "lad"): '"absolute_error"',
    ("Regressor", "loss", "squared_loss"): '"squared_error"',
    ("Regressor", "criterion", "mse"): '"squared_error"',
    ("Regressor", "criterion", "mae"): '"absolute_error"',
    ("", "penalty", "none"): "None",
    ("KMeans", "algorithm", "full"): '"lloyd"',
    ("KMeans", "algorithm", "auto"): '"lloyd"',
}
# Keywords that are gone, with the values that do what is now always done, and the advice for the others.
_GONE_KEYWORDS = {
    ("linear_model", "normalize"): ((False,), "Scale the columns first, with `StandardScaler`."),
    ("linear_model", "multi_class"): (("auto", "multinomial"), "Wrap the model in `OneVsRestClassifier`."),
    ("model_selection", "iid"): ((False, "warn"), "Remove it. The folds' scores are no longer weighted."),
    ("metrics.log_loss", "eps"): ((), "Clip the probabilities first, with `np.clip(p, eps, 1 - eps)`."),
    ("OneHotEncoder", "n_values"): (("auto",), "Give `categories`."),
    ("OneHotEncoder", "categorical_features"): (("all",), "Pick the columns with `ColumnTransformer`."),
}
_TAKE_DATA = ("fit", "fit_predict", "fit_transform", "predict", "predict_proba", "score", "transform")


def migrate(plan: EditPlan) -> None:
    source = plan.source
    if not source.uses("sklearn"):
        return
    for reference in source.references.values():
        if reference.call and package_of(reference.spelled) == "sklearn":
            _options(plan, reference.call, reference.spelled)
            if plan.assume_tf1 and _computes_otherwise(reference.call, reference.spelled):
                plan.respell(reference, f"{SUPPORT}.old_sklearn.{reference.spelled.rpartition('.')[2]}")
            if not reference.spelled.endswith(("split", "shuffle")):
                _without_matrices(plan, reference.call)
    for call in source.method_calls(*_TAKE_DATA):
        if any(package_of(source.callee(made)) == "sklearn" for made in _receivers(source, call)):
            _without_matrices(plan, call)
    for call in source.method_calls("get_feature_names"):
        assert isinstance(call.func, ast.Attribute)
        plan.rename_attribute(call.func, "get_feature_names_out")
        plan.replace(call, "{0}.tolist()", call)


def _computes_otherwise(call: ast.Call, name: str) -> bool:
    if name in ("sklearn.metrics.mean_squared_error", "sklearn.metrics.mean_absolute_error"):
        given = Arguments(call, ("y_true", "y_pred", "sample_weight", "multioutput")).given
        return given.keys() == {"y_true", "y_pred", "sample_weight"}
    if name.endswith(".LogisticRegression"):
        return "solver" not in (options := Arguments(call)) or literal(options.get("solver")) in ("lbfgs", "newton-cg")
    return name.startswith("sklearn.decomposition.") and name.endswith((".PCA", ".TruncatedSVD"))


def _receivers(source: Source, call: ast.Call) -> list[ast.expr]:
    return origins_of(source).of(call.func.value) if isinstance(call.func, ast.Attribute) else []


def _options(plan: EditPlan, call: ast.Call, name: str) -> None:
    given = Arguments(call)
    for (ending, keyword, old), new in _VALUES.items():
        if name.endswith(ending) and (value := given.get(keyword)) and literal(value) == old:
            plan.replace(value, new)
    for (part, keyword), (harmless, advice) in _GONE_KEYWORDS.items():
        if part in name and keyword in given:
            if literal(given.get(keyword)) in harmless:
                plan.arguments(call).drop(keyword)
            else:
                report_gone(plan, call, f"The keyword `{keyword}` of `{last_name(call)}`", advice)
    is_ordered = given.complete and len(call.args) < 2 and not literal(given.get("shuffle") or ast.Constant(False))
    if name.endswith("KFold") and "Repeated" not in name and is_ordered:
        plan.arguments(call).drop("random_state")  # It had no effect, and is now an error.


def _without_matrices(plan: EditPlan, call: ast.Call) -> None:
    """`np.matrix` is refused."""
    for value in call.args:
        if any(
            last_name(origin) in ("todense", "mat", "matrix", "asmatrix")
            for origin in origins_of(plan.source).of(value)
        ):
            plan.replace(value, "{0}({1})", plan.spell("numpy.asarray", value), value)
