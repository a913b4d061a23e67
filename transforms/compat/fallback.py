"""Rewrites one file of a program that cannot be native."""

import ast
from collections.abc import Iterable, Mapping

from tfmigrate.analysis.tensorflow.names import catalog, keras_names
from tfmigrate.analysis.tensorflow.names.graph_names import GRAPH_NAMES
from tfmigrate.analysis.tensorflow.names.groups import ENTERING_EAGER_MODE, LEAVING_EAGER_MODE
from tfmigrate.analysis.tensorflow.names.meaning import is_private, is_tf2_only, relative, written_for_tf1
from tfmigrate.analysis.tensorflow.names.source import Binding, Reference, package_of, source_of
from tfmigrate.analysis.tensorflow.names.spellings import public_name
from tfmigrate.core.findings import REMOVE_THE_OTHERS, Finding, Status
from tfmigrate.core.walking import first_line
from tfmigrate.transforms.api import rival_imports
from tfmigrate.transforms.api.gone_names import report_removed
from tfmigrate.transforms.api.graph_mode import (
    equivalent,
    is_stand_in,
    loads_other_data,
    needs_graph_store,
    runs_in_compat,
)
from tfmigrate.transforms.api.renames import STRINGS
from tfmigrate.transforms.api.rules import structure, update_kernels
from tfmigrate.transforms.api.tf1_names import Way, fate_of, support_module
from tfmigrate.transforms.compat.legacy_keras import have_stand_ins, keep_keras_2
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.editing.comments import add_comments
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.importer import is_root, top_imports
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan, Rewritten
from tfmigrate.transforms.libraries import moved_names, other_libraries

_COMPAT = "tensorflow.compat.v1"
_XAVIER = ("contrib.layers.xavier_initializer", "contrib.layers.xavier_initializer_conv2d")
_NEEDS_TF_KERAS = (
    *("layers", "nn.rnn_cell", "nn.dynamic_rnn", "nn.bidirectional_dynamic_rnn", "nn.raw_rnn"),
    *("nn.static_rnn", "nn.static_bidirectional_rnn", "nn.static_state_saving_rnn"),
)
# Current TensorFlow hands their `name` to the kernel as its policy for bad indices.
_MISPLACES_ITS_NAME = ("scatter_nd_update", "scatter_nd_add", "scatter_nd_sub")
_STAND_INS = {"layers": "for_layers", "nn.rnn_cell": "for_cells"}
_SETS_MODE = (*LEAVING_EAGER_MODE, *ENTERING_EAGER_MODE)
# `from tensorflow.compat.v1 import flags` keeps the lines that use it as they are.
_IMPORTABLE = ("app", "flags", "gfile", "logging", "test")
_ROOTS = ("tensorflow", "keras")
_LEGACY_KERAS = "TF_USE_LEGACY_KERAS"


def rewrite_compat(
    path: str,
    text: str,
    findings: Iterable[Finding] = (),
    *,
    assume_tf1: bool = True,
    inherited: Mapping[str, str] | None = None,
    tree: ast.Module | None = None,
) -> Rewritten:
    """`findings` say why the program is not native. They become comments, and are not returned again.

    A caller that has the `tree` of the text saves a parse and a walk.
    """
    if not other_libraries.may_matter(text, inherited):
        return Rewritten(text, [])
    findings, source = list(findings), source_of(tree or ast.parse(text), inherited)
    plan = EditPlan(path, source, assume_tf1 or written_for_tf1(source), imported=True)
    plan.importer.root = _COMPAT if plan.assume_tf1 else "tensorflow"
    if plan.assume_tf1:
        plan.importer.retire(_is_stale, _successor)
    plan.importer.stale |= {binding: None for binding in source.bindings if _is_removed_from_compat(binding)}
    keeps_keras_2 = plan.assume_tf1 or any(finding.status is Status.COMPAT for finding in findings)
    legacy = keep_keras_2(plan) if keeps_keras_2 else []
    moved_names.claim(plan)
    uses = [r for r in source.references.values() if package_of(r.spelled) == "tensorflow" and r not in plan.settled]
    for reference in uses:
        _keep_running(plan, reference)
    _set_up(plan, [use for use in uses if package_of(relative(use.name)) != "examples"], legacy)
    rival_imports.keep_running(plan)
    other_libraries.migrate(plan)
    edit_imports(plan, tidy=False)
    add_comments(plan, text, [finding for finding in findings if finding.path == path])
    return plan.apply(text)


