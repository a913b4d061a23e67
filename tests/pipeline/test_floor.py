"""Programs that use what TensorFlow removed or changed print what TF 1.15 printed.

A case is a folder with main.py and expected.txt. Run this file with $TF1_PYTHON set to record the named ones again.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from program_runs import Job, difference, run_new, run_old, status_of

from tfmigrate import pipeline
from tfmigrate.core.findings import Status
from tfmigrate.core.target import Target
from tfmigrate.pipeline.files.history import History
from tfmigrate.pipeline.files.rewrite_plan import RewritePlan
from tfmigrate.project import settings, writing

DATA = Path(__file__).parents[2] / "testdata"
FLOOR, LIBRARY = (
    {path.parent.name: path.parent for path in sorted(DATA.glob(f"{kind}/*/main.py"))} for kind in ("floor", "library")
)
CASES = [(Target.COMPAT, name) for name in (*FLOOR, *LIBRARY)] + [(Target.NATIVE, name) for name in LIBRARY]
# Those that the default target also leaves on the floor.
CASES += [(Target.NATIVE, name) for name in FLOOR if name.startswith("keras_")]
TF = "import tensorflow as tf\n"


def planned(folder, target):
    options = pipeline.Options(target=target)
    return RewritePlan(folder, settings.Settings(folder), (), lambda texts: pipeline.migrate(texts, options)).outcome()


@pytest.fixture(scope="module")
def results(request, tmp_path_factory):
    """Only for the cases that were selected."""
    selected = [item.callspec.params for item in request.session.items if hasattr(item, "callspec")]
    wanted = [(given.get("target", Target.COMPAT), given.get("name")) for given in selected]
    jobs, outcomes = {}, {}
    for target, name in filter(wanted.__contains__, CASES):
        folder = shutil.copytree((FLOOR | LIBRARY)[name], tmp_path_factory.mktemp(target) / name)
        outcome = outcomes[target, name] = planned(folder, target)
        writing.apply(folder, outcome.changes, History(folder).next_record(outcome))
        jobs[target, name] = Job(folder, pinned=False)
    runs = dict(zip(jobs, run_new(list(jobs.values())), strict=True))
    return {case: (outcomes[case], runs[case], jobs[case].folder) for case in jobs}


@pytest.mark.parametrize(("target", "name"), CASES)
def test_prints_what_tf1_printed(results, target, name):
    outcome, run, folder = results[target, name]
    assert status_of(outcome) in (Status.NATIVE, Status.TRACED, Status.COMPAT)
    assert not run["error"], run["error"]
    assert difference((folder / "expected.txt").read_text(), run["printed"]) is None


@pytest.mark.parametrize("name", FLOOR)
def test_a_second_rewrite_changes_nothing(results, name):
    assert planned(results[Target.COMPAT, name][2], Target.COMPAT).changes == []


def statuses(**sources):
    programs = pipeline.migrate(
        {f"{name}.py": text for name, text in sources.items()}, pipeline.Options(target=Target.COMPAT)
    )
    return {entry: program.status for program in programs for entry in program.entry_points}


def test_only_a_script_that_always_comes_to_a_removed_name_is_manual():
    models = f"{TF}def trees():\n    return tf.estimator.BoostedTreesClassifier([], 1)\n"
    models += "def line():\n    return tf.log(2.0)\n"
    assert statuses(
        models=models,
        boost=f"{TF}import models\ndef main(_):\n    models.trees()\nif __name__ == '__main__':\n    tf.app.run()\n",
        choose=f"{TF}import sys, models\nprint(models.trees() if sys.argv[1:] else tf.Session().run(models.line()))\n",
    ) == {"boost.py": Status.MANUAL, "choose.py": Status.COMPAT}


def test_a_removed_name_raises_when_it_is_used(tmp_path):
    text = (
        f"{TF}from tensorflow.contrib import graph_editor\nkinds = [graph_editor.Transformer]\nprint(1)\nkinds[0]()\n"
    )
    (tmp_path / "main.py").write_text(text)
    outcome = planned(tmp_path, Target.COMPAT)
    writing.apply(tmp_path, outcome.changes, History(tmp_path).next_record(outcome))
    [run] = run_new([Job(tmp_path)])
    assert run["printed"] == "1\n" and "tf.contrib.graph_editor.Transformer is gone" in run["error"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folders = [(FLOOR | LIBRARY)[name] for name in sys.argv[1:]]
        runs = run_old([Job(shutil.copytree(folder, Path(scratch, folder.name)), pinned=False) for folder in folders])
    for folder, run in zip(folders, runs, strict=True):
        assert not run["error"], run["error"]
        (folder / "expected.txt").write_text(run["printed"])
