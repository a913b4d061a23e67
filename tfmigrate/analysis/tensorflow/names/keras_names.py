"""Finds a Keras 2 name in Keras 3. Paths are relative to the package: "layers.Dense"."""

from functools import cache

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.source import package_of
from tfmigrate.analysis.tensorflow.names.spellings import public_name

ROOTS = ("tensorflow.keras", "keras")
_OPTIMIZERS = "Adadelta Adagrad Adam Adamax Nadam RMSprop SGD"
RENAMED = {
    **{f"optimizers.{name.lower()}": f"optimizers.{name}" for name in _OPTIMIZERS.split()},
    "backend.tensorflow_backend": "backend",
    "engine.network.Network": "Model",
    "layers.Deconv2D": "layers.Conv2DTranspose",
    "layers.Deconvolution2D": "layers.Conv2DTranspose",
    "objectives": "losses",
    "optimizers.legacy": "optimizers",
}
# Where the members of Keras 2's inner modules are now, if not in the top module of the same name.
_HOMES = {"engine": ("layers", "models"), "preprocessing": ("utils",), "models": ("models", "layers")}
# What Keras 2's modules imported, which programs reached through them, as in `K.tf.log`.
_OTHER_LIBRARIES = ("tf", "np", "theano", "pil_image", "scipy", "numpy_backend", "theano_backend", "cntk_backend")
_KNOWN = {**catalog.ONLY_IN_TF_KERAS, **catalog.KERAS}


@cache
def split(name: str) -> tuple[str, str]:
    """The root and the path of a Keras name given in full. Both are empty for any other name."""
    name = public_name(name)
    if name.startswith("tensorflow.optimizers."):
        return "tensorflow.keras", name.removeprefix("tensorflow.")
    root = catalog.longest_prefix(name, ROOTS)
    return (root, name.removeprefix(root).lstrip(".")) if root else ("", "")


def renamed(path: str) -> str:
    old = catalog.longest_prefix(path, RENAMED)
    return RENAMED[old] + path.removeprefix(old) if old else path


@cache
def modern(path: str) -> str | None:
    """The path under `tf.keras` today, or None if it is gone."""
    if package_of(path) in ("", "ops", "src", "__version__") or (_exists(path) and ".legacy" not in path):
        return path
    path = renamed(path)
    top, *rest = path.split(".")
    if _exists(path):
        return path
    # `layers.core.Dense` is `layers.Dense`. Only modules, which have lower-case names, may be left out.
    for skipped in range(len(rest)):
        for home in _HOMES.get(top, (top,)):
            if (member := f"{home}.{rest[skipped]}") in _KNOWN and not _is_inner_module(member, rest[skipped + 1 :]):
                return ".".join([home, *rest[skipped:]])
        if not rest[skipped].islower() or rest[skipped] in _OTHER_LIBRARIES:
            break
    return None


def _is_inner_module(member: str, below: list[str]) -> bool:
    return bool(below) and member.rpartition(".")[2].islower()


def _exists(path: str) -> bool:
    known = catalog.longest_prefix(path, _KNOWN)
    return known is not None and (known == path or not _KNOWN[known])


def only_in_tf_keras(path: str) -> bool:
    return catalog.longest_prefix(path, _KNOWN) in catalog.ONLY_IN_TF_KERAS


def is_host_utility(path: str) -> bool:
    """These build no graph, so Keras 3's serve a TF1 program too."""
    in_keras_3 = modern(path) is not None and not only_in_tf_keras(modern(path) or "")
    utilities = ("datasets", "preprocessing", "utils.to_categorical", "utils.get_file", "utils.Progbar")
    return in_keras_3 and catalog.longest_prefix(modern(path) or "", utilities) is not None
