"""Sends Keras 2 code to tf-keras, which TensorFlow serves as `tf.keras` when TF_USE_LEGACY_KERAS is set.

Only the attribute does: `keras` is always Keras 3, and so may be what `from tensorflow.keras import ...` finds.
"""

import re

from tfmigrate.analysis.tensorflow.names import keras_names
from tfmigrate.analysis.tensorflow.names.source import Binding, Reference, package_of
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.editing.importer import Import, is_root
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

_GONE_METHODS = ("predict_classes", "predict_proba")
_SESSION_FUNCTIONS = ("backend.get_session", "backend.set_session")
_STAND_INS = (
    *("Sequential", "models.Sequential", "layers.Layer", "layers.Dense", "layers.Dropout"),
    *("layers.BatchNormalization", "layers.LayerNormalization"),
)
_SAME_NAME = """
    constant glorot_normal glorot_uniform he_normal he_uniform identity lecun_normal lecun_uniform ones orthogonal
    random_normal random_uniform truncated_normal zeros
"""
_RENAMED = """
    Constant=constant Identity=identity Ones=ones Orthogonal=orthogonal RandomNormal=random_normal Zeros=zeros
    RandomUniform=random_uniform TruncatedNormal=truncated_normal VarianceScaling=variance_scaling
    normal=random_normal uniform=random_uniform
"""
# Each initializer of `tf.keras`, with its name in `tf.initializers`.
_INITIALIZERS = {
    f"initializers.{pair.partition('=')[0]}": pair.rpartition("=")[2] for pair in (_SAME_NAME + _RENAMED).split()
}
_OTHER_DEFAULTS = {
    "random_normal": {"mean": "", "stddev": "0.05"},
    "truncated_normal": {"mean": "", "stddev": "0.05"},
    "random_uniform": {"minval": "-0.05", "maxval": "0.05"},
}


def keep_keras_2(plan: EditPlan) -> list[Reference]:
    """Returns the uses that need tf-keras. A file that only loads data with Keras does not."""
    uses = {r: path for r in plan.source.references.values() if (path := _path(r.spelled)) is not None}
    imports = [binding for binding in plan.source.bindings if _path(binding.target) is not None]
    plan.settled.update(uses)
    others = {r: path for r, path in uses.items() if not _is_tf1_initializer(plan, r, path)}
    if all(map(keras_names.is_host_utility, others.values())) and all(binding.local != "*" for binding in imports):
        plan.importer.stale |= {b: None for b in imports if package_of(b.target) != "keras" or _has_moved(b)}
        for reference, path in uses.items():
            if reference in others:
                plan.respell(reference, f"keras.{keras_names.modern(path)}")
            else:
                _without_keras(plan, reference, _INITIALIZERS[path])
        return []
    for binding in imports:
        plan.importer.stale[binding] = None
        if binding.local == "*":
            module = f"tf_keras.{package_of(_path(binding.target) or '').replace('engine', 'layers')}".rstrip(".")
            plan.importer.added[binding.statement].add(Import(f"{module}.*", "*"))
    for call in plan.source.method_calls(*_GONE_METHODS) if uses else ():
        plan.method_to_function(call, plan.spell(f"{SUPPORT}.keras2.{getattr(call.func, 'attr', '')}", call))
    for reference, path in uses.items():
        target = _in_tf_keras(plan, reference, path)
        if target != reference.spelled or not is_root(reference.binding):
            plan.respell(reference, target)
    return list(uses)


def have_stand_ins(plan: EditPlan, uses: list[Reference]) -> bool:
    """Whether the support package can serve all these uses of Keras. Its layers are those of `tf.keras` in a graph."""
    in_graph = plan.assume_tf1 and not plan.source.enables_eager
    return all(
        in_graph and package_of(use.spelled) == "tensorflow" and _path(use.spelled) in _STAND_INS for use in uses
    )


def _is_tf1_initializer(plan: EditPlan, reference: Reference, path: str) -> bool:
    """In TF 1.15, those of `tf.keras` were TensorFlow's own. Keras itself had others."""
    is_tf1 = package_of(reference.spelled) == "tensorflow" and (plan.assume_tf1 or reference.through_compat)
    if not is_tf1 or path not in _INITIALIZERS:
        return False
    return _INITIALIZERS[path] not in _OTHER_DEFAULTS or bool(reference.call and Arguments(reference.call).complete)


def _without_keras(plan: EditPlan, reference: Reference, name: str) -> None:
    plan.respell(reference, f"tensorflow.{'' if plan.assume_tf1 else 'compat.v1.'}initializers.{name}")
    if reference.call and name in _OTHER_DEFAULTS:
        arguments = plan.arguments(reference.call, _OTHER_DEFAULTS[name])
        for parameter, value in _OTHER_DEFAULTS[name].items():
            if value and parameter not in arguments:
                arguments.add(parameter, value)


def _path(name: str) -> str | None:
    root, path = keras_names.split(name)
    # Each module of Keras had imported the backend as `K`.
    return re.sub(r"^[\w.]+\.K\b", "backend", path) if root else None


def _has_moved(binding: Binding) -> bool:
    return keras_names.modern(_path(binding.target) or "") != _path(binding.target)


def _in_tf_keras(plan: EditPlan, reference: Reference, path: str) -> str:
    if reference.through_compat and is_root(reference.binding):
        return reference.spelled
    new = path if ".legacy" in path else keras_names.modern(path) or keras_names.renamed(path)
    if not plan.assume_tf1 and new in _SESSION_FUNCTIONS:
        return f"tensorflow.compat.v1.keras.{new}"
    old_arguments = reference.call and not Arguments(reference.call).given.keys().isdisjoint(("lr", "decay"))
    if not plan.assume_tf1 and old_arguments and new.count(".") == 1 and package_of(new) == "optimizers":
        new = new.replace(".", ".legacy.")
    return f"tensorflow.keras.{new}".rstrip(".")
