"""The report as a pull request description."""

from collections.abc import Sequence

from tfmigrate.core.findings import Status
from tfmigrate.report import codes
from tfmigrate.report.escaping import code_span, markdown
from tfmigrate.report.survey import TRACED_ONCE, TRACED_ONCE_NOTE, Survey, form_of, is_program, name_of, proof_of

# GitHub takes 65,536 characters, and there are six tables at most.
_TABLE_CHARACTERS = 10_000


def _table(title: str, columns: Sequence[str], rows: Sequence[Sequence[object]], folded: bool = False) -> str:
    if not rows:
        return ""
    table = f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}\n"
    for index, row in enumerate(rows):
        line = f"| {' | '.join(map(str, row))} |\n"
        if len(table) + len(line) > _TABLE_CHARACTERS:
            table += f"\n{len(rows) - index:,} more are in the HTML report.\n"
            break
        table += line
    if folded:
        return f"\n<details><summary>{title} ({len(rows):,})</summary>\n\n{table}\n</details>\n"
    return f"\n### {title}\n\n{table}"


def as_markdown(survey: Survey) -> str:
    advice, command = survey.next_step()
    programs = sorted(filter(is_program, survey.programs), key=lambda program: program.status == Status.NATIVE)
    findings = {
        notes: [
            (code_span(str(survey.locate(f))), f.code, markdown(f.cause), markdown(f.advice))
            for f in survey.findings
            if (f.status == Status.NATIVE) == notes
        ]
        for notes in (False, True)
    }
    checks = survey.verdicts.checks if survey.verdicts else []
    signatures = [change for program in survey.programs for change in program.signature_changes]
    return (
        f"## Migration to TensorFlow 2\n\n{survey.headline()}\n\n"
        + (f"Next: {advice}: {code_span(command)}\n" if command else "")
        + (f"\nIn form {TRACED_ONCE}: {TRACED_ONCE_NOTE}\n" if any(p.form == TRACED_ONCE for p in programs) else "")
        + _table(
            "Programs",
            ["Program", "Status", "Form", "Proof"],
            [(code_span(name_of(p)), p.status, form_of(p), markdown(proof_of(p))) for p in programs],
        )
        + _table(
            "Numbers",
            ["Run", "Verdict", "Detail"],
            [(code_span(c.name), markdown(c.verdict), markdown(c.summary)) for c in checks],
        )
        + _table(
            "Blockers",
            ["Code", "What", "Programs", "Lines held back"],
            [(b.code, markdown(codes.title(b.code)), b.programs, f"{b.lines:,}") for b in survey.blockers],
        )
        + _table("What remains", ["Where", "Code", "Cause", "Advice"], findings[False])
        + _table(
            "Changed signatures",
            ["File", "Name", "Change"],
            [(code_span(s.place.path), code_span(s.name), markdown(s.change)) for s in signatures],
            folded=True,
        )
        + _table("Notes", ["Where", "Code", "Cause", "Advice"], findings[True], folded=True)
    )
