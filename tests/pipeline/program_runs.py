"""Migrates a program, runs it on either TensorFlow, and compares it with what TF 1.15 printed."""

import json
import math
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from tfmigrate import pipeline
from tfmigrate.core.findings import Status, worst
from tfmigrate.pipeline.files.history import History
from tfmigrate.pipeline.files.rewrite_plan import RewritePlan
from tfmigrate.project import settings, writing

RELATIVE, ABSOLUTE = 1e-4, 2e-5
_NUMBER = re.compile(r"(-?\d+\.\d*(?:e[-+]?\d+)?)")
_NOT_NATIVE = re.compile(
    r"compat\.v1|Session\(|\.placeholder(_with_default)?\(|feed_dict *=|wrap_function"
    r"|tensorflow\.python|tf_keras|import tfmigrate"
)


@dataclass
class Job:
    folder: Path
    commands: tuple[str, ...] = ("main.py",)
    eagerly: bool = False
    # Each random draw is replaced by a function of its distribution and size.
    pinned: bool = True

    def mentions(self, word):
        return any(word.encode() in file.read_bytes() for file in self.folder.rglob("*.py"))


def _batch(python, jobs, **variables):
    listed = [{**vars(job), "folder": str(job.folder), "contrib": job.mentions("contrib")} for job in jobs]
    environment = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3", "CUDA_VISIBLE_DEVICES": "", **variables}
    command = [python, "-B", Path(__file__).with_name("program_batch.py")]
    done = subprocess.run(command, input=json.dumps(listed), capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def run_old(jobs):
    return _batch(os.environ["TF1_PYTHON"], jobs)


def run_new(jobs):
    # A program that asks for Keras 2 does so before it imports TensorFlow, which a batch has already done.
    groups = defaultdict(list)
    for index, job in enumerate(jobs):
        groups["1" if job.mentions("TF_USE_LEGACY_KERAS") or job.mentions("stand_ins") else ""].append(index)
    results = {}
    for legacy, indices in groups.items():
        batch = _batch(sys.executable, [jobs[index] for index in indices], TF_USE_LEGACY_KERAS=legacy)
        results.update(zip(indices, batch, strict=True))
    return [results[index] for index in range(len(jobs))]


def planned(folder, jit=False):
    plan = RewritePlan(
        folder, settings.Settings(folder), (), lambda sources: pipeline.migrate(sources, pipeline.Options(jit=jit))
    )
    return plan.outcome()


def rewrite(folder, jit=False):
    outcome = planned(folder, jit)
    writing.apply(folder.resolve(), outcome.changes, History(folder.resolve()).next_record(outcome))
    return outcome


def status_of(outcome):
    return worst(*(program.status for program in outcome.programs))


def can_run(outcome):
    return status_of(outcome) not in (Status.MANUAL, Status.SKIPPED)


def difference(old, new):
    """The first printed line that is not the same up to rounding, or None."""
    old_lines, new_lines = old.splitlines(), new.splitlines()
    for old_line, new_line in zip(old_lines, new_lines, strict=False):
        a, b = _NUMBER.split(old_line), _NUMBER.split(new_line)
        # numpy pads an array's items to the width of the longest.
        same_words = [word.replace(" ", "") for word in a[::2]] == [word.replace(" ", "") for word in b[::2]]
        numbers = zip(a[1::2], b[1::2], strict=False)
        if not (
            same_words and all(math.isclose(float(x), float(y), rel_tol=RELATIVE, abs_tol=ABSOLUTE) for x, y in numbers)
        ):
            return f"TF 1.15 printed {old_line!r}, and the migrated program {new_line!r}"
    if len(old_lines) != len(new_lines):
        return f"TF 1.15 printed {len(old_lines)} lines, and the migrated program {len(new_lines)}"
    return None


def run_faults(outcome, old, new):
    if new["error"]:
        yield f"crashes: {new['error']}"
    elif found := difference(old["printed"], new["printed"]):
        yield f"differs: {found}"
    elif status_of(outcome) == Status.NATIVE:
        unowned = Counter(map(tuple, old["variables"])) - Counter(map(tuple, new["variables"]))
        if unowned:
            yield f"no Keras layer owns trained variables with the shapes {sorted(unowned.elements())}"


def text_faults(outcome, folder):
    for finding in (finding for program in outcome.programs for finding in program.findings):
        if finding.code == "TFM300":
            yield f"internal error: {finding.path}:{finding.line}: {finding.cause}"
    for file in sorted(folder.rglob("*.py")) if outcome.programs and status_of(outcome) == Status.NATIVE else ():
        if "tf_support" not in file.parts and (found := _NOT_NATIVE.search(file.read_text("latin-1"))):
            yield f"is called native, but {file.relative_to(folder)} has `{found[0]}`"
    if changes := planned(folder).changes:
        yield f"a second rewrite changes {', '.join(change.path for change in changes)}"
