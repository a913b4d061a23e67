"""The programs in testdata/traced. `python traced_cases.py NAME...` stores what $TF1_PYTHON prints for them."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tfmigrate import pipeline
from tfmigrate.core.target import Target
from tfmigrate.pipeline.files.history import History
from tfmigrate.pipeline.files.rewrite_plan import RewritePlan
from tfmigrate.project import settings, writing

HERE = Path(__file__).parent
DATA = HERE.parents[2] / "testdata/traced"
NAMES = sorted(main.parent.name for main in DATA.glob("*/main.py"))


def planned(folder, target=Target.TRACED):
    options = pipeline.Options(target=target)
    return RewritePlan(folder, settings.Settings(folder), (), lambda texts: pipeline.migrate(texts, options)).outcome()


def rewrite(folder, target=Target.TRACED):
    outcome = planned(folder, target)
    writing.apply(folder.resolve(), outcome.changes, History(folder.resolve()).next_record(outcome))
    return outcome


def run(folders, python=sys.executable, command="main.py"):
    job = {"commands": [command], "eagerly": False, "contrib": False, "pinned": True}
    jobs = [{"folder": str(folder), **job} for folder in folders]
    paths = str(HERE.parents[1] / "pipeline")
    environment = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3", "PYTHONPATH": paths}
    arguments = [python, "-B", HERE / "traced_batch.py"]
    done = subprocess.run(arguments, input=json.dumps(jobs), capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


if __name__ == "__main__":
    names = sys.argv[1:] or NAMES
    with tempfile.TemporaryDirectory() as scratch:
        copies = [shutil.copytree(DATA / name, Path(scratch, name)) for name in names]
        for name, result in zip(names, run(copies, os.environ["TF1_PYTHON"]), strict=True):
            if result["error"]:
                sys.exit(f"{name}: {result['error']}")
            (DATA / name / "expected.txt").write_text(result["printed"])
