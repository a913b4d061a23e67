"""Small programs that are easy to get wrong. Each prints what TF 1.15 printed, on whichever rung it lands.

Their draws are real, since some are about seeds. `expected.txt` is the output of TF 1.15.
"""

import shutil
from pathlib import Path

import pytest
from program_runs import Job, difference, rewrite, run_new, status_of, text_faults

from tfmigrate.core.findings import Status

DATA = Path(__file__).parents[3] / "testdata/certainty"
NAMES = sorted(path.parent.name for path in DATA.glob("*/main.py"))


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("certainty")
    jobs = [Job(Path(shutil.copytree(DATA / name, scratch / name)), pinned=False) for name in NAMES]
    outcomes = [rewrite(job.folder) for job in jobs]
    return dict(zip(NAMES, zip(jobs, outcomes, run_new(jobs), strict=True), strict=True))


@pytest.mark.parametrize("name", NAMES)
def test_prints_what_tensorflow_1_printed(name, migrated):
    job, outcome, result = migrated[name]
    assert status_of(outcome) in (Status.NATIVE, Status.TRACED, Status.COMPAT)
    assert list(text_faults(outcome, job.folder)) == []
    assert result["error"] == ""
    assert difference((DATA / name / "expected.txt").read_text(), result["printed"]) is None


@pytest.mark.parametrize(
    "name",
    [
        *("seed_gan_noise", "seed_grad_then_eval", "seed_two_instances", "seed_for_each_graph"),
        *("builder_prints_and_draws", "builder_counts_its_layers", "model_built_on_tensors"),
        *("list_of_placeholders", "state_fed_member_by_member"),
    ],
)
def test_keeps_the_native_form(name, migrated):
    assert status_of(migrated[name][1]) == Status.NATIVE
