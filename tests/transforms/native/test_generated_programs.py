"""A sample of what fuzz_programs.py checks. A failure that it finds becomes a small case in testdata/programs."""

import json

from fuzz_programs import checked, fingerprint
from program_runs import can_run
from record_generated import FILE, SEEDS

RECORDED = {int(seed): result for seed, result in json.loads(FILE.read_text()).items()}


def test_the_recording_is_of_todays_generator():
    assert {seed: result["fingerprint"] for seed, result in RECORDED.items()} == {s: fingerprint(s) for s in SEEDS}


def test_generated_programs_keep_their_numbers(tmp_path):
    results = checked(RECORDED, tmp_path)
    assert {seed: faults for seed, (outcome, faults) in results.items() if faults or not can_run(outcome)} == {}
