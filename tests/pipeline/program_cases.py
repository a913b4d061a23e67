"""The cases in testdata/programs, each a folder that holds:

before/       the TF1 program
commands.txt  what to run in it, one command a line, if that is not just `main.py`
tf1.json      what real TF 1.15 printed and trained (record_programs.py)
after/        the files that a rewrite changes, without the support package (check_programs.py --update)
outcome.txt   each program's status, form and findings (the same command)
"""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from program_runs import Job

DATA = Path(__file__).parents[2] / "testdata/programs"


@dataclass(frozen=True)
class Case:
    name: str

    @property
    def folder(self):
        return DATA / self.name

    def job(self, scratch, source=None, eagerly=False):
        """A copy of the program to run, since programs write files."""
        copy = Path(scratch, self.name)
        shutil.copytree(source or self.folder / "before", copy)
        listed = self.folder / "commands.txt"
        return Job(copy, tuple(listed.read_text().splitlines()) if listed.exists() else ("main.py",), eagerly)

    def recorded(self):
        stored = json.loads((self.folder / "tf1.json").read_text())
        return {"printed": "".join(f"{line}\n" for line in stored["printed"]), "variables": stored["variables"]}

    def record(self, result):
        printed, variables = json.dumps(result["printed"].splitlines(), indent=1), json.dumps(result["variables"])
        (self.folder / "tf1.json").write_text(f'{{"printed": {printed},\n"variables": {variables}}}\n')

    def stored(self):
        files = [*self.folder.glob("outcome.txt"), *self.folder.glob("after/**/*.*")]
        return {file.relative_to(self.folder).as_posix(): file.read_text() for file in files}

    def store(self, outcome):
        shutil.rmtree(self.folder / "after", ignore_errors=True)
        for path, text in snapshot(outcome).items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text)


def snapshot(outcome):
    lines = []
    for program in outcome.programs:
        form = f", form {program.form}" if program.form else ""
        lines.append(f"{' '.join(program.entry_points or program.files)}: {program.status}{form}\n")
        lines += [f"  {finding.path}:{finding.line} {finding.code}\n" for finding in program.findings]
    texts = {f"after/{change.path}": change.new.decode() for change in outcome.changes if change.old is not None}
    return {"outcome.txt": "".join(lines), **texts}


def cases(prefixes=()):
    names = sorted(folder.parent.name for folder in DATA.glob("*/before"))
    return [Case(name) for name in names if name.startswith(tuple(prefixes) or "")]
