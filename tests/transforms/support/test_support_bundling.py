"""A bundle holds what the program uses, and nothing in it is left undefined."""

import ast
import builtins
import importlib
import re
import symtable
import sys
import textwrap

import pytest

from tfmigrate.analysis.tensorflow.names import support_names
from tfmigrate.transforms.bundling import features, support_files
from tfmigrate.transforms.bundling.pieces import CLOSED, piece
from tfmigrate.transforms.bundling.selection import GUARDED
from tfmigrate.transforms.support_sources import (
    FOLDER,
    PARTS,
    flat_text,
    import_name,
    module_files,
    parsed,
    source_files,
)

MODULES = sorted(module_files())


def use_of(target):
    return f"from tf_support import {target.partition('.')[0]}\n{target}\n"


def global_names(table):
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()}
    return own.union(*map(global_names, table.get_children()))


def defined_names(table):
    return {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned() or symbol.is_imported()}


def assert_complete(files):
    tables = {name: symtable.symtable(text, name, "exec") for name, text in files.items()}
    for name, table in tables.items():
        assert global_names(table) <= defined_names(table) | set(dir(builtins)), name
        for module, members in re.findall(r"from \.(\w+) import ([\w, ]+)", files[name]):
            assert {member.split()[0] for member in members.split(", ")} <= defined_names(tables[f"{module}.py"]), name


def test_no_two_subjects_have_a_module_of_one_name():
    assert len(list(FOLDER.rglob("[a-z]*.py"))) == len(source_files())
    assert not {folder.name for folder in FOLDER.iterdir() if folder.is_dir()} & set(MODULES)


def test_no_use_needs_no_files():
    assert support_files(["import tensorflow as tf\n", "# tf_support\n"]) == {}


@pytest.mark.parametrize("module", MODULES)
def test_the_first_and_last_member_of_each_module_stand_alone(module):
    targets = sorted(target for target in support_names.LIBRARY_NAMES.values() if target.startswith(f"{module}."))
    for target in targets[:1] + targets[-1:]:
        assert_complete(support_files([use_of(target)]))
    assert_complete(support_files([f"from tf_support.{module} import *\n"]))


@pytest.mark.parametrize("module", [module for module in MODULES if parsed(module).is_for_graphs])
def test_a_member_of_a_removed_namespace_stands_alone(module):
    members = sorted(parsed(module).members - parsed(module).renamed)
    for member in members[:1] + members[-1:]:
        assert_complete(support_files([use_of(f"{module}.{member}")]))


def test_a_removed_namespace_holds_only_what_is_used():
    files = support_files(["from tf_support import contrib\ncontrib.training.HParams()"])
    assert set(files) == {"__init__.py", "contrib.py", "contrib_training.py", "hparams.py", "variables.py"}
    files = support_files(["from tf_support.contrib import slim\nslim.conv2d"])
    assert "import graph_store" in files["contrib_slim.py"] and "slim_learning.py" not in files


def test_a_keras_program_gets_neither_the_store_nor_other_optimizers():
    files = support_files([use_of("optimizers.Adam"), use_of("losses.log_loss"), use_of("checkpoints.Saver")])
    assert list(files) == ["__init__.py", "checkpoints.py", "losses.py", "optimizers.py", "variables.py"]
    assert "class Adam" in files["optimizers.py"]
    assert "class Ftrl" not in files["optimizers.py"] and "deferred" not in files["optimizers.py"]


def test_only_a_project_that_may_lack_tf_keras_gets_substitutes_and_loads_them_late():
    text = "from tf_support import contrib, stand_ins\nstand_ins.for_layers()\ncontrib.layers.l2_regularizer(1.0)\n"
    required, optional = support_files([text], has_tf_keras=True), support_files([text])
    assert "layers.py" not in required and "find_spec" not in required["stand_ins.py"]
    assert "def dense" in optional["layers.py"] and "graph_store" not in optional["contrib.py"]
    assert_complete(required), assert_complete(optional)


@pytest.mark.parametrize("module", CLOSED)
def test_no_method_that_may_go_uncovers_one_from_outside(module):
    classes = {}
    for part in (*PARTS.get(module, ()), module):
        classes |= vars(importlib.import_module(import_name(part)))
    methods = [method for statement in parsed(module).body for method in piece(module, statement).methods]
    methods = [method for method in methods if method.is_optional or method.name in features.OF_METHOD]
    assert methods
    for owner, name in (method.name.split(".") for method in methods if method.owner.name not in GUARDED):
        outside = [base for base in classes[owner].__mro__ if not base.__module__.startswith("tfmigrate")]
        assert not any(hasattr(base, name) for base in outside), f"{owner}.{name}"