def _is_removed_from_compat(binding: Binding) -> bool:
    """Such as `from tensorflow.compat.v1 import estimator`."""
    name = relative(public_name(binding.target))
    return binding.target.startswith(f"{_COMPAT}.") and not is_root(binding) and not runs_in_compat(name)


def _is_stale(binding: Binding) -> bool:
    name = relative(binding.target)
    if package_of(binding.target) != "tensorflow" or keras_names.split(binding.target)[0]:
        return False
    if isinstance(binding.statement, ast.Assign):
        return package_of(name) == "contrib" or not runs_in_compat(relative(public_name(binding.target)))
    return not name.startswith("compat.") and (binding.local != "*" or not is_private(name))


def _successor(binding: Binding) -> str | None:
    name = relative(public_name(binding.target))
    if binding.local == "*" or name in _XAVIER:
        return None
    if name in _IMPORTABLE and binding.alias:
        return f"tensorflow.{name}"
    if support := equivalent(name):
        return f"{SUPPORT}.{support}"
    return support_module(name) if package_of(name) == "examples" else None


def _keep_running(plan: EditPlan, reference: Reference) -> None:
    name = relative(reference.name)
    if not name or (not plan.assume_tf1 and not reference.through_compat and package_of(name) != "estimator"):
        return
    plain_xavier = reference.call and not reference.call.args and all(k.arg == "seed" for k in reference.call.keywords)
    if name in _MISPLACES_ITS_NAME and reference.call:
        plan.arguments(reference.call, ("ref", "indices", "updates", "use_locking", "name")).drop("name")
    if name in _XAVIER and plain_xavier:
        plan.respell(reference, "tensorflow.glorot_uniform_initializer")
    elif name in STRINGS and not runs_in_compat(name):
        plan.substitute(reference, f'"{STRINGS[name]}"')
    elif plan.assume_tf1 and is_tf2_only(name):
        plan.respell(reference, f"tensorflow.compat.v2.{name}")
    elif loads_other_data(reference):
        report_removed(plan, reference)
    elif support := equivalent(name):
        plan.respell(reference, f"{SUPPORT}.{support}")
    elif name in update_kernels.KERNELS and reference.call and not runs_in_compat(name):
        update_kernels.call_kernel(plan, reference, update_kernels.KERNELS[name][0])
    elif name in structure.SHAPES and reference.call:
        structure.shape(plan, reference, Arguments(reference.call))
    else:
        if not runs_in_compat(name):
            _report_missing(plan, reference, name)
        moved = package_of(relative(reference.spelled)) in ("contrib", "python", "core")
        stale = reference.binding in plan.importer.stale
        if not is_private(name) and (stale or moved and plan.assume_tf1):
            plan.respell(reference, reference.name)


def _report_missing(plan: EditPlan, reference: Reference, name: str) -> None:
    if fate_of(name).way is Way.REMOVED:
        report_removed(plan, reference)
    else:
        cause = f"`tf.{name}` is gone from TensorFlow, and its replacement works only in a native program"
        plan.report(reference.node, "TFM203", cause, REMOVE_THE_OTHERS, Status.MANUAL)


