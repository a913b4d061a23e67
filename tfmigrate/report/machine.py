"""The reports that other tools read: JSON, SARIF and GitHub's annotations."""

import json
import os
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from tfmigrate import __version__
from tfmigrate.core.findings import Finding, Status
from tfmigrate.project.stored import record
from tfmigrate.report import codes
from tfmigrate.report.escaping import printable
from tfmigrate.report.survey import Survey, name_of, proof_of

JSON_VERSION = 1
_LEVELS = {Status.NATIVE: "note", Status.TRACED: "note", Status.PARTIAL: "warning", Status.COMPAT: "warning"}


def _level(finding: Finding) -> str:
    return _LEVELS.get(finding.status, "error")


def as_json(survey: Survey) -> str:
    programs = [
        record.plain(program) | {"findings": [asdict(f) | asdict(survey.locate(f)) for f in program.findings]}
        for program in survey.programs
    ]
    blockers = [{"code": b.code, "programs": b.programs, "lines": b.lines} for b in survey.blockers]
    content = {
        "version": JSON_VERSION,
        "tool_version": __version__,
        "summary": survey.counts,
        "programs": programs,
        "blockers": blockers,
        "pending_files": [change.path for change in survey.pending],
        "rewritten_files": [change.path for change in survey.applied],
        "verify": survey.verdicts and survey.verdicts.stored,
    }
    return json.dumps(content, indent=2) + "\n"


def _sarif_result(survey: Survey, finding: Finding, rules: list[str]) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(survey.from_here(finding.path)))},
        "region": {"startLine": max(1, survey.locate(finding).line)},
    }
    # Viewers read [text](target) in a message as a link.
    message = printable(f"{finding.cause} {finding.advice}").replace("[", "\\[").replace("]", "\\]")
    return {
        "ruleId": finding.code,
        "ruleIndex": rules.index(finding.code),
        "level": _level(finding),
        "message": {"text": message},
        "locations": [{"physicalLocation": place}],
    }


def as_sarif(survey: Survey) -> str:
    used = sorted({finding.code for finding in survey.findings})
    rules = [
        {"id": code, "shortDescription": {"text": codes.title(code)}, "help": {"text": page, "markdown": page}}
        for code in used
        for page in [codes.page(code) or code]
    ]
    run = {
        "tool": {"driver": {"name": "tfmigrate", "version": __version__, "rules": rules}},
        "results": [_sarif_result(survey, finding, used) for finding in survey.findings],
    }
    statuses = [{"program": name_of(p), "status": p.status, "verified": p.verified} for p in survey.programs]
    content = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{**run, "properties": {"programs": statuses}}],
    }
    return json.dumps(content, indent=2) + "\n"


def _workflow_text(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def as_github(survey: Survey) -> str:
    lines = []
    for finding in survey.findings:
        file = _workflow_text(survey.from_here(finding.path)).replace(":", "%3A").replace(",", "%2C")
        message = _workflow_text(f"{finding.cause}\n{finding.advice}")
        level = _level(finding).replace("note", "notice")
        lines.append(f"::{level} file={file},line={survey.locate(finding).line},title={finding.code}::{message}\n")
    for program in filter(proof_of, survey.programs):
        text = _workflow_text(f"{name_of(program)}: {program.status}, {proof_of(program)}")
        lines.append(f"tfmigrate: {text}\n")
    return "".join(lines)
