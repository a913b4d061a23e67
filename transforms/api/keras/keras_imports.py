"""Keras 2's module layout becomes Keras 3's. Code keeps the root that it used, `keras` or `tf.keras`, if it can."""

import ast

from tfmigrate.analysis.tensorflow.names import catalog, keras_names
from tfmigrate.analysis.tensorflow.names.meaning import is_guarded
from tfmigrate.analysis.tensorflow.names.source import Binding, Reference, package_of
from tfmigrate.core.findings import Status
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.importer import Import
from tfmigrate.transforms.editing.plan import EditPlan

_ADVICE = {
    "backend.get_session": "Remove it: Keras 3 runs eagerly, and its weights need no initializer.",
    "backend.set_session": "Remove it, and set device options with `tf.config`.",
    "backend.learning_phase": "Pass `training=` to the model or layer.",
    "backend.set_learning_phase": "Pass `training=` to the model or layer.",
    "backend.function": "Build a `keras.Model` from those inputs to those outputs, and call it.",
    "backend.gradients": "Call the model under a `tf.GradientTape`.",
    "backend.placeholder": "Make it a parameter of a function, or use `keras.Input`.",
    "backend.tf": "This was TensorFlow itself. Import that as `tf`, and migrate again.",
    "layers.CuDNNGRU": "Use `keras.layers.GRU`, which picks cuDNN by itself.",
    "layers.CuDNNLSTM": "Use `keras.layers.LSTM`, which picks cuDNN by itself.",
    "layers.merge": "Use `keras.layers.Concatenate`, `Add` or `Multiply`.",
    "utils.multi_gpu_model": "Build the model under `tf.distribute.MirroredStrategy().scope()`.",
    "wrappers.scikit_learn": "Use `keras.wrappers.SKLearnClassifier` or `SKLearnRegressor`.",
}
_LAYOUTS: dict[object, str] = {"th": "channels_first", "tf": "channels_last"}


def migrate(plan: EditPlan) -> None:
    uses = [r for r in plan.source.references.values() if keras_names.split(r.spelled)[0]]
    for binding in plan.source.bindings:
        if keras_names.split(binding.target)[0]:
            _retire(plan, binding, [r for r in uses if r.binding is binding])
    for reference in uses:
        _migrate(plan, reference)


def _retire(plan: EditPlan, binding: Binding, uses: list[Reference]) -> None:
    root, path = keras_names.split(binding.target)
    if binding.local == "*":
        _retire_star(plan, binding, root, path)
        return
    new = keras_names.modern(path)
    paths = [new or "", *(keras_names.modern(keras_names.split(use.spelled)[1]) or "" for use in uses)]
    if path and any(map(keras_names.only_in_tf_keras, paths)):
        root = "tensorflow.keras"
    successor = None if new is None else f"{root}.{new}".rstrip(".")
    imports_inner_module = isinstance(binding.statement, ast.Import) and binding.alias and not binding.alias.asname
    if imports_inner_module and binding.alias and keras_names.modern(keras_names.split(binding.alias.name)[1]) is None:
        plan.importer.stale[binding] = root
    elif successor != binding.target:
        plan.importer.stale[binding] = successor
    else:
        plan.importer.stale.pop(binding, None)


def _retire_star(plan: EditPlan, binding: Binding, root: str, path: str) -> None:
    new = keras_names.modern(path)
    module = f"{root}.{package_of(path).replace('engine', 'layers') if new is None else new}".rstrip(".")
    if module != binding.target:
        plan.importer.stale[binding] = None
        plan.importer.added[binding.statement].add(Import(f"{module}.*", "*"))


def _as_data_format(plan: EditPlan, reference: Reference, root: str, path: str) -> bool:
    """Keras 1 called the two layouts of an image after Theano and TensorFlow."""
    if path not in ("backend.image_dim_ordering", "backend.set_image_dim_ordering") or not reference.call:
        return False
    user = plan.source.parents[reference.call]
    names = user.comparators if isinstance(user, ast.Compare) else reference.call.args
    if len(names) != 1 or literal(names[0]) not in _LAYOUTS:
        return False
    plan.replace(names[0], f'"{_LAYOUTS[literal(names[0])]}"')
    plan.respell(reference, f"{root}.{path.replace('dim_ordering', 'data_format')}")
    return True


def _migrate(plan: EditPlan, reference: Reference) -> None:
    root, path = keras_names.split(reference.spelled)
    new = keras_names.modern(path)
    plan.settled.add(reference)
    if _as_data_format(plan, reference, root, keras_names.renamed(path)):
        return
    if new is None or catalog.longest_prefix(new, _ADVICE):
        if not is_guarded(plan.source, reference.node):
            known = catalog.longest_prefix(keras_names.renamed(path), _ADVICE)
            advice = _ADVICE[known] if known else "Look for its successor in the Keras 3 API, or copy it from Keras 2."
            # tf-keras does not pass on the libraries that Keras imported either.
            status = Status.MANUAL if {"tf", "np"}.intersection(path.split(".")) else Status.COMPAT
            plan.report(reference.node, "TFM410", f"`keras.{path}` does not work in Keras 3", advice, status)
        return
    successor = plan.importer.stale.get(reference.binding) or ""
    if keras_names.only_in_tf_keras(new) or package_of(successor) == "tensorflow":
        root = "tensorflow.keras"
    target = f"{root}.{new}".rstrip(".")
    is_right = target == reference.spelled or reference.spelled == f"tensorflow.{new}"
    if not is_right or reference.binding in plan.importer.stale:
        plan.respell(reference, target)
