"""`.tfmigrate/record.json`: what the rewrites so far did, for verify and the reports."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tfmigrate import __version__
from tfmigrate.core.outcome import Program
from tfmigrate.project.errors import ProjectError
from tfmigrate.project.stored import state
from tfmigrate.project.stored.serial import rebuilt


@dataclass
class Record:
    programs: list[Program] = field(default_factory=list)
    # Of each program's files as the rewrite left them.
    digests: dict[str, str] = field(default_factory=dict)


def load_whole(root: Path) -> Record | None:
    loaded: Record | None = state.load(root, state.RECORD, lambda content: rebuilt(Record, content))
    return loaded


def load(root: Path) -> list[Program] | None:
    """The recorded programs, without `texts`. None if the tree was never rewritten."""
    record = load_whole(root)
    return record.programs if record else None


def plain(program: Program) -> dict[str, Any]:
    return {key: value for key, value in asdict(program).items() if key != "texts"}


def encoded(programs: Sequence[Program], digests: Mapping[str, str]) -> bytes:
    content = {"tool_version": __version__, "programs": [plain(program) for program in programs], "digests": digests}
    return state.as_json(content)


def save(root: Path, record: Record) -> None:
    state.write(root, state.RECORD, encoded(record.programs, record.digests))


def save_verdicts(root: Path, verdicts: Mapping[str, Any]) -> None:
    """Stores verify's results. A rewrite that changes any file removes them."""
    state.write(root, state.VERDICTS, json.dumps(verdicts, indent=1).encode() + b"\n")


def load_verdicts(root: Path) -> Any:
    file = state.place(root, state.VERDICTS)
    try:
        return json.loads(file.read_bytes()) if file.exists() else None
    except ValueError as error:
        raise ProjectError(f"{file} is damaged: {error}; run verify again") from error
