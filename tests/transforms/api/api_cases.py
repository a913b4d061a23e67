"""The cases in testdata/api/MODE/NAME. Run this file to write their after.py and findings.txt again.

A case's before.py prints, or leaves values in a dictionary called `results`. tf1.json is what TF 1.15 made of it.
"""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.transforms.api import check_api, rewrite_native
from tfmigrate.transforms.bundling import support_files
from tfmigrate.transforms.compat import rewrite_compat
from tfmigrate.transforms.libraries import doubtful_numbers

DATA = Path(__file__).parents[3] / "testdata/api"
# Cases under `text` are not run, and those under `tf2` are not taken for TF1 code.
CASES = sorted(path.parent.relative_to(DATA).as_posix() for path in DATA.glob("*/*/before.py"))
RUNNABLE = [case for case in CASES if not case.startswith("text/")]
WITH_DOUBTFUL_NUMBERS = ("native/ragged_lists", "native/single_values")
ARGUMENTS = ["--count=3"]


def migrate(case, text):
    """The new text and the findings."""
    assume_tf1 = not case.startswith("tf2/")
    findings = check_api("main.py", ast.parse(text), assume_tf1=assume_tf1)
    if "compat" in case:
        result = rewrite_compat("main.py", text, findings, assume_tf1=assume_tf1, borrowed=())
        return result.text, sorted({*findings, *result.findings})
    new = rewrite_native("main.py", text, assume_tf1=assume_tf1, imported=False).text
    for _, doubts in doubtful_numbers.find([source_of(ast.parse(text))] if case in WITH_DOUBTFUL_NUMBERS else []):
        new = doubtful_numbers.settled("main.py", new, doubts)
    return new, findings


def listing(findings):
    return "".join(f"{f.line} {f.code} {f.status} {f.cause}\n" for f in findings)


def run_programs(texts, folder, python=sys.executable, path=None):
    """The outcome of each text, by name."""
    jobs = {}
    for index, (name, text) in enumerate(texts.items()):
        home = Path(folder, str(index))
        (home / "tf_support").mkdir(parents=True)
        (home / "main.py").write_text(text)
        for module, code in support_files([text]).items():
            (home / "tf_support" / module).write_text(code)
        tf_keras = ("TF_USE_LEGACY_KERAS" in text or "stand_ins" in text) and "without_tf_keras" not in name
        jobs[name] = {"folder": str(home), "arguments": ARGUMENTS, "tf_keras": tf_keras}
    Path(folder, "jobs.json").write_text(json.dumps(jobs))
    environment = {**os.environ, "PYTHONPATH": path or "", "TF_CPP_MIN_LOG_LEVEL": "3"}
    environment.pop("TF_USE_LEGACY_KERAS", None)
    command = [python, "-B", Path(__file__).with_name("api_runner.py"), Path(folder, "jobs.json")]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return {name: json.loads(Path(job["folder"], "outcome.json").read_text()) for name, job in jobs.items()}


if __name__ == "__main__":
    for case in CASES:
        after, findings = migrate(case, (DATA / case / "before.py").read_text())
        (DATA / case / "after.py").write_text(after)
        (DATA / case / "findings.txt").unlink(missing_ok=True)
        if findings:
            (DATA / case / "findings.txt").write_text(listing(findings))