@pytest.mark.parametrize("module", MODULES)
def test_every_question_for_a_feature_folds(module):
    for node in ast.walk(ast.parse(flat_text(module))):
        if isinstance(node, ast.FunctionDef):
            text = textwrap.dedent("".join(parsed(module).lines[node.lineno - 1 : node.end_lineno]))
            for absent in (frozenset(), frozenset(features.FEATURES)) if features.asked_in(text) else ():
                ast.parse(answered := features.answered(text, absent))
                assert not re.search(r"_WITH_|_MAY_LACK", answered), node.name


TRACED = (
    "import tensorflow as tf\nfrom tf_support import trace\nweights = trace.Weights()\nstep = trace.function([], y)\n"
)


def left_out(text, module="trace"):
    files = support_files([text], has_tf_keras=True)
    assert_complete(files)
    return {feature.title for feature in features.noted(files[f"{module}.py"])}


@pytest.mark.parametrize(
    ("use", "added"),
    [
        ("with tf.Graph().as_default(), open(path), trace.recording(): weights.function([x], y)", ""),
        ("with weights: pass", "default weights"),
        ("with make(): pass", "default weights"),
        ("block = model.state.as_default()", "default weights"),
        ("stack.enter_context(weights)", "default weights"),
        ("loader.load(trace.runner())", "default weights"),
        ("trace.reset()", "default weights, switching of records"),
        ("tf.compat.v1.train.start_queue_runners()", "queues"),
        ("tf.saved_model.save(step, path)", "exports"),
        ("step.function(x)", "exports"),
        ("step.get_concrete_function()", "exports"),
    ],
)
def test_a_traced_program_gets_the_features_that_it_may_reach(use, added):
    assert left_out(TRACED) == {"default weights", "exports", "queues", "switching of records"}
    assert ", ".join(sorted(left_out(TRACED) - left_out(TRACED + use))) == added


@pytest.mark.parametrize(
    "use", ["", "from tf_support import slim", "from tf_support import calls", "tf.compat.v1.enable_eager_execution()"]
)
def test_only_a_project_that_may_run_eagerly_gets_the_stores_own_variables(use):
    text = f"from tf_support import contrib\ncontrib.layers.fully_connected\n{use}\n"
    assert left_out(text, "weight_store") == (set() if use else {"variables outside a graph"})


@pytest.mark.parametrize(
    "text",
    [
        "from tf_support import mnist as input_data\ninput_data.read_data_sets('.')",
        "def load():\n    from ..tf_support.mnist import read_data_sets",
        "import tf_support.mnist",
        "from tf_support import mnist\nloaders = [mnist]",
        "%time\nfrom tf_support import (\n    mnist,\n)",
    ],
)
def test_every_spelling_of_an_import_is_found(text):
    assert "def read_data_sets" in support_files([text])["mnist.py"]


def test_a_cut_down_bundle_runs(tmp_path, monkeypatch):
    program = (
        "from tf_support import optimizers, updates\nfrom tf_support.weight_store import store\n"
        "weight = store.get('w', initializer=1.0)\n"
        "updates.apply_updates(optimizers.Momentum(0.25, 0.9).deferred_minimize(lambda: weight * 2))\n"
    )
    files = support_files([program])
    assert "def repeatable" not in files["weight_store.py"]
    (tmp_path / "tf_support").mkdir()
    for name, text in files.items():
        (tmp_path / "tf_support" / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    exec(program, names)
    for name in [name for name in sys.modules if name.startswith("tf_support")]:
        del sys.modules[name]
    assert float(names["weight"]) == 0.5


@pytest.mark.parametrize("module", sorted(set(MODULES) - {"graph_keras", "graph_store", "stand_ins", "substitutes"}))
def test_modules_use_only_public_tensorflow(module):
    text = flat_text(module)
    assert not re.search(r"_call_flat|unittest", text)
    if re.fullmatch(r"trace(_\w+)?", module):  # a record is a `compat.v1` graph
        assert not re.search(r"tensorflow\.python|tf_keras|tfmigrate\.|\bSession\(", text)
        return
    if parsed(module).is_for_graphs:
        assert "tfmigrate" not in text and (module == "runners" or not re.search(r"\bSession\(", text))
        return
    assert not re.search(r"compat\.v1|tensorflow\.python|tf_keras|tfmigrate\.|Session|placeholder|feed_dict", text)
    imports = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Import | ast.ImportFrom)]
    packages = {
        (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
        for node in imports
        if not getattr(node, "level", 0)
    }
    others = {"PIL", "imageio", "networkx", "pandas", "scipy", "sklearn"}
    assert packages <= {"tensorflow", "keras", "numpy", "absl", *others, *sys.stdlib_module_names}


def test_every_listed_name_exists():
    for target in set(support_names.LIBRARY_NAMES.values()):
        module, *members = target.split(".")
        found = importlib.import_module(import_name(module))
        for member in members:
            found = getattr(found, member)
    tables = (
        support_names.STATEFUL_NAMES,
        support_names.COLLECTS,
        support_names.UNSUPPORTED_ARGUMENTS,
    )
    assert set().union(*tables) <= set(support_names.LIBRARY_NAMES)
