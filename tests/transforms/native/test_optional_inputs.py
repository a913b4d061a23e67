"""A run that leaves out a placeholder still does all that it did on TF 1.15, on whichever rung it lands."""

import json

from program_runs import difference, rewrite, run_new
from record_optional_inputs import RECORDING, jobs_in


def test_each_spelling_trains_as_before_under_both_settings(tmp_path):
    jobs, old = jobs_in(tmp_path), json.loads(RECORDING.read_text())
    for job in jobs.values():
        rewrite(job.folder)
    results = zip(jobs, run_new(list(jobs.values())), strict=True)
    faults = {name: new["error"] or difference(old[name], new["printed"]) for name, new in results}
    assert faults == dict.fromkeys(jobs)
