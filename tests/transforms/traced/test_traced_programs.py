"""Whole programs on the traced rung, against what TensorFlow 1.15 printed."""

import ast
import re
import shutil

import pytest
from program_runs import difference
from traced_cases import DATA, NAMES, planned, rewrite, run

from tfmigrate.core.target import Target

each = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("traced")
    return {name: shutil.copytree(DATA / name, scratch / name) for name in NAMES}


@pytest.fixture(scope="module")
def outcomes(folders):
    return {name: rewrite(folder) for name, folder in folders.items()}


@pytest.fixture(scope="module")
def results(folders, outcomes):
    return dict(zip(folders, run(folders.values()), strict=True))


def plain(printed):
    """numpy 2 names the type of a number in a list."""
    return re.sub(r"np\.\w+\(([^()]*)\)", r"\1", printed)


@each
def test_prints_what_tensorflow_1_printed_with_no_session_and_no_switch(name, outcomes, results):
    assert {program.status for program in outcomes[name].programs} == {"traced"}
    assert not results[name]["error"], results[name]["error"]
    assert difference((DATA / name / "expected.txt").read_text(), plain(results[name]["printed"])) is None


@each
def test_the_authors_files_name_no_session_placeholder_or_feed_dict(name, folders, outcomes):
    for file in folders[name].glob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text())))
        words = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "arg")}
        assert words.isdisjoint({"Session", "InteractiveSession", "placeholder", "feed_dict", "sess", "eval"})
        assert "disable_" not in file.read_text()


@each
def test_a_second_rewrite_changes_nothing(name, folders, outcomes):
    assert planned(folders[name]).changes == planned(folders[name], Target.COMPAT).changes == []


def test_a_script_that_imports_a_broken_file_is_manual_alone(tmp_path):
    model = "import tensorflow as tf\nx = tf.placeholder(tf.float32)\n"
    script = "import tensorflow as tf\nimport model\nprint(tf.Session().run(model.x, {model.x: 1}))\n"
    files = {"model.py": model, "a.py": script, "b.py": script + "import broken\n", "broken.py": model + "'"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    statuses = {tuple(program.files): program.status for program in planned(tmp_path).programs}
    assert statuses == {("a.py", "model.py"): "traced", ("b.py",): "manual", ("broken.py",): "skipped"}
