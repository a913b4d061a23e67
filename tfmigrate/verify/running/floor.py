"""The original as the `compat` rung rewrites it: the reference for code that plain `compat.v1` cannot run."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tfmigrate import pipeline
from tfmigrate.core.target import Target
from tfmigrate.pipeline.files.rewrite_plan import RewritePlan
from tfmigrate.project import text
from tfmigrate.project.settings import Settings
from tfmigrate.verify.probe.records.recording import EVENTS, Recording
from tfmigrate.verify.running import workspace

_PLACES = ("stack", "sites", "built")


class Floor:
    def __init__(self, tree: workspace.Tree, scratch: Path) -> None:
        self.tree = tree
        workspace.copy(tree, scratch, budget=0)
        options = pipeline.Options(target=Target.COMPAT)
        plan = RewritePlan(scratch, Settings(scratch), (), lambda files: pipeline.migrate(files, options, files.trees))
        outcome = plan.outcome()
        self.files = {change.path: change.new for change in outcome.changes}
        self._originals: dict[str, Callable[[int], int]] = {
            path: text.line_mapping(new + "\n", plan.sources.loaded[path].text + "\n")
            for program in outcome.programs
            for path, new in program.texts.items()
        }

    def as_original(self, recording: Recording) -> None:
        """Makes the recording speak of the original's lines, as the rewrite's record does."""
        self._move(recording.events)
        recording.events["support"] = True
        Path(recording.folder, EVENTS).write_text(json.dumps(recording.events))

    def _move(self, part: Any) -> None:
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
            if key in _PLACES:
                for place in (place for place in inner if place[0] in self._originals):
                    line_of = self._originals[place[0]]
                    first = line_of(place[1])
                    place[1:] = [first, *(max(first, line_of(last + 1) - 1) for last in place[2:])]
            elif isinstance(inner, dict | list):
                self._move(inner)
