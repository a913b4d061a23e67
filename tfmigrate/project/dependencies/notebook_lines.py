"""Updates `!pip install` and `%tensorflow_version` in a notebook's text, where they are masked."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tfmigrate.core.findings import Finding
from tfmigrate.project.dependencies import commands, notes
from tfmigrate.project.dependencies.lifting import Lifter
from tfmigrate.project.notebooks import magics
from tfmigrate.project.text import split_lines


def edited(path: str, before: str, text: str, needed: Sequence[str]) -> tuple[str, list[Finding]]:
    """`text` is the migrated form of `before`, which the findings point into."""
    hidden = "\n".join(magics.hidden_code(text))
    needed = [name for name in needed if not re.search(rf"install .*\b{name}\b", hidden)]
    found: list[Finding] = []
    for number, line in enumerate(split_lines(before), 1):
        for code in magics.hidden_code(line):
            lifter, old = Lifter(needed), f"{code}\n"
            new = old if magics.is_foreign(code) else commands.edit_commands(old, lifter)
            said = [*notes.changed(path, old, new, lifter), *notes.left(path, old, new, has_commands=False)]
            found += [replace(finding, line=number) for finding in said]
    text = re.sub(r"(?m)^get_ipython\(\)\.run_cell\('%tensorflow_version 1.*\n", "", text)
    text = re.sub(r"(run_cell\('%tensorflow_version) 1[\w.]*", r"\1 2.x", text)
    return magics.with_commands(text, lambda code: commands.edit_commands(code, Lifter(needed))), found
