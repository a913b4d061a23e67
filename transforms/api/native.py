"""Runs every rule over one file: to report on the original, or to rewrite what the graph pass left."""

import ast
from collections.abc import Mapping

from tfmigrate.findings import Finding
from tfmigrate.transforms.api.import_edits import edit_imports
from tfmigrate.transforms.api.meaning import written_for_tf1
from tfmigrate.transforms.api.plan import Plan, Rewritten
from tfmigrate.transforms.api.source import Source
from tfmigrate.transforms.api.tf1_names import LEFT_BY_GRAPH_PASS, migrate_names


def shows_tf1(tree: ast.Module) -> bool:
    """Whether the file uses a name or keyword that only TF1 has.

    `compat.v1` does not count: it is TF1 wherever it stands, and says nothing about the plain `tf.` names beside it.
    """
    return written_for_tf1(Source(tree))


def check_api(
    path: str, tree: ast.Module, *, assume_tf1: bool = True, inherited: Mapping[str, str] | None = None
) -> list[Finding]:
    """Everything in an original file that cannot become native, and notes. Leaves out the graph pass's names."""
    plan = _planned(Plan(path, Source(tree, inherited), assume_tf1, imported=True))
    return [finding for finding in plan.sorted_findings() if finding.code != LEFT_BY_GRAPH_PASS]


def rewrite_native(
    path: str,
    text: str,
    *,
    assume_tf1: bool = True,
    imported: bool = True,
    inherited: Mapping[str, str] | None = None,
) -> Rewritten:
    """Turns every TF1 name into TF2 or a support module's. The findings point into `text`.

    `imported` says that another file may import this one, and so use its imports and flags. `inherited` holds the
    library names that this file gets from the project's other files.
    """
    plan = _planned(Plan(path, Source(ast.parse(text), inherited), assume_tf1, imported))
    edit_imports(plan)
    return plan.apply(text)


def _planned(plan: Plan) -> Plan:
    migrate_names(plan)
    return plan
