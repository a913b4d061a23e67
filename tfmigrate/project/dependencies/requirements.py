"""Knows which version pins cannot stay beside current TensorFlow, and what they become."""

import re
from collections.abc import Iterable

TENSORFLOW = "tensorflow>=2.22"
_BUILDS = ("tensorflow", "tensorflow-gpu", "tensorflow-cpu", "tf-nightly", "tf-nightly-gpu")
# The lowest versions that TensorFlow 2.22 installs with on Python 3.11.
_FLOORS = {
    "python": "3.11",
    "absl-py": "1.0",
    "flatbuffers": "25.9.23",
    "grpcio": "1.49.1",
    "h5py": "3.11",
    "keras": "3.12",
    "numpy": "1.26",
    "protobuf": "6.31.1",
    "scipy": "1.11.3",
    "six": "1.12",
    "tensorboard": "2.22",
    "tf-keras": "2.22",
    "gast": "0.4",
    "opt-einsum": "2.3.2",
    "requests": "2.21",
    "werkzeug": "1.0.1",
    "wrapt": "1.14.1",
    # Compiled packages: their first releases for both Python 3.11 and numpy 2.
    "matplotlib": "3.8.4",
    "opencv-python": "4.10.0.84",
    "pandas": "2.2.2",
    "pillow": "9.3",
    "pyyaml": "6.0",
    "scikit-image": "0.23.1",
    "scikit-learn": "1.4.2",
}
# Parts of TensorFlow 1 that `pip freeze` and `conda env export` list, and that hold an installer to it.
OLD_PART = re.compile(r"(?i)tensorflow[-_](?:base|estimator|tensorboard) *==? *[01]\.[\w.=*]*['\"]?\s*(?:#.*\s*)?")
_NAMES = (*_BUILDS, *_FLOORS)
# A name, extras and versions, in the spelling of pip or of conda, which may add a build after another `=`.
PIN = re.compile(
    rf"(?i)(?P<name>{'|'.join(name.replace('-', '[-_]') for name in sorted(_NAMES, key=len, reverse=True))})"
    r"(?![\w.-])(?P<extras>\[[\w, -]*\])?"
    r"(?P<versions> *[<>=!~]=?=? *\d[\w.*+]*(?: *, *[<>=!~]=? *\d[\w.*+]*)*(?:=[\w.*]+)?)?"
)
_NEEDED_FOR = {
    "tf-keras": r"tf_keras\b|TF_USE_LEGACY_KERAS",
    "tensorboard": r"tf\.summary\.(?:scalar|histogram|image|text|audio)\b|from tensorboard\b",
    "pillow": r"(?m)^[ \t]*(?:from|import) PIL\b",
    "imageio": r"(?m)^[ \t]*(?:from|import) imageio\b",
    "scipy": r"(?m)^[ \t]*(?:from|import) scipy\b",
}


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def is_tensorflow(name: str) -> bool:
    return _canonical(name) in _BUILDS


def raised(name: str, versions: str) -> tuple[str, str]:
    """The name and versions to write in place of a pin."""
    from tfmigrate.project.dependencies.versions import (
        allows,
        starts_too_low,  # `packaging` is slow to import.
    )

    if is_tensorflow(name):
        name = "tensorflow-cpu" if _canonical(name) == "tensorflow-cpu" else "tensorflow"
        fits = versions and allows(versions, "2.22") and not starts_too_low(versions)
        return name, versions if fits else ">=2.22"
    floor = _FLOORS[_canonical(name)]
    return name, versions if allows(versions, floor) else f">={floor}"


def newly_needed(changed: Iterable[tuple[str, str]]) -> list[str]:
    """The packages that the new texts of these (old, new) pairs need, and that TensorFlow no longer brings."""
    pairs = list(changed)
    return [
        name
        for name, use in _NEEDED_FOR.items()
        if any(re.search(use, new) for _, new in pairs)
        and (name in ("tensorboard", "tf-keras") or not any(re.search(use, old) for old, _ in pairs))
    ]


def pinned(name: str) -> str:
    return f"{name}>={_FLOORS[name]}" if name in ("tensorboard", "tf-keras") else name
