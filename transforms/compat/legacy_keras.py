"""Sends Keras 2 code to tf-keras, which TensorFlow serves as `tf.keras` when TF_USE_LEGACY_KERAS is set.

Only the attribute does: `keras` is always Keras 3, and so may be what `from tensorflow.keras import ...` finds.
"""

from tfmigrate.transforms.api import keras_names
from tfmigrate.transforms.api.arguments import Arguments
from tfmigrate.transforms.api.importer import Import, is_root
from tfmigrate.transforms.api.plan import Plan
from tfmigrate.transforms.api.source import Binding, Reference, package_of

_SESSION_FUNCTIONS = ("backend.get_session", "backend.set_session")


def keep_keras_2(plan: Plan) -> list[Reference]:
    """Returns the uses that need tf-keras. A file that only loads data with Keras does not."""
    uses = {r: path for r in plan.source.references.values() if (path := _path(r.spelled)) is not None}
    imports = [binding for binding in plan.source.bindings if _path(binding.target) is not None]
    plan.settled.update(uses)
    if all(map(keras_names.is_host_utility, uses.values())) and all(binding.local != "*" for binding in imports):
        plan.importer.stale |= {b: None for b in imports if package_of(b.target) != "keras" or _has_moved(b)}
        for reference, path in uses.items():
            plan.respell(reference, f"keras.{keras_names.modern(path)}")
        return []
    for binding in imports:
        plan.importer.stale[binding] = None
        if binding.local == "*":
            module = f"tf_keras.{package_of(_path(binding.target) or '').replace('engine', 'layers')}".rstrip(".")
            plan.importer.added[binding.statement].add(Import(f"{module}.*", "*"))
    for reference, path in uses.items():
        target = _in_tf_keras(plan, reference, path)
        if target != reference.spelled or not is_root(reference.binding):
            plan.respell(reference, target)
    return list(uses)


def _path(name: str) -> str | None:
    root, path = keras_names.split(name)
    return path if root else None


def _has_moved(binding: Binding) -> bool:
    return keras_names.modern(_path(binding.target) or "") != _path(binding.target)


def _in_tf_keras(plan: Plan, reference: Reference, path: str) -> str:
    if reference.through_compat and is_root(reference.binding):
        return reference.spelled
    new = path if ".legacy" in path else keras_names.modern(path) or keras_names.renamed(path)
    if not plan.assume_tf1 and new in _SESSION_FUNCTIONS:
        return f"tensorflow.compat.v1.keras.{new}"
    old_arguments = reference.call and not Arguments(reference.call).given.keys().isdisjoint(("lr", "decay"))
    if not plan.assume_tf1 and old_arguments and new.count(".") == 1 and package_of(new) == "optimizers":
        new = new.replace(".", ".legacy.")
    return f"tensorflow.keras.{new}".rstrip(".")
