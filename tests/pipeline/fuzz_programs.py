"""Runs generated programs on TF 1.15 ($TF1_PYTHON), migrates them, and runs them again.

Each must print the same numbers, or be reported as one that cannot run.
"""

import argparse
import hashlib
import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from program_generator import generate, write
from program_runs import Job, can_run, rewrite, run_faults, run_new, run_old, status_of, text_faults

from tfmigrate.core.findings import Status

BATCH = 100


def fingerprint(seed):
    return hashlib.sha256(json.dumps(generate(seed)).encode()).hexdigest()[:16]


def old_results(seeds, cache=None):
    """What TF 1.15 gives for each seed. `cache` is a folder that keeps the results by the program's text."""
    with tempfile.TemporaryDirectory() as scratch:
        files = {seed: Path(cache or scratch, f"{fingerprint(seed)}.json") for seed in seeds}
        missing = [seed for seed in seeds if not files[seed].exists()]
        jobs = [Job(write(seed, Path(scratch, str(seed)))) for seed in missing]
        for seed, result in zip(missing, run_old(jobs) if jobs else (), strict=True):
            assert not result["error"], f"seed {seed} is not valid TF1:\n{result['error']}"
            files[seed].parent.mkdir(parents=True, exist_ok=True)
            files[seed].write_text(json.dumps(result))
        return {seed: json.loads(file.read_text()) for seed, file in files.items()}


def checked(old, scratch, run_compat=True):
    """The outcome and the faults of each seed in `old`."""
    folders = {seed: write(seed, Path(scratch, str(seed))) for seed in old}
    outcomes = {seed: rewrite(folder) for seed, folder in folders.items()}
    faults = {seed: list(text_faults(outcomes[seed], folder)) for seed, folder in folders.items()}
    running = [seed for seed in old if can_run(outcomes[seed])]
    running = [seed for seed in running if run_compat or status_of(outcomes[seed]) != Status.COMPAT]
    for seed, result in zip(running, run_new([Job(folders[seed]) for seed in running]), strict=True):
        faults[seed] += run_faults(outcomes[seed], old[seed], result)
    return {seed: (outcomes[seed], faults[seed]) for seed in old}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"), help="for failures and TF 1.15's results")
    parser.add_argument("--skip-compat", action="store_true", help="do not run the programs that fall back")
    options = parser.parse_args()

    tally, blockers = Counter(), Counter()
    seeds = range(options.first, options.first + options.count)
    for start in range(0, len(seeds), BATCH):
        with tempfile.TemporaryDirectory() as scratch:
            old = old_results(seeds[start : start + BATCH], options.out / "tf1")
            for seed, (outcome, faults) in checked(old, scratch, not options.skip_compat).items():
                form = max(program.form or 0 for program in outcome.programs)
                tally["fault" if faults else f"{status_of(outcome)}{f' in form {form}' if form else ''}"] += 1
                blockers.update({f.cause for p in outcome.programs for f in p.findings if f.status != Status.NATIVE})
                kept = options.out / str(seed)
                shutil.rmtree(kept, ignore_errors=True)
                if faults:
                    write(seed, kept / "before")
                    shutil.copytree(Path(scratch, str(seed)), kept / "after")
                    (kept / "faults.txt").write_text("\n".join(faults))
                    print(f"{kept} ({status_of(outcome)}): {faults[0].strip().splitlines()[-1][:200]}", flush=True)
    print(*(f"{count:5} blocked: {cause}" for cause, count in blockers.most_common(10)), sep="\n")
    print(", ".join(f"{count} {name}" for name, count in sorted(tally.items())))
    return int("fault" in tally)


if __name__ == "__main__":
    sys.exit(main())
