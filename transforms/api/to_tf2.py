"""Runs every rule over one file: to report on the original, or to rewrite what the graph pass left."""

import ast
from collections.abc import Collection, Mapping

from tfmigrate.analysis.tensorflow.names.meaning import relies_on_graph_mode, written_for_tf1, written_for_tf2
from tfmigrate.analysis.tensorflow.names.neighbourhood import Neighbourhood
from tfmigrate.analysis.tensorflow.names.source import Source, source_of
from tfmigrate.core.findings import Finding
from tfmigrate.transforms.api import inexact_uses, rival_imports, tf1_names
from tfmigrate.transforms.api.keras import keras_calls, keras_files, keras_imports, keras_metrics
from tfmigrate.transforms.api.rules import hidden_module, reflection, size_values
from tfmigrate.transforms.api.traps import traced_code, training_data
from tfmigrate.transforms.editing.comments import add_comments
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.plan import EditPlan, Rewritten
from tfmigrate.transforms.libraries import other_libraries


def tf1_files(program: Mapping[str, ast.Module], near: Mapping[str, Neighbourhood]) -> set[str]:
    """The files that show TF1. If none does, the program as a whole still may."""
    files = {path: source_of(tree, near[path].inherited) for path, tree in program.items()}
    shown = {path for path, source in files.items() if written_for_tf1(source)}
    return shown or (set(files) if relies_on_graph_mode(list(files.values())) else set())


def shows_tf2(tree: ast.Module) -> bool:
    """Whether the file uses a name that TF 1.15 lacks, such as `tf.optimizers`."""
    return written_for_tf2(source_of(tree))


def check_api(
    path: str,
    tree: ast.Module,
    *,
    assume_tf1: bool = True,
    had_graph: bool = False,
    inherited: Mapping[str, str] | None = None,
) -> list[Finding]:
    """Everything in an original file that cannot become native, and notes. Leaves out the graph pass's names."""
    plan = _planned(EditPlan(path, source_of(tree, inherited), assume_tf1, imported=True, had_graph=had_graph))
    return [finding for finding in plan.sorted_findings() if finding.code != tf1_names.LEFT_BY_GRAPH_PASS]


def rewrite_native(
    path: str,
    text: str,
    *,
    assume_tf1: bool = True,
    had_graph: bool = False,
    imported: bool = True,
    inherited: Mapping[str, str] | None = None,
    borrowed: Collection[str] | None = None,
    tree: ast.Module | None = None,
) -> Rewritten:
    """Turns every TF1 name into TF2 or a support module's. The findings point into `text`.

    `imported`, `inherited` and `borrowed` are the file's `Neighbourhood`. Without `borrowed`, other files may take any
    name. A caller that has the `tree` of the text saves a parse and a walk.
    """
    if not other_libraries.may_matter(text, inherited):
        return Rewritten(text, [])
    source = source_of(tree, inherited) if tree else Source(ast.parse(text), inherited)
    plan = _planned(EditPlan(path, source, assume_tf1, imported, borrowed, had_graph))
    edit_imports(plan)
    add_comments(plan, text)
    return plan.apply(text)


def _planned(plan: EditPlan) -> EditPlan:
    tf1_names.retire_imports(plan)
    if plan.source.uses("tensorflow", "keras"):
        keras_imports.migrate(plan)
        keras_calls.migrate(plan)
        keras_files.migrate(plan)
        keras_metrics.migrate(plan)
    tf1_names.migrate_names(plan)
    rival_imports.make_native(plan)
    reflection.check(plan)
    inexact_uses.check(plan)
    hidden_module.check(plan)
    other_libraries.migrate(plan)
    if plan.source.uses("tensorflow", "keras"):
        size_values.migrate(plan)
        traced_code.migrate(plan)
        training_data.migrate(plan)
    return plan
