"""Migrates the cases in testdata/programs, runs them, and prints a line for each."""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from program_cases import cases
from program_runs import can_run, rewrite, run_faults, run_new, status_of, text_faults

from tfmigrate.core.findings import Status


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the cases whose name starts with one of these")
    parser.add_argument("--update", action="store_true", help="store the new text and status of cases with no fault")
    parser.add_argument("--show", action="store_true", help="print the migrated text and whole tracebacks")
    parser.add_argument("--no-run", action="store_true", help="only migrate")
    parser.add_argument("--eagerly", action="store_true", help="run under run_functions_eagerly(True)")
    parser.add_argument("--jit", action="store_true", help="migrate with --jit")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy the migrated programs there")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        jobs = {case: case.job(scratch, eagerly=options.eagerly) for case in cases(options.names)}
        outcomes = {case: rewrite(job.folder, options.jit) for case, job in jobs.items()}
        faults = {case: list(text_faults(outcomes[case], job.folder)) for case, job in jobs.items()}
        if options.keep:
            shutil.copytree(scratch, options.keep, dirs_exist_ok=True)
        running = [case for case in jobs if can_run(outcomes[case]) and not options.no_run]
        for case, result in zip(running, run_new([jobs[case] for case in running]), strict=True):
            faults[case] += run_faults(outcomes[case], case.recorded(), result)

    for case, outcome in outcomes.items():
        for change in outcome.changes if options.show else ():
            if change.old is not None:
                print(f"----- {case.name}/{change.path}\n{change.new.decode()}")
        form = max((program.form or 0 for program in outcome.programs), default=0)
        print(f"{'FAULT' if faults[case] else 'ok':5} {case.name:34} {status_of(outcome)} {form or ''}")
        blockers = [f for program in outcome.programs for f in program.findings if f.status != Status.NATIVE]
        for finding in blockers[:2]:
            print(f"        {finding.path}:{finding.line} {finding.code} {finding.cause}")
        for fault in faults[case]:
            print(*(f"      ! {line}" for line in fault.strip().splitlines()[0 if options.show else -4 :]), sep="\n")
        if options.update and not faults[case]:
            case.store(outcome)
    tally = Counter("fault" if faults[case] else str(status_of(outcome)) for case, outcome in outcomes.items())
    print(", ".join(f"{count} {name}" for name, count in tally.most_common()))
    return int("fault" in tally)


if __name__ == "__main__":
    sys.exit(main())
