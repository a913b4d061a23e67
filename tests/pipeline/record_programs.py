"""Records what real TF 1.15 prints for testdata/programs. Arguments limit it to names that start with them."""

import sys
import tempfile

from program_cases import cases
from program_runs import run_old


def main():
    chosen = cases(sys.argv[1:])
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        results = run_old([case.job(scratch) for scratch in (first, second) for case in chosen])
    failed = False
    for case, result, again in zip(chosen, results, results[len(chosen) :], strict=False):
        if result["error"] or result != again or not result["printed"]:
            print(f"{case.name}: {result['error'] or 'prints nothing, or not the same twice'}")
            failed = True
        else:
            case.record(result)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
