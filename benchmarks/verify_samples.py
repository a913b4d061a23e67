"""Verifies on sample inputs the scripts of the repositories that `sweep.py --keep` left, and counts the verdicts.

It runs the repositories' code. Results are added to a file as they come, and a later run goes on from there.
"""

import argparse
import functools
import json
import random
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tfmigrate.core.findings import Status
from tfmigrate.pipeline.files.sources import Sources
from tfmigrate.project import settings, tree
from tfmigrate.project.stored import record
from tfmigrate.verify import launch, result
from tfmigrate.verify.entries import Entries
from tfmigrate.verify.running.workspace import Tree
from tfmigrate.verify.verifier import Options, Verifier

_LIST_MODULES = """
import os, sys
names = (name for folder in filter(os.path.isdir, sys.path) for name in os.listdir(folder))
print(*sys.builtin_module_names, *(name.partition(".")[0] for name in names))
"""


@functools.cache
def installed(python: str) -> set[str]:
    return set(subprocess.run([python, "-I", "-c", _LIST_MODULES], capture_output=True, text=True).stdout.split())


def lacking(root: Path, script: str, python: str) -> list[str]:
    """The packages that the script always imports, and that are neither installed nor the repository's own."""
    loaded = Sources(tree.Tree(root, settings.Settings(root)), [script]).loaded
    imports = (each for source in loaded.values() for each in source.imports if each.required and not each.level)
    own = {path.stem for path in root.rglob("*") if path.suffix in ("", ".py")}
    return sorted({each.module.partition(".")[0] for each in imports} - installed(python) - own)


def rows(verifier: Verifier, name: str, done: set[str], arguments: argparse.Namespace) -> Iterator[dict[str, Any]]:
    old, new = arguments.old / name, arguments.new / name
    programs = record.load(new) or ()
    statuses = {path: program.status for program in programs for path in program.files}
    scripts = Entries(old).scripts()
    random.Random(name).shuffle(scripts)
    for script in scripts[: arguments.scripts]:
        row = {"script": f"{name}/{script}", "status": statuses.get(script), "verdict": "left out"}
        if row["script"] in done or not any(text in f"{name}/{script}" for text in arguments.only):
            continue
        if row["status"] in (Status.MANUAL, Status.SKIPPED, None):
            yield {**row, "summary": f"its status is {row['status']}"}
        elif not arguments.lacking and (packages := lacking(old, script, arguments.tf1_python)):
            yield {**row, "summary": f"it imports {', '.join(packages)}"}
        else:
            began, started = time.monotonic(), launch.on_samples(script)
            options = Options(arguments.steps, timeout=arguments.timeout)
            check = verifier.compare(
                verifier.record(Tree(old), started, options), Tree(new), started, options, programs
            )
            row |= {"verdict": check.verdict, "summary": check.summary, "text": result.as_text(check)}
            yield {**row, "seconds": round(time.monotonic() - began)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="holds one folder for each repository")
    parser.add_argument("new", type=Path, help="holds the rewritten copies")
    parser.add_argument("results", type=Path, help="gets a line of JSON for each script")
    parser.add_argument("--tf1-python", required=True)
    parser.add_argument("--tf2-python")
    parser.add_argument("--only", nargs="+", default=[""], help="keep scripts whose path holds one of these")
    parser.add_argument("--scripts", type=int, help="take a seeded sample of this many from each repository")
    parser.add_argument("--lacking", action="store_true", help="also try scripts that import a missing package")
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--timeout", type=float, default=30)
    arguments = parser.parse_args()
    arguments.results.touch()
    found = [json.loads(line) for line in arguments.results.read_text().splitlines()]
    # In a seeded order, so that any first part is a fair sample.
    names = sorted(path.name for path in arguments.old.iterdir())
    random.Random(0).shuffle(names)
    with Verifier(arguments.tf1_python, arguments.tf2_python) as verifier, arguments.results.open("a") as results:
        for name in names:
            if (arguments.new / name).exists() and any(text.partition("/")[0] in name for text in arguments.only):
                for row in rows(verifier, name, {row["script"] for row in found}, arguments):
                    found.append(row)
                    print(json.dumps(row), file=results, flush=True)
                    print(row["verdict"], row["status"], row["script"], row["summary"], sep="\t", flush=True)
    for (verdict, status), count in sorted(Counter((row["verdict"], str(row["status"])) for row in found).items()):
        print(verdict, status, count, sep="\t")


if __name__ == "__main__":
    main()
