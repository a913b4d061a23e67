"""Times a training step of each model in benchmarks/models: on TF 1.15 ($TF1_PYTHON), and migrated, in turns."""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from processes import ENVIRONMENT, measure

HERE = Path(__file__).parent
# A shared machine's speed drifts by a third within seconds. In short turns, both sides get the same.
TURN_SECONDS = 0.25
MOST_STEPS = 10_000


class Side:
    """A script that is kept running, and steps only when it has its turn."""

    def __init__(self, python: str, script: Path) -> None:
        command = [python, "-B", str(HERE / "clocked.py"), str(script)]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True, env=ENVIRONMENT)
        self.warm = self._report()
        self.turns: list[dict[str, float]] = []

    def take_turn(self) -> None:
        print(TURN_SECONDS, file=self._process.stdin, flush=True)
        self.turns.append(self._report())

    def stop(self) -> None:
        self._process.communicate()

    def milliseconds(self) -> float:
        return 1000 * statistics.median(turn["step"] for turn in self.turns)

    def growth(self) -> str:
        half, end = self.turns[len(self.turns) // 2]["megabytes"], self.turns[-1]["megabytes"]
        return f"{half - self.warm['megabytes']:.0f} + {end - half:.0f} MB"

    def _report(self) -> dict[str, float]:
        line = self._process.stdout.readline() if self._process.stdout else ""
        report: dict[str, float] = json.loads(line or sys.exit(f"{self._process.args!r} ended early"))
        return report


def race(script: Path, migrated: Path, seconds: float) -> tuple[Side, Side]:
    old, new = Side(os.environ["TF1_PYTHON"], script), Side(sys.executable, migrated)
    end = time.monotonic() + 2 * seconds
    while not new.turns or (time.monotonic() < end and new.turns[-1]["steps"] < MOST_STEPS):
        old.take_turn()
        new.take_turn()
    old.stop()
    new.stop()
    return old, new


def ratio(sides: tuple[Side, Side]) -> float:
    old, new = sides
    return statistics.median(after["step"] / before["step"] for before, after in zip(old.turns, new.turns, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these models")
    parser.add_argument("--repeats", type=int, default=3, help="each with new processes; the middle one is shown")
    parser.add_argument("--seconds", type=float, default=10, help="for each side, or until 10,000 steps are done")
    parser.add_argument("--jit", action="store_true", help="migrate with --jit")
    parser.add_argument("--target", default="native", help="the highest form to try")
    options = parser.parse_args()
    rewrite = (sys.executable, "-m", "tfmigrate", "rewrite", "--target", options.target, *["--jit"] * options.jit)

    print(
        "| Model | Status | TF 1.15 step | Migrated step | Ratio, and its range | To the first step | Later traces"
        " | Memory growth in each half, old and new | Steps |"
    )
    print("|---" * 9 + "|")
    ratios = []
    for script in sorted((HERE / "models").glob("*.py")):
        if options.names and script.stem not in options.names:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            measure(*rewrite, script, "--out", scratch, accepted=(0, 1))
            program = json.loads(Path(scratch, ".tfmigrate/record.json").read_text())["programs"][0]
            races = [race(script, Path(scratch, script.name), options.seconds) for _ in range(options.repeats)]
        races.sort(key=ratio)
        old, new = races[len(races) // 2]
        ratios.append(ratio((old, new)))
        print(
            f"| {script.stem} | {program['status']} | {old.milliseconds():.2f} ms | {new.milliseconds():.2f} ms"
            f" | {ratios[-1]:.2f} ({ratio(races[0]):.2f} to {ratio(races[-1]):.2f})"
            f" | {old.warm['first']:.1f} s, {new.warm['first']:.1f} s"
            f" | {new.turns[-1]['late_traces']:.0f} | {old.growth()}, {new.growth()} | {new.turns[-1]['steps']:,.0f} |",
            flush=True,
        )
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
