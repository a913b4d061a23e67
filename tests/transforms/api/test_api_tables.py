"""Every name that a table sends code to exists, and every TF 1.15 name has an end."""

import importlib
import inspect
import runpy
from functools import reduce
from pathlib import Path

import pytest

from tfmigrate.analysis.tensorflow.names import catalog, keras_names
from tfmigrate.analysis.tensorflow.names.spellings import SAME_AS, public_name
from tfmigrate.transforms.api import renames
from tfmigrate.transforms.api.advice import advice_for
from tfmigrate.transforms.api.graph_mode import replacement, spelling_in_compat
from tfmigrate.transforms.api.rules import kernels, update_kernels
from tfmigrate.transforms.api.tf1_names import Way, fate_of
from tfmigrate.transforms.libraries import moved_names
from tfmigrate.transforms.support_sources import import_name

ROOT = Path(__file__).parents[3]
FATES = {name: fate_of(public_name(f"tensorflow.{name}").partition(".")[2]) for name in catalog.TF1}
OTHER_PACKAGES = (
    "PIL",
    "h5py",
    "joblib",
    "librosa",
    "skimage",
    "matplotlib",
    "networkx",
    "pandas",
    "pylab",
    "sklearn",
    "tensorboard",
)  # not installed, or not loaded with the package


def resolve(name):
    package, *path = name.split(".")
    if package == "tf_support":
        package, path = import_name(path[0]), path[1:]
    return reduce(getattr, path, importlib.import_module(package))


def missing(names):
    def exists(name):
        try:
            resolve(name)
        except AttributeError:
            return False
        return True

    return sorted(name for name in names if not name.startswith(OTHER_PACKAGES) and not exists(name))


def targets(way):
    return {fate.target for fate in FATES.values() if fate.way is way}


def test_tf2_targets_exist():
    assert len(targets(Way.TF2)) > 900
    assert missing(f"tensorflow.{name}" for name in {*targets(Way.TF2), *renames.RENAMES.values()}) == []


def test_support_targets_exist():
    assert missing(f"tf_support.{name}" for name in {*targets(Way.SUPPORT), *renames.HELPERS.values()}) == []


def test_names_left_on_compat_exist_there():
    left = [name for name, fate in FATES.items() if fate.way is Way.COMPAT and not name.startswith("layers.")]
    kept = filter(None, map(spelling_in_compat, left))
    assert missing(f"tensorflow.compat.v1.{name}" for name in kept) == []
    assert missing(f"tf_support.{replacement(name).path}" for name in left if not spelling_in_compat(name)) == []


def test_every_name_that_is_not_rewritten_has_advice():
    left = [name for name, fate in FATES.items() if fate.way in (Way.COMPAT, Way.REMOVED)]
    assert left and [name for name in left if not advice_for(name)] == []


@pytest.mark.parametrize(
    "name", [name for name in renames.HELPERS if name in catalog.TF1 and name not in ("SparseTensorValue", "NodeDef")]
)
def test_helper_takes_tf1s_parameters(name):
    old = [parameter for parameter in catalog.tf1_parameters(name) if parameter[0] not in "_*"]
    new = inspect.signature(resolve(f"tf_support.{renames.HELPERS[name]}")).parameters
    assert [parameter for parameter in new if parameter != "args"] == old


@pytest.mark.parametrize("name", kernels.KERNELS)
def test_kernel_takes_tf1s_parameters(name):
    old = catalog.tf1_parameters(name).keys() - {"filters"}
    assert old <= inspect.signature(resolve(f"tensorflow.raw_ops.{kernels.KERNELS[name]}")).parameters.keys()


@pytest.mark.parametrize("name", update_kernels.KERNELS)
def test_update_kernel_takes_its_parameters_in_that_order(name):
    op, state, parameters = update_kernels.KERNELS[name]
    for used in {op, f"Resource{op}" if state else op}:
        assert (
            tuple(inspect.signature(resolve(f"tensorflow.raw_ops.{used}")).parameters)[: len(parameters)] == parameters
        )


def test_other_spellings_lead_to_tf1_names():
    public = (name for name in SAME_AS.values() if name.partition(".")[0] not in ("contrib", "examples", "python"))
    assert [name for name in public if name not in catalog.TF1 and name not in catalog.TF1_MODULES] == []


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_moved_names_are_gone_and_their_successors_exist():
    stubs = ("scipy.misc", "scipy.interpolate.interp2d", "numpy.row_stack")
    old = [name for name in (*moved_names.MOVED, *moved_names.BUILTINS, *moved_names.GONE) if name not in stubs]
    old = [name for name in old if not name.startswith(OTHER_PACKAGES)]
    assert missing(old) == sorted(old)
    assert missing(moved_names.MOVED.values()) == []


def test_keras_names_exist():
    assert missing(f"keras.{name}" for name in (*catalog.KERAS, *keras_names.RENAMED.values())) == []


def test_coverage_page_is_current():
    written = runpy.run_path(str(ROOT / "scripts/write_coverage.py"))["page"]()
    assert (ROOT / "docs/coverage.md").read_text() == written, "run scripts/write_coverage.py"
