"""`--target` sets the highest rung to try."""

import json

import pytest

from tfmigrate import pipeline
from tfmigrate.analysis.tensorflow.program_interpreter import ProgramInterpreter
from tfmigrate.core.target import Target

GRAPH = """import tensorflow as tf
x = tf.placeholder(tf.float32, [])
y = tf.log(x)
with tf.Session() as sess:
    print(sess.run(y, {x: 1.0}))
"""


def migrated(text, target):
    [program] = pipeline.migrate({"main.py": text}, pipeline.Options(target=Target(target)))
    return program


@pytest.fixture
def broken_analysis(monkeypatch):
    monkeypatch.delenv("TFMIGRATE_DEBUG", raising=False)
    monkeypatch.setattr(ProgramInterpreter, "follow", lambda *_: 1 / 0)


def test_compat_needs_no_analysis(broken_analysis):
    program = migrated(GRAPH, "compat")
    assert (program.status, program.findings) == ("compat", [])
    assert "with tf.Session() as sess:" in program.texts["main.py"]


def test_a_fault_in_the_analysis_leaves_the_rung_below(broken_analysis):
    program = migrated(GRAPH, "native")
    assert (program.status, {finding.code for finding in program.findings}) == ("traced", {"TFM300"})


def test_a_higher_target_goes_on_from_a_lower_one():
    floor = migrated(GRAPH, "compat").texts["main.py"]
    assert migrated(floor, "compat").texts == {}
    assert migrated(floor, "native").status == "native"


@pytest.mark.parametrize("target", ["traced", "compat"])
def test_a_lower_target_is_not_passed_and_takes_no_native_code_back(target):
    assert migrated(GRAPH, target).status in ("traced", "compat")
    again = migrated(migrated(GRAPH, "native").texts["main.py"], target)
    assert (again.status, again.texts) == ("native", {})


def test_the_option_overrides_the_setting(tmp_path, cli):
    (tmp_path / "main.py").write_text(GRAPH)
    (tmp_path / "pyproject.toml").write_text('[tool.tfmigrate]\ntarget = "compat"\n')
    for options, status in [((), "compat"), (("--target", "native"), "native")]:
        result = cli("report", tmp_path, "--format", "json", *options)
        assert (result.code, json.loads(result.out)["programs"][0]["status"]) == (0, status)
    assert "tensorflow.compat.v1" in cli("diff", tmp_path).out


@pytest.mark.parametrize("value", ['"eager"', "1", '["compat"]'])
def test_an_unknown_target_is_an_error(tmp_path, cli, value):
    (tmp_path / "pyproject.toml").write_text(f"[tool.tfmigrate]\ntarget = {value}\n")
    result = cli("report", tmp_path)
    assert result.code == 2
    assert "must be one of native, traced, compat" in result.err
