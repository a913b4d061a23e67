"""The real pipeline, on what no single pass can be tested for."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tfmigrate import pipeline
from tfmigrate.core.target import Target
from tfmigrate.pipeline import checks, job

PROGRAMS = Path(__file__).parents[2] / "testdata/programs"
TF = "import tensorflow as tf\n"
EAGER = """
tf.enable_eager_execution()
w, layer, optimizer = tf.Variable(1.0), tf.layers.Dense(1), tf.train.RMSPropOptimizer(0.1)
with tf.GradientTape() as tape:
    loss = w * layer([[1.0]])
optimizer.apply_gradients([(tape.gradient(loss, w), w)])
"""


def migrated(text, target=Target.NATIVE):
    [program] = pipeline.migrate({"main.py": text}, pipeline.Options(target=target))
    return program.status, program.texts.get("main.py", text)


def test_eager_program_has_no_graph_to_lower():
    status, text = migrated(TF + EAGER)
    assert status == "native"
    assert "tf.Variable(1.0), layers.Dense(1), optimizers.RMSProp(0.1)\n" in text


@pytest.mark.parametrize("line", ["tf.get_variable('v', [1])", "rate = tf.train.exponential_decay(0.1, w, 1, 0.5)"])
def test_eager_program_is_not_taken_for_native_if_it_needs_more(line):
    assert migrated(f"{TF}{EAGER}{line}\n")[0] == "compat"


@pytest.mark.parametrize(
    "code",
    [
        "x = tf.placeholder(tf.float32)\nclass T(tf.test.TestCase):\n    def test(self):\n        self.test_session\n",
        "tf.train.import_meta_graph('a')\ndef unused(x):\n    return tf.moments(x)\n",
    ],
)
@pytest.mark.parametrize("target", [Target.NATIVE, Target.COMPAT])
def test_second_run_leaves_a_program_that_is_not_native_as_it_is(code, target):
    status, text = migrated(TF + code, target)
    assert status == ("compat" if target is Target.COMPAT else "traced")
    assert migrated(text, target) == (status, text)


def test_jobs_and_hash_seed_do_not_show(tmp_path):
    for case in sorted(PROGRAMS.glob("*/before"))[::4]:
        shutil.copytree(case, tmp_path / case.parent.name)
    # Enough code for the work to be spread.
    for name in "ab":
        (tmp_path / f"{name}.py").write_text(f"{TF}tf.log(1.0)\n{'# padding' * pipeline._WORTH_PARALLEL}\n")

    def patch(jobs, seed):
        command = [sys.executable, "-m", "tfmigrate", "diff", tmp_path, "--jobs", jobs]
        return subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONHASHSEED": seed}).stdout

    first = patch("1", "1")
    assert b"+@calls.step" in first
    assert patch("2", "2") == first


def test_the_files_of_one_program_may_be_spread(monkeypatch):
    monkeypatch.setattr(job, "_WORTH_PARALLEL", 0)
    sources = {f"{name}.py": f"{TF}tf.log(1.0)\ntf.contrib.{name}.gone()\n" for name in "abc"}
    sources["main.py"] = f"{TF}import a, b, c\n"
    [program] = pipeline.migrate(sources, pipeline.Options(jobs=2))
    assert {finding.path for finding in program.findings} == set(sources)
    assert [program] == pipeline.migrate(sources, pipeline.Options(jobs=1))


@pytest.mark.parametrize(
    "opening",
    [
        '# Licence\n"""Text."""\nimport os  # why\n\n# The library\n',
        "import os; import re\n",
        "import os \\\n\n",
        "import os\nif os.sep:\n  pass\n  # Nothing\n",
    ],
)
def test_code_above_the_first_edit_keeps_its_bytes(opening):
    status, text = migrated(f"{opening}{TF}tf.train.import_meta_graph('a')\n", Target.COMPAT)
    assert status == "compat"
    assert text.startswith(f"{opening}import tensorflow.compat.v1 as tf\n")


@pytest.mark.parametrize(
    ("new", "lines"),
    [
        ("saver = Saver(net.w)\nnet = Model()\n", [2]),
        ("def step():\n    return net.w\nnet = Model()\n", []),
        ("def build():\n    print(Model)\n    Model = 1\n", [3]),
        ("from layers import *\nprint(net)\nnet = Model()\n", [3]),
        ("def step():\n    return net.w\nstep.get_concrete_function()\nnet = Model()\n", [4]),
        ("def step():\n    return net.w\nnet = Model()\nstep.get_concrete_function()\n", []),
        ("input = input()\n", []),
    ],
)
def test_a_script_may_not_read_a_name_above_its_value(new, lines):
    opening = "from library import Model, Saver\n"
    faults = checks.dangling({"a.py": ast.parse(opening)}, {"a.py": opening + new})
    assert [fault.line for fault in faults] == lines