def _set_up(plan: EditPlan, uses: list[Reference], of_keras: list[Reference]) -> None:
    builds_graph = plan.assume_tf1 or any(r.through_compat and r.name in GRAPH_NAMES for r in uses)
    layers = [r for r in uses if catalog.longest_prefix(relative(r.name), _NEEDS_TF_KERAS)]
    if legacy := [*of_keras, *(r for r in layers if plan.assume_tf1 or r.through_compat)]:
        _choose_keras_2(plan, min(legacy, key=lambda reference: reference.node.lineno))
    if builds_graph and (uses or of_keras) and {relative(use.name) for use in uses}.isdisjoint(_SETS_MODE):
        _disable_v2(plan, [*uses, *of_keras][0])
    if use := next((r for r in uses if needs_graph_store(relative(r.name))), None):
        _after_import(plan, use, f"{SUPPORT}.graph_store.enable")
    if legacy and have_stand_ins(plan, of_keras) and not any(map(is_stand_in, plan.source.references.values())):
        if of_keras:
            _after_import(plan, of_keras[0], f"{SUPPORT}.stand_ins.for_keras")
        for module, function in _STAND_INS.items():
            if use := next((r for r in legacy if catalog.longest_prefix(relative(r.name), (module,))), None):
                _after_import(plan, use, f"{SUPPORT}.stand_ins.{function}")


def _choose_keras_2(plan: EditPlan, use: Reference) -> None:
    advice = "Install `tf-keras`, and set TF_USE_LEGACY_KERAS=1 before TensorFlow is used."
    plan.report(use.node, "TFM207", f"`{ast.unparse(use.node)}` needs Keras 2", advice)
    imports = [b.statement for b in plan.source.bindings if package_of(b.target) in _ROOTS and b.statement]
    if any(constant.value == _LEGACY_KERAS for constant in plan.source.nodes(ast.Constant)):
        return
    first = min(imports, key=lambda statement: statement.lineno, default=None)
    top = next(s for s in (use.node, *plan.source.ancestors(use.node)) if s in plan.source.tree.body)
    anchor = first or plan.source.statement_of(top)
    plan.insert_before(anchor, f'{plan.spell("os.environ", anchor)}["{_LEGACY_KERAS}"] = "1"')


def _disable_v2(plan: EditPlan, use: Reference) -> None:
    roots = [b for b in plan.source.bindings if is_root(b) and b.alias and b.local != "*"]
    for root in roots:
        assert root.statement
        is_compat = plan.assume_tf1 or root.target == _COMPAT
        call = f"{root.local}{'' if is_compat else '.compat.v1'}.disable_v2_behavior()"
        plan.importer.needed.add(root)
        if root.statement in plan.source.tree.body:
            plan.define(call, after=root.statement)
            return
        # Python lets an import come before the `global` for its name, but no use.
        declarations = (g for g in plan.source.nodes(ast.Global) if root.local in g.names)
        scope = plan.source.scope_of(root.statement)
        own = [declaration for declaration in declarations if plan.source.scope_of(declaration) is scope]
        plan.insert_after(max([root.statement, *own], key=lambda statement: statement.lineno), call)
    if not roots:
        _after_import(plan, use, f"{'tensorflow' if plan.assume_tf1 else _COMPAT}.disable_v2_behavior")


def _after_import(plan: EditPlan, use: Reference, function: str) -> None:
    """Calls a function once the import that the use goes through has run."""
    source = plan.source
    statement: ast.stmt | None = use.binding.statement
    if statement and isinstance(holder := source.parents[statement], ast.Try) and holder in source.tree.body:
        statement = holder
    if not statement:  # `from model import *` brought it
        stars = [s for s in source.tree.body if isinstance(s, ast.ImportFrom) and s.names[0].name == "*"]
        statement = max((star for star in stars if star.lineno < use.node.lineno), key=first_line, default=None)
    if not statement or isinstance(statement, ast.Assign) and statement in source.tree.body:
        statement = next(iter([*top_imports(source), *(b.statement for b in source.bindings if b.alias)]), None)
    if statement:
        plan.define(plan.spell(function, use) + "()", after=statement)
