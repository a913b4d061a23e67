"""Times `tfmigrate rewrite` beside `tf_upgrade_v2` on some repositories, and how tfmigrate starts and scales."""

import argparse
import compileall
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from processes import Measured, measure

import tfmigrate

TFMIGRATE = (sys.executable, "-m", "tfmigrate")
PROGRAMS = Path(__file__).parents[1] / "testdata/programs"
# Its command gives up at the first file that it cannot convert, which would make it look quick.
# Like tfmigrate, it is spared the files without TensorFlow.
UPGRADE = """
import contextlib, pathlib, re, sys
from tensorflow.tools.compatibility.ast_edits import ASTCodeUpgrader
from tensorflow.tools.compatibility.tf_upgrade_v2 import TFAPIChangeSpec

for file in pathlib.Path(sys.argv[1]).rglob("*.py"):
    with contextlib.suppress(Exception):
        if re.search(rb"tensorflow|tf[.]", file.read_bytes()):
            ASTCodeUpgrader(TFAPIChangeSpec()).process_file(str(file), str(file))
"""


def on_a_copy(command: Sequence[str], trees: Sequence[Path]) -> Measured:
    with tempfile.TemporaryDirectory() as scratch:
        for index, tree in enumerate(trees):
            shutil.copytree(tree, Path(scratch, f"copy{index}"), symlinks=True, ignore=shutil.ignore_patterns(".git"))
        return measure(*command, scratch, accepted=(0, 1))


def median(repeats: int, run: Callable[[], Measured]) -> Measured:
    return sorted(run() for _ in range(repeats))[repeats // 2]


def lines_in(tree: Path) -> int:
    return sum(file.read_bytes().count(b"\n") for file in tree.rglob("*.py") if file.is_file())


def compare(repositories: Sequence[Path], repeats: int) -> None:
    print("| Repository | Lines | tfmigrate | tf_upgrade_v2 | Times as fast |\n|---|---|---|---|---|")
    for tree in repositories:
        commands = (*TFMIGRATE, "rewrite"), (sys.executable, "-c", UPGRADE)
        rounds = [[on_a_copy(command, [tree]) for command in commands] for _ in range(repeats)]
        ours, theirs = (sorted(runs)[repeats // 2] for runs in zip(*rounds, strict=True))
        cells = [f"{run.seconds:.1f} s ({run.cpu_seconds:.1f} s CPU), {run.megabytes:.0f} MB" for run in (ours, theirs)]
        print(f"| {tree.name} | {lines_in(tree):,} | {' | '.join(cells)} | {theirs.seconds / ours.seconds:.1f} |")


def start_and_growth(script: Path, repeats: int) -> None:
    helping = median(9, lambda: measure(*TFMIGRATE, "--help"))
    diffing = median(9, lambda: measure(*TFMIGRATE, "diff", script, accepted=(0, 1)))
    print(f"\n`--help`: {helping.seconds:.2f} s")
    print(f"`diff` of {len(script.read_bytes().splitlines())} lines: {diffing.seconds:.2f} s")
    trees = sorted(PROGRAMS.glob("*/before"))
    one = median(repeats, lambda: on_a_copy((*TFMIGRATE, "rewrite"), trees * 2))
    ten = median(repeats, lambda: on_a_copy((*TFMIGRATE, "rewrite"), trees * 20))
    print(
        f"Ten times {2 * sum(map(lines_in, trees)):,} lines: {ten.seconds / one.seconds:.1f} times the time,"
        f" {ten.megabytes / one.megabytes:.1f} times the memory"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="*")
    parser.add_argument("--script", type=Path, help="a TF1 script of about 200 lines; also measures start and growth")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    # pip does this for an installed package, but not for an editable one.
    for folder in (package := Path(tfmigrate.__file__).parent, package / "transforms"):
        compileall.compile_dir(folder, quiet=1)
    if options.repositories:
        compare(options.repositories, options.repeats)
    if options.script:
        start_and_growth(options.script, options.repeats)


if __name__ == "__main__":
    main()
