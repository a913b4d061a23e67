"""Runs verify on each program of a scoreboard manifest, and counts the verdicts. It runs the programs' code.

OLD and NEW hold the original and the rewritten tree of each repository, as `owner+name@commit`.
"""

import argparse
import csv
import os
import posixpath
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

from tfmigrate.project.stored import record
from tfmigrate.verify import launch, result
from tfmigrate.verify.running.workspace import Tree
from tfmigrate.verify.verifier import Options, Verifier

# Both sides load this as they start. It makes the files once, ahead of the forks that run the programs.
SERVE_MNIST = """
import functools, runpy
serve = runpy.run_path({pinned!r})["serve_mnist_only"]
make = serve.__globals__["mnist_file"] = functools.lru_cache()(serve.__globals__["mnist_file"])
for part in ("train-images-idx3", "train-labels-idx1", "t10k-images-idx3", "t10k-labels-idx1"):
    make(part + "-ubyte.gz")
serve()
"""


def label(row: dict[str, str]) -> str:
    return f"{row['repo']}:{posixpath.normpath(posixpath.join(row['folder'], row['command']))}"


def chosen(arguments: argparse.Namespace) -> list[dict[str, str]]:
    """In a seeded order, so that any first part is a fair sample."""
    rows = list(csv.DictReader(arguments.manifest.read_text().splitlines(), delimiter="\t"))
    random.Random(0).shuffle(rows)
    if arguments.scores:
        scores = (line.split("\t") for line in arguments.scores.read_text().splitlines())
        equal = {cells[2] for cells in scores if cells[0] in ("native", "traced")}
        rows = [row for row in rows if label(row) in equal]
    return [row for row in rows if any(text in label(row) for text in arguments.only)][: arguments.sample]


def verified(verifier: Verifier, row: dict[str, str], arguments: argparse.Namespace) -> result.Check:
    name = f"{row['repo'].replace('/', '+')}@{row['commit']}"
    started = launch.from_command(row["command"], row["folder"])
    if arguments.samples:
        started = launch.on_samples(started.entry)
    options = Options(arguments.steps, timeout=arguments.timeout)
    old = verifier.record(Tree(arguments.old / name), started, options)
    return verifier.compare(old, Tree(arguments.new / name), started, options, record.load(arguments.new / name) or ())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("--scores", type=Path, help="the scoreboard's output: keep only its native and traced programs")
    parser.add_argument("--only", nargs="+", default=[""], help="keep programs whose name holds one of these")
    parser.add_argument("--sample", type=int, help="keep a seeded sample of this many")
    parser.add_argument("--samples", action="store_true", help="use sample inputs, not the manifest's command")
    parser.add_argument("--pinned", type=Path, help="the scoreboard's pinned.py, to serve its synthetic MNIST")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--timeout", type=float, default=60)
    parser.add_argument("--tf1-python")
    parser.add_argument("--tf2-python")
    arguments = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as site, Verifier(arguments.tf1_python, arguments.tf2_python) as verifier:
        if arguments.pinned:
            Path(site, "sitecustomize.py").write_text(SERVE_MNIST.format(pinned=str(arguments.pinned.resolve())))
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [site, os.environ.get("PYTHONPATH")]))
        for row in chosen(arguments):
            began = time.monotonic()
            check = verified(verifier, row, arguments)
            tally[check.verdict] += 1
            print(check.verdict, label(row), f"{time.monotonic() - began:.0f} s", check.summary, sep="\t", flush=True)
            if check.verdict is result.Verdict.DIFFERS:
                print(*result.as_text(check)[2:], sep="\n", flush=True)
    print(f"{tally.total()} programs:", ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))


if __name__ == "__main__":
    main()
