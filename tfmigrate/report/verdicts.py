"""The part of verify's stored results that the reports show."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tfmigrate.project.errors import ProjectError
from tfmigrate.project.stored import record


@dataclass(frozen=True)
class Series:
    name: str
    # (step, old value, new value). A value that is not finite is None.
    points: list[tuple[float, float | None, float | None]]


@dataclass(frozen=True)
class Check:
    name: str
    verdict: str
    summary: str
    details: list[str] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)


@dataclass(frozen=True)
class Verdicts:
    verdict: str
    checks: list[Check]
    stored: Any


def _finite(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and abs(value) < float("inf") else None


def _check(stored: Any) -> Check:
    details = []
    if reference := stored.get("reference"):
        emulated = ", emulating TensorFlow 1" if reference["emulated"] else ""
        details.append(f"The old side ran on TensorFlow {reference['tensorflow']}{emulated}.")
    if difference := stored.get("difference"):
        labels = {"old": "Old code", "new": "New code", "cause": "Likely cause"}
        details += [f"{label}: {difference[key]}" for key, label in labels.items() if difference.get(key)]
    coverage = stored.get("coverage") or {}
    details += [f"Never reached: {place}" for place in coverage.get("never_reached", ())]
    details += [f"Not compared: {what}" for what in coverage.get("not_compared", ())]
    series = [
        Series(
            str(item["name"]),
            [
                (float(s), _finite(a), _finite(b))
                for s, a, b in zip(item["steps"], item["old"], item["new"], strict=False)
            ],
        )
        for item in stored.get("series", ())
    ]
    details += map(str, stored.get("notes", ()))
    return Check(
        str(stored.get("command") or stored["entry"]), str(stored["verdict"]), str(stored["summary"]), details, series
    )


def load(root: Path) -> Verdicts | None:
    stored = record.load_verdicts(root)
    try:
        return (
            None if stored is None else Verdicts(str(stored["verdict"]), [_check(c) for c in stored["checks"]], stored)
        )
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ProjectError(f"the stored results of verify are damaged ({error!r}); run verify again") from error
