"""What the tool tells people about a line of their code."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    """The state that a program ends in, from best to worst."""

    NATIVE = "native"
    TRACED = "traced"
    PARTIAL = "partial"
    COMPAT = "compat"
    MANUAL = "manual"
    SKIPPED = "skipped"


def worst(*statuses: Status) -> Status:
    return max(statuses, key=list(Status).index, default=Status.NATIVE)


@dataclass(frozen=True, order=True)
class Finding:
    """`code` is stable and has a page in `report/pages`. `path` and `line` point into the original file."""

    path: str
    line: int
    code: str
    cause: str
    advice: str
    # The best status that a program with this finding can have. NATIVE marks a note.
    status: Status = Status.NATIVE

    @property
    def is_blocker(self) -> bool:
        """False for a note."""
        return self.status != Status.NATIVE
