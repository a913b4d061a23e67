"""`tf.flags` and `tf.app` become absl's.

TF1's FLAGS parsed the command line when a flag was first read, where absl's raises. So absl's own is used only where
the text shows that parsing comes first; any other file gets the lazy one from tf_support.
"""

import ast

from tfmigrate.analysis.python.scopes import FUNCTIONS
from tfmigrate.analysis.tensorflow.names.source import Reference, Source
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

_FLAGS = "tensorflow.flags.FLAGS"
_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}


def migrate(plan: EditPlan, reference: Reference) -> None:
    path = reference.name.removeprefix("tensorflow.flags")
    if reference.name.startswith(_FLAGS) and not _is_parsed_first(plan):
        plan.respell(reference, f"{SUPPORT}.lazy_flags{path}")
        return
    plan.respell(reference, f"absl.flags{path}")
    if reference.call:
        arguments = plan.arguments(reference.call)
        for old, new in _OLD_KEYWORDS.items():
            arguments.rename(old, new)


def successor(plan: EditPlan, name: str) -> str:
    """What an import of `tf.flags`, or of one of its members, becomes."""
    lazy = name == _FLAGS and not _is_parsed_first(plan)
    return name.replace("tensorflow.flags", f"{SUPPORT}.lazy_flags" if lazy else "absl.flags")


@rule("app.run")
def run(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    """TF1 looked for `main` itself, and passed unknown flags on to it."""
    plan.respell(reference, "absl.app.run")
    if literal(arguments.get("main"), otherwise=arguments.get("main")) is None:
        arguments.drop("main")
        own = plan.source.stores("main", reference.node) and plan.source.scope_of(reference.node) is plan.source.tree
        arguments.add("main", "main" if own else plan.spell("sys.modules", reference) + '["__main__"].main')
    values = plan.spell("absl.flags.FLAGS", reference)
    arguments.add("flags_parser", f"lambda argv: {values}(argv, known_only=True)")


def _is_parsed_first(plan: EditPlan) -> bool:
    """True for a script that calls `app.run` before any of its own code that could read a flag."""
    source = plan.source
    runs = [r.node for r in source.references.values() if r.name == "tensorflow.app.run" and r.call]
    if plan.imported or len(runs) != 1 or _is_deferred(source, runs[0]):
        return False
    values = [r.node for r in source.references.values() if r.name.startswith(_FLAGS)]
    names = {target.id for node in values for target in _assigned_names(source, node)}
    for node in values:
        if not _is_deferred(source, node) and not (source.name_of(node) == _FLAGS and _assigned_names(source, node)):
            return False
    run = source.parents[runs[0]]
    for name in source.nodes(ast.Name):
        if isinstance(name.ctx, ast.Load) and not _is_deferred(source, name) and source.parents[name] is not run:
            own_code = any(isinstance(s, ast.FunctionDef | ast.ClassDef) for s in source.stores(name.id, name))
            if name.id in names or (own_code and not _is_base_or_main(source, name, run)):
                return False
    return True


def _is_base_or_main(source: Source, name: ast.Name, run: ast.AST) -> bool:
    parent = source.parents[name]
    return isinstance(parent, ast.ClassDef) or (isinstance(parent, ast.keyword) and source.parents[parent] is run)


def _assigned_names(source: Source, value: ast.expr) -> list[ast.Name]:
    parent = source.parents[value]
    return [t for t in parent.targets if isinstance(t, ast.Name)] if isinstance(parent, ast.Assign) else []


def _is_deferred(source: Source, node: ast.AST) -> bool:
    while (node := source.scope_of(node)) is not source.tree:
        if isinstance(node, FUNCTIONS):
            return True
    return False
