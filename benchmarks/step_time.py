"""Times a training step of each model in benchmarks/models: on TF 1.15 ($TF1_PYTHON), and migrated, in turns."""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from processes import measure

HERE = Path(__file__).parent


def clocked(python: str, script: Path, seconds: float) -> dict[str, float]:
    result: dict[str, float] = json.loads(measure(python, "-B", HERE / "clocked.py", script, seconds).output)
    return result


def medians(runs: list[dict[str, float]]) -> dict[str, float]:
    return {key: statistics.median(run[key] for run in runs) for key in runs[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these models")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=10, help="for each run, which also ends after 10,000 steps")
    parser.add_argument("--jit", action="store_true", help="migrate with --jit")
    options = parser.parse_args()
    rewrite = (sys.executable, "-m", "tfmigrate", "rewrite", *(["--jit"] if options.jit else []))

    print(
        "| Model | Status | TF 1.15 step | Migrated step | Ratio | To the first step | Later traces | Memory growth |"
    )
    print("|---" * 8 + "|")
    ratios = []
    for script in sorted((HERE / "models").glob("*.py")):
        if options.names and script.stem not in options.names:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            migrated = Path(scratch, script.name)
            measure(*rewrite, script, "--out", scratch, accepted=(0, 1))
            program = json.loads(Path(scratch, ".tfmigrate/record.json").read_text())["programs"][0]
            sides = (os.environ["TF1_PYTHON"], script), (sys.executable, migrated)
            rounds = [[clocked(*side, options.seconds) for side in sides] for _ in range(options.repeats)]
        old, new = (medians(list(runs)) for runs in zip(*rounds, strict=True))
        ratios.append(new["step"] / old["step"])
        print(
            f"| {script.stem} | {program['status']} | {1000 * old['step']:.2f} ms | {1000 * new['step']:.2f} ms"
            f" | {ratios[-1]:.2f} | {old['first']:.1f} s, then {new['first']:.1f} s | {new['late_traces']:.0f}"
            f" | {new['growth']:.0f} MB in {new['steps']:,.0f} steps |",
            flush=True,
        )
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
