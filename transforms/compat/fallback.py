"""Rewrites one file of a program that cannot be native."""

import ast
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.graph_names import GRAPH_NAMES
from tfmigrate.analysis.tensorflow.names.groups import ENTERING_EAGER_MODE, LEAVING_EAGER_MODE
from tfmigrate.analysis.tensorflow.names.meaning import needs_graph_keras, relative, written_for_tf1
from tfmigrate.analysis.tensorflow.names.source import Reference, Source, package_of, source_of
from tfmigrate.core.findings import Finding, Status
from tfmigrate.core.walking import first_line
from tfmigrate.transforms.api.changed_results import keep_errors_of_restore, keep_sizes
from tfmigrate.transforms.api.gone_names import report_fenced
from tfmigrate.transforms.api.graph_mode import STAND_INS, is_stand_in
from tfmigrate.transforms.api.rules import hidden_module
from tfmigrate.transforms.compat import removed_names, tensor_classes
from tfmigrate.transforms.compat.legacy_keras import have_stand_ins, keep_keras_2
from tfmigrate.transforms.editing.comments import add_comments
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.importer import is_root, top_imports
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan, Rewritten
from tfmigrate.transforms.libraries import moved_names, other_libraries

_COMPAT = removed_names.COMPAT
_SETS_MODE = (*LEAVING_EAGER_MODE, *ENTERING_EAGER_MODE)
_ROOTS = ("tensorflow", "keras")
_LEGACY_KERAS = "TF_USE_LEGACY_KERAS"


@dataclass(frozen=True)
class Mode:
    """What all files of a program must agree on."""

    enables_eager: bool
    # Keras 3 does not work in a graph.
    has_graphs: bool

    @classmethod
    def of(cls, files: Collection[Source]) -> "Mode":
        names = {use.name for source in files for use in source.references.values()}
        in_graph = (*GRAPH_NAMES, *(f"tensorflow.{name}" for name in LEAVING_EAGER_MODE))
        has_graphs = not names.isdisjoint(in_graph) or any(name.startswith("tensorflow.estimator.") for name in names)
        return cls(any(source.enables_eager for source in files), has_graphs or needs_graph_keras(files))


def rewrite_compat(
    path: str,
    text: str,
    findings: Iterable[Finding] = (),
    *,
    assume_tf1: bool = True,
    inherited: Mapping[str, str] | None = None,
    borrowed: Collection[str] | None = None,
    tree: ast.Module | None = None,
    mode: Mode | None = None,
) -> Rewritten:
    """`findings` say why the program is not native. They become comments, and are not returned again.

    Without `borrowed`, other files may take any name from this one.
    A caller that has the `tree` of the text saves a parse and a walk. Without `mode`, the file is the whole program.
    """
    if not other_libraries.may_matter(text, inherited):
        return Rewritten(text, [])
    findings, source = list(findings), source_of(tree or ast.parse(text), inherited)
    mode = mode or Mode.of([source])
    plan = EditPlan(path, source, assume_tf1 or written_for_tf1(source), imported=True, borrowed=borrowed)
    plan.importer.root = _COMPAT if plan.assume_tf1 else "tensorflow"
    removed_names.retire_imports(plan)
    keeps_keras_2 = plan.assume_tf1 or mode.has_graphs or any(finding.status is Status.COMPAT for finding in findings)
    legacy = keep_keras_2(plan) if keeps_keras_2 else []
    moved_names.claim(plan)
    uses = [r for r in source.references.values() if package_of(r.spelled) == "tensorflow" and r not in plan.settled]
    tensor_classes.migrate(plan)
    keep_errors_of_restore(plan)
    keep_sizes(plan)
    for reference in uses:
        if reference not in plan.settled:
            removed_names.keep_running(plan, reference)
    _set_up(plan, [use for use in uses if package_of(relative(use.name)) != "examples"], legacy, mode)
    removed_names.replace_rivals(plan)
    report_fenced(plan, Status.COMPAT)
    other_libraries.migrate(plan)
    edit_imports(plan, tidy=False)
    add_comments(plan, text, [finding for finding in findings if finding.path == path])
    hidden_module.check_unfollowed(plan)  # such a file is left without a comment
    return plan.apply(text)


def _set_up(plan: EditPlan, uses: list[Reference], of_keras: list[Reference], mode: Mode) -> None:
    names = {relative(use.name) for use in uses}
    builds_graph = plan.assume_tf1 or any(r.through_compat and r.name in GRAPH_NAMES for r in uses)
    is_done = any(map(is_stand_in, plan.source.references.values()))
    if of_keras:
        _choose_keras_2(plan, min(of_keras, key=lambda reference: reference.node.lineno))
    if plan.assume_tf1 and mode.enables_eager and (uses or of_keras):
        _after_import(plan, [*uses, *of_keras][0], f"{SUPPORT}.tf1_mode.start")
    elif builds_graph and (uses or of_keras) and names.isdisjoint(_SETS_MODE) and not mode.enables_eager:
        _disable_v2(plan, [*uses, *of_keras][0])
    if is_done or not have_stand_ins(plan, of_keras):
        return
    if of_keras:
        _after_import(plan, of_keras[0], f"{SUPPORT}.stand_ins.for_keras")
    for module, function in STAND_INS.items():
        own = (use for use in uses if plan.assume_tf1 or use.through_compat)
        if use := next((r for r in own if catalog.longest_prefix(relative(r.name), (module,))), None):
            _after_import(plan, use, f"{SUPPORT}.stand_ins.{function}")
            _report_keras_2(plan, use)


def _report_keras_2(plan: EditPlan, use: Reference) -> None:
    plan.report(use.node, "TFM207", f"`{ast.unparse(use.node)}` needs Keras 2", "Install `tf-keras`.")


def _choose_keras_2(plan: EditPlan, use: Reference) -> None:
    _report_keras_2(plan, use)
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
