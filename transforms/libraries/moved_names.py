"""Names that Python 3.11 and other libraries moved or removed. They stop a program whichever TensorFlow it uses."""

import ast
from dataclasses import replace

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import is_guarded
from tfmigrate.analysis.tensorflow.names.source import Binding, Reference, package_of
from tfmigrate.analysis.tensorflow.names.spellings import canonical
from tfmigrate.core.findings import Status
from tfmigrate.transforms.editing.importer import Import
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.name_tables import BUILTINS, CONSTANTS, GONE, MOVED


def migrate(plan: EditPlan) -> None:
    """Runs after the rules for single calls, and takes what they left."""
    for reference in plan.source.references.values():
        if reference not in plan.replaced and not _has_fallback(plan, reference.binding):
            _migrate(plan, reference)


def claim(plan: EditPlan) -> None:
    """Keeps the rules for TensorFlow's names off those that another package now has."""
    own = (r for r in plan.source.references.values() if r.name.startswith("tensorflow.contrib."))
    plan.settled.update(reference for reference in own if catalog.longest_prefix(reference.name, MOVED))


def retire_imports(plan: EditPlan) -> None:
    for binding in plan.source.bindings:
        imported = binding.alias.name if binding.alias and isinstance(binding.statement, ast.Import) else binding.target
        moved = catalog.longest_prefix(imported, MOVED)
        if (moved or catalog.longest_prefix(imported, GONE)) and not _has_fallback(plan, binding):
            plan.importer.stale[binding] = MOVED[moved] + imported.removeprefix(moved) if moved else None


def _has_fallback(plan: EditPlan, binding: Binding) -> bool:
    """True for `from collections import Set` in a `try` that also has the new spelling."""
    if not isinstance(binding.statement, ast.ImportFrom) or not is_guarded(plan.source, binding.statement):
        return False
    return len(plan.source.stores(binding.local, binding.statement)) > 1


def _migrate(plan: EditPlan, reference: Reference) -> None:
    name = canonical(reference.spelled)
    moved = catalog.longest_prefix(name, MOVED)
    if moved and MOVED[moved].startswith("matplotlib.") and reference.binding not in plan.importer.stale:
        plan.substitute(reference, spell_member(plan, MOVED[moved], reference) + name.removeprefix(moved))
    elif moved:
        plan.respell(reference, MOVED[moved] + name.removeprefix(moved))
    elif name in BUILTINS:
        builtin, numpy_type = BUILTINS[name]
        shadowed = any(
            plan.source.binding_at(s) is not reference.binding for s in plan.source.stores(builtin, reference.node)
        )
        plan.substitute(reference, plan.spell(numpy_type, reference) if shadowed else builtin)
    elif name in CONSTANTS:
        numpy = plan.spell("numpy", reference) if "{0}" in CONSTANTS[name] else ""
        plan.substitute(reference, CONSTANTS[name].format(numpy))
    elif (gone := catalog.longest_prefix(name, GONE)) and not is_guarded(plan.source, reference.node):
        plan.respell(reference, name)  # so that it fails here, and not at the import
        report_gone(plan, reference.node, f"`{name}`", GONE[gone])


def spell_member(plan: EditPlan, target: str, near: Reference) -> str:
    """Code for a member of a module that its package does not load: through the file's name for it, or a new import."""
    module = target.rpartition(".")[0]
    for binding in plan.source.bindings:
        is_above = (
            binding.statement in plan.source.tree.body and binding.alias and binding.alias.lineno < near.node.lineno
        )
        if binding.target == module and is_above and len(plan.source.binders(binding.local)) == 1:
            return plan.spell(target, replace(near, binding=binding))
    plan.importer.added[None].add(Import(module, package_of(module)))
    plan.importer.first_need = min(plan.importer.first_need, near.node.lineno)
    return target


def report_gone(plan: EditPlan, node: ast.AST, what: str, advice: str) -> None:
    plan.report(
        node, "TFM401", f"{what} is gone from the versions that current TensorFlow runs with", advice, Status.MANUAL
    )
