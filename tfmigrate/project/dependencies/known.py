"""What is known of single packages: which releases cannot stay beside current TensorFlow, and what the output needs."""

import re
from collections.abc import Iterable

PYTHON = "3.11"
TENSORFLOW_VERSION = "2.22"
TENSORFLOW = f"tensorflow>={TENSORFLOW_VERSION}"

# TensorFlow's requirements and TensorBoard's, with theirs. TensorFlow allows numpy 1.26, and crashes on it.
_BELOW_TENSORFLOW = """
    absl-py=1.0 astunparse=1.6 flatbuffers=25.9.23 gast=0.5.3 google-pasta=0.1.1 grpcio=1.74 h5py=3.11 idna=2.5
    keras=3.12 markdown=3.3 markupsafe=2.1.1 ml-dtypes=0.5.1 numpy=2.1 opt-einsum=2.3.2 packaging=22 protobuf=6.31.1
    pygments=2.13 requests=2.28 setuptools=65.5 six=1.16 tensorboard=2.22 tensorboard-data-server=0.7 termcolor=1.1
    tf-keras=2.22 typing-extensions=4.12 urllib3=1.26.5 werkzeug=1.0.1 wheel=0.38 wrapt=1.14.1
"""
# Their older releases hold an installer to an older TensorFlow or protobuf, or import what TensorFlow has removed.
_ON_TENSORFLOW = """
    googleapis-common-protos=1.70 grpcio-tools=1.74 onnx=1.18 tensorboardx=2.6.2.2 tensorflow-addons=0.23
    tensorflow-datasets=4.9.9 tensorflow-hub=0.16.1 tensorflow-metadata=1.17.2 tensorflow-model-optimization=0.8
    tensorflow-probability=0.25 tensorflow-serving-api=2.21 tensorflow-text=2.22
"""
# Releases that work with numpy 2 on Python 3.11, and have the names that the migrated code is given.
_ON_NUMPY = """
    astropy=6.1 bottleneck=1.4 cvxpy=1.5.2 gensim=4.4 imageio=2.35 librosa=0.10.2 lightgbm=4.4 llvmlite=0.44
    matplotlib=3.9 networkx=3.4 numba=0.61 numexpr=2.10.1 opencv-contrib-python=4.10.0.84
    opencv-contrib-python-headless=4.10.0.84 opencv-python=4.10.0.84 opencv-python-headless=4.10.0.84 pandas=2.2.2
    patsy=1.0 pyarrow=16 pycocotools=2.0.8 pywavelets=1.6 resampy=0.4.3 scikit-image=0.24 scikit-learn=1.5 scipy=1.14
    seaborn=0.13 shapely=2.0.6 spacy=3.8 statsmodels=0.14.2 tables=3.10.1 torch=2.3 torchvision=0.18 xgboost=2.1
"""
# What those need in turn.
_BELOW_THOSE = """
    cycler=0.10 decorator=4.3 joblib=1.2 kiwisolver=1.4.4 pillow=9.3 pyparsing=2.4.7 python-dateutil=2.8.2 pytz=2020.1
    soundfile=0.12.1 threadpoolctl=3.1
"""
# Older releases have no build for Python 3.11, or fail on it.
_ON_PYTHON = """
    cffi=1.15.1 cloudpickle=1.6 coverage=6.5 cython=0.29.33 dill=0.3.6 dm-tree=0.1.8 editdistance=0.6.2 flask=2.2
    gevent=22.10.2 greenlet=2.0 ipykernel=6.17 ipython=8.6 itsdangerous=2.0 jinja2=3.0 lxml=4.9.2 mpi4py=3.1.4 nltk=3.6
    gym=0.17.3 pip=22.3 pluggy=1.0 psutil=5.9.4 psycopg2=2.9.5 psycopg2-binary=2.9.5 pygame=2.1.3 pytest=7.2
    pyyaml=6.0.1 pyzmq=24.0.1 regex=2022.10.31 sentencepiece=0.1.98 sphinx=5.3 tornado=6.2 ujson=5.6
"""
FLOORS = {
    name: floor
    for table in (_BELOW_TENSORFLOW, _ON_TENSORFLOW, _ON_NUMPY, _BELOW_THOSE, _ON_PYTHON)
    for name, floor in (pair.split("=") for pair in table.split())
}
# Later releases have another interface.
CEILINGS = {"gym": "0.18"}
SUCCESSORS = {
    **dict.fromkeys(("tf-nightly", "tf-nightly-gpu", "tensorflow-gpu", "tensorflow-mkl"), "tensorflow"),
    "keras-gpu": "keras",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "tb-nightly": "tensorboard",
    "tensorflow-serving-api-gpu": "tensorflow-serving-api",
    "tensorflow-serving-api-python3": "tensorflow-serving-api",
}
# Parts of TensorFlow 1, and copies of Python's own modules that hide the real ones or cannot be installed.
OBSOLETE = re.compile(
    r"tensorflow-(base|estimator|gpu-estimator|tensorboard)|tf-estimator-nightly|-tflow-.*|keras-base|python-abi"
    r"|backports-weakref|dataclasses|enum34|functools32|futures|logging|pkg-resources|subprocess32|typing"
)
# They were built on TensorFlow 1, and have no release for the current one that keeps their names.
LEFT_BEHIND = re.compile(
    r"dm-sonnet|edward|graph-nets|keras-contrib|keras-rl|stable-baselines|tensor2tensor|tensorflow-(gan|ranking)"
    r"|tensorforce|tensorlayer|tensorpack|tflearn"
)
# Nobody asks for these by hand, so a list that has several of them was written by `pip freeze` or its like.
SIGNS_OF_A_FREEZE = frozenset(
    {"astor", "bleach", "ca-certificates", "certifi", "cycler", "google-pasta", "html5lib", "keras-applications"}
    | {"keras-preprocessing", "kiwisolver", "markdown", "openssl", "pyparsing", "werkzeug", "wrapt", "zipp"}
)
# Conda's channels are behind with these.
ONLY_FROM_PIP = re.compile(r"tensorflow.*|tensorboard.*|keras.*|tf-.*")
_NEEDED_FOR = {
    "tf-keras": r"tf_keras\b|TF_USE_LEGACY_KERAS|stand_ins\.for_",
    "tensorboard": r"tf\.summary\.(?:scalar|histogram|image|text|audio)\b|from tensorboard\b",
    "pillow": r"(?m)^[ \t]*(?:from|import) PIL\b",
    "imageio": r"(?m)^[ \t]*(?:from|import) imageio\b",
    "scipy": r"(?m)^[ \t]*(?:from|import) scipy\b",
}


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def is_tensorflow(name: str) -> bool:
    return SUCCESSORS.get(canonical(name), canonical(name)) in ("tensorflow", "tensorflow-cpu")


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
    return f"{name}>={FLOORS[name]}" if name in ("tensorboard", "tf-keras") else name


def is_listed(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){name}(?![\w-])", re.sub(r"#.*", "", text).lower().replace("_", "-")))
