"""A run that leaves out a placeholder still does all that it did on TF 1.15, or the program falls back."""

import json

from program_runs import difference, rewrite, run_new, status_of
from record_optional_inputs import RECORDING, jobs_in

from tfmigrate.core.findings import Status

FALLING_BACK = {
    *(f"{loss}-two_runs" for loss in ("ifexp", "ifexp_name", "ifexp_inline", "const", "fn", "helper", "helper_global")),
    *(f"{loss}-two_runs" for loss in ("listed", "listed_sum", "collection")),
    *(f"{loss}-growing_feed" for loss in ("ifexp", "fn")),
}


def test_each_spelling_trains_as_before_under_both_settings(tmp_path):
    jobs, old = jobs_in(tmp_path), json.loads(RECORDING.read_text())
    native = {name: job for name, job in jobs.items() if status_of(rewrite(job.folder)) == Status.NATIVE}
    assert jobs.keys() - native.keys() == FALLING_BACK
    results = zip(native, run_new(list(native.values())), strict=True)
    faults = {name: new["error"] or difference(old[name], new["printed"]) for name, new in results}
    assert faults == dict.fromkeys(native)
