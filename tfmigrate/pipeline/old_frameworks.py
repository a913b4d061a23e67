"""Finds libraries that build and run a TF1 graph themselves. No rewrite of their callers makes them native."""

import ast
from collections.abc import Iterator

from tfmigrate.core.findings import Finding, Status
from tfmigrate.pipeline.job import Job

_NAMES = {"edward", "prettytensor", "skflow", "stable_baselines", "sugartensor", "tensorflow_fold", "tflearn"}
_ADVICE = "Port the code that uses it to Keras, or copy the library into the project so that it is migrated too."


def findings(job: Job) -> Iterator[Finding]:
    """Only imports that always run: one in a function or a `try` may be for an option."""
    for path, tree in job.trees.items():
        for statement in tree.body:
            for package in sorted(_NAMES.intersection(_packages(statement))):
                if not job.project.modules.top_level(package, path):
                    cause = f"`{package}` is built on TensorFlow 1's graphs and Sessions"
                    yield Finding(path, statement.lineno, "TFM313", cause, _ADVICE, Status.MANUAL)


def _packages(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import(names=names):
            return [alias.name.partition(".")[0] for alias in names]
        case ast.ImportFrom(module=str(module), level=0):
            return [module.partition(".")[0]]
    return []
