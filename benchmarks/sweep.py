"""Rewrites a copy of each repository in a folder, and checks what must hold for any input.

No internal error; each changed file compiles, has no new undefined name and keeps its comments; a second run changes
nothing, and finds no TF2 trap that the input lacked. Also counts the statuses and ranks the blockers.
No program is run.
"""

import argparse
import ast
import gc
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from tfmigrate import pipeline
from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline.files.history import History
from tfmigrate.pipeline.files.rewrite_plan import Outcome, RewritePlan
from tfmigrate.pipeline.files.sources import Source, as_text
from tfmigrate.project import writing
from tfmigrate.project.settings import Settings
from tfmigrate.report import codes
from tfmigrate.report.survey import is_program
from tfmigrate.transforms.editing.comments import comments_in
from tfmigrate.transforms.editing.stale_comments import stale_comments

_SERVES_A_SESSION = re.compile(r"Session\(|Graph\(|_graph\(|as_default\(|initiali[sz]e|\binit|_init\b|\.close\(\)")


def planned(root: Path, options: pipeline.Options) -> RewritePlan:
    return RewritePlan(root, Settings(root), (), lambda sources: pipeline.migrate(sources, options, sources.trees))


def undefined_names(texts: Mapping[str, str]) -> dict[str, set[str]]:
    paths = list(texts)
    with tempfile.TemporaryDirectory() as scratch:
        for index, text in enumerate(texts.values()):
            Path(scratch, f"{index}.py").write_text(text, "utf-8")
        options = ["--isolated", "--no-cache", "--ignore-noqa", "--select=F821,F823", "--output-format=json"]
        command = [sys.executable, "-m", "ruff", "check", "--exit-zero", *options, scratch]
        reported = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    found = defaultdict(set)
    for item in reported:
        found[paths[int(Path(item["filename"]).stem)]].add(item["message"])
    return found


def lost_comments(old: str, new: str) -> set[str]:
    """Without those that mark a cell or name an interpreter."""
    lost = {comment for comment in comments_in(old) if comment.strip("# \t") not in new}
    return {comment for comment in lost if not comment.strip("# \t").startswith(("%% [tfmigrate cell", "!"))}


def may_go(source: Source, new: str) -> Iterator[str]:
    """The comments that the native form drops along with a statement that only served a Session."""
    lines, kept = source.text.split("\n"), {line.strip() for line in new.split("\n")}

    def is_retired(statement: ast.stmt) -> bool:
        code = ast.unparse(statement).partition("\n")[0]
        is_simple = isinstance(statement, ast.With) or not hasattr(statement, "body")
        return is_simple and lines[statement.lineno - 1].strip() not in kept and bool(_SERVES_A_SESSION.search(code))

    for block in (field for node in ast.walk(source.tree) for _, field in ast.iter_fields(node)):
        if isinstance(block, list) and block and isinstance(block[0], ast.stmt):
            for run in (list(run) for retired, run in itertools.groupby(block, is_retired) if retired):
                for first, last in itertools.combinations_with_replacement(run, 2):
                    yield from stale_comments(lines, first, last)


def compile_error(text: str) -> SyntaxError | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            compile(text, "<text>", "exec", dont_inherit=True)
        except SyntaxError as error:
            return error
    return None


def faults(plan: RewritePlan, outcome: Outcome) -> Iterator[str]:
    for finding in (finding for program in outcome.programs for finding in program.findings):
        if finding.code == "TFM300":
            yield f"{finding.path}:{finding.line}: internal error: {finding.cause}"
    new = {c.path: as_text(c.path, c.new) for c in outcome.changes if c.old is None or c.path in plan.sources.loaded}
    old = {path: plan.sources.loaded[path].text if path in plan.sources.loaded else "" for path in new}
    lowered = {path for program in outcome.programs if program.form for path in program.files}
    undefined_before, undefined_after = undefined_names(old), undefined_names(new)
    for path, text in new.items():
        if (error := compile_error(text)) and not compile_error(old[path]):
            yield f"{path}:{error.lineno}: does not compile: {error.msg}"
            continue
        yield from (f"{path}: {message}" for message in sorted(undefined_after[path] - undefined_before[path]))
        lost = lost_comments(old[path], text)
        if lost and path in lowered:
            lost -= set(may_go(plan.sources.loaded[path], text))
        yield from (f"{path}: lost the comment {comment!r}" for comment in sorted(lost))


def second_run_faults(first: Outcome, second: Outcome) -> Iterator[str]:
    yield from (f"{change.path}: a second run changes it" for change in second.changes)
    before, after = ({(f.path, f.code) for p in run.programs for f in p.findings} for run in (first, second))
    yield from (f"{path}: has the new trap {code}" for path, code in sorted(after - before) if code.startswith("TFM5"))


def blockers_of(program: Program) -> dict[str, Finding]:
    """The first finding of each kind: the library that is missing, or else what its code stands for."""
    found = {}
    for finding in reversed(program.findings):
        if finding.is_blocker:
            name = re.match(r"`(tf(\.\w+){1,2})", finding.cause) if finding.code in ("TFM202", "TFM203") else None
            found[f"`{name[1]}`" if name else f"{finding.code} {codes.title(finding.code)}"] = finding
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds one folder for each repository")
    parser.add_argument("names", nargs="*", help="only the repositories whose name contains one of these")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the migrated copies there")
    parser.add_argument("--stock-keras", action="store_true")
    parser.add_argument("--once", action="store_true", help="leave out the second run")
    options = parser.parse_args()
    gc.set_threshold(3_000_000, 20, 20)  # As the command does.
    migrating = pipeline.Options(options.stock_keras, options.jobs)

    statuses: Counter[Status] = Counter()
    blockers: dict[str, list[str]] = defaultdict(list)
    fault_count = 0
    for repository in sorted(path for path in options.folder.iterdir() if path.is_dir()):
        if not any(name in repository.name for name in options.names or [""]):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(options.keep or scratch, repository.name).resolve()
            shutil.copytree(repository, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            start = time.perf_counter()
            plan = planned(root, migrating)
            outcome = plan.outcome()
            seconds = time.perf_counter() - start
            found = list(faults(plan, outcome))
            writing.apply(root, outcome.changes, History(root).next_record(outcome))
            if not options.once:
                found += second_run_faults(outcome, planned(root, migrating).outcome())
        programs = [program for program in outcome.programs if is_program(program)]
        counts = Counter(program.status for program in programs)
        statuses += counts
        for kind, finding in (pair for program in programs for pair in blockers_of(program).items()):
            blockers[kind].append(f"{repository.name}/{finding.path}:{finding.line}")
        fault_count += len(found)
        tally = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
        print(f"{repository.name}: {tally}; {len(outcome.changes)} files changed, {seconds:.1f} s", flush=True)
        print(*(f"  FAULT {fault}\n" for fault in found), sep="", end="", flush=True)

    print("\n| Status | Programs | Share |\n|---|---|---|")
    for status in Status:
        print(f"| {status} | {statuses[status]} | {statuses[status] / (statuses.total() or 1):.0%} |")
    print("\n| Blocker | Programs | Such as |\n|---|---|---|")
    for kind, places in sorted(blockers.items(), key=lambda pair: -len(pair[1]))[:15]:
        print(f"| {kind} | {len(places)} | {places[0]} |")
    print(f"\n{fault_count} faults")
    return int(fault_count > 0)


if __name__ == "__main__":
    sys.exit(main())
