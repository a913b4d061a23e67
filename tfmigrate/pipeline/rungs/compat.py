"""The floor: only names change, and Sessions stay. It reads each file alone, so no analysis can block it."""

from tfmigrate.core.findings import Finding, Status, worst
from tfmigrate.core.outcome import Program
from tfmigrate.pipeline import checks, old_frameworks
from tfmigrate.pipeline.job import Job
from tfmigrate.transforms.compat import rewrite_compat
from tfmigrate.transforms.editing.plan import Rewritten


def migrate(job: Job, above: list[Finding]) -> Program:
    """`above` says why the program has no higher rung. It is empty if none was tried."""
    findings = [*above, *(found for found in old_frameworks.findings(job) if found not in above)]

    def rewrite(path: str) -> Rewritten:
        old, tree, inherited = job.sources[path], job.trees[path], job.inherited(path)
        new = rewrite_compat(path, old, findings, assume_tf1=job.is_tf1[path], inherited=inherited, tree=tree)
        for fault in checks.damage(job.sources, {path: new.text}) if new.text != old else ():
            raise ValueError(f"the new {fault.path} {fault.cause}")
        return new

    files = job.for_each(job.members.files, rewrite)
    texts = {path: new.text for path, new in files.items() if new.text != job.sources[path]}
    found = sorted({*findings, *(finding for new in files.values() for finding in new.findings)})
    status = worst(Status.COMPAT, *(finding.status for finding in found))
    return Program(job.members.files, job.members.entry_points, status, findings=found, texts=texts)
