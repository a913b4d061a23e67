"""Times the first training step of a graph of BERT's size: on TF 1.15 ($TF1_PYTHON), and traced, in turns."""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from processes import measure

SCRIPT = Path(__file__).parent / "large/encoder.py"


def seconds(python: str, script: Path) -> list[float]:
    return [float(word) for word in measure(python, "-B", script).output.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.executable, "-m", "tfmigrate", "rewrite", "--target", "traced", SCRIPT, "--out", scratch)
        sides = (os.environ["TF1_PYTHON"], SCRIPT), (sys.executable, Path(scratch, SCRIPT.name))
        rounds = [[seconds(*side) for side in sides] for _ in range(repeats)]
    print("| | TF 1.15 | Traced | Ratio |\n|---|---|---|---|")
    for place, name in enumerate(["The first step", "Building and initializing"]):
        old, new = (statistics.median(times[place] for times in side) for side in zip(*rounds, strict=True))
        print(f"| {name} | {old:.1f} s | {new:.1f} s | {new / old:.2f} |")


if __name__ == "__main__":
    main()
