"""Writes the importer's decisions into the file: dead imports go, and new ones join their own kind."""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

import libcst as cst

from tfmigrate.analysis.tensorflow.names.source import Binding, package_of
from tfmigrate.transforms.editing.blocks import BLANK, Line, Statement, lines, with_comments_of
from tfmigrate.transforms.editing.importer import Import, imports_tensorflow, is_root, top_imports
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

# Importing it is what makes cells and optimizers use the store.
_STORE_SWITCH = f"{SUPPORT}.weight_store"
_IMPORTS = (ast.Import, ast.ImportFrom)


def edit_imports(plan: EditPlan, tidy: bool = True) -> None:
    importer = plan.importer
    importer.keep_exported(plan.lends)
    dead = _dead(plan)
    if tidy and (plan.assume_tf1 or plan.source.uses_compat or importer.rebound):
        dead |= _gather_support_imports(plan, dead)
    new: dict[ast.stmt, set[Import]] = defaultdict(set, {k: v for k, v in importer.added.items() if k})
    for binding in importer.rebound - dead:
        assert binding.statement
        new[binding.statement].add(Import(importer.root, binding.local))
    written: set[Import] = set()
    for top in (statement for statement in plan.source.tree.body if statement in new):
        new[top] -= written
        written |= new[top]
    gone = dead | importer.rebound
    for statement in dict.fromkeys([*(b.statement for b in plan.source.bindings if b in gone), *new]):
        if statement:
            _edit(plan, statement, [b for b in gone if b.statement is statement], new[statement])
    _collapse_fallbacks(plan, gone, new)
    staying = {binding.statement for binding in plan.source.bindings if binding not in gone}
    _add_at_top(plan, importer.added[None], staying | {statement for statement in new if new[statement]})
    anchors: dict[ast.stmt, list[str]] = defaultdict(list)
    for code, needs in plan.definitions.items():
        anchors[_run_of_imports(plan, needs)[-1] if needs in plan.source.tree.body else needs].append(code)
    for anchor, codes in anchors.items():
        _insert(plan, anchor, "\n".join(codes), spaced=anchor in plan.source.tree.body)


def _dead(plan: EditPlan) -> set[Binding]:
    references = plan.source.references.values()
    kept = plan.importer.needed | {r.binding for r in references if r not in plan.replaced}
    bases = _bases_of_aliases(plan)
    kept |= {b for b in plan.source.bindings if b.local in bases}
    still_used = {(binding.local, binding.scope) for binding in kept}
    was_used = {reference.binding for reference in references}
    named_in_all = {node.value for node in plan.source.nodes(ast.Constant) if isinstance(node.value, str)}
    dead = set()
    for binding in plan.source.bindings:
        if binding in plan.importer.stale:
            if binding not in kept:
                dead.add(binding)
        elif (binding.local, binding.scope) not in still_used and binding.local != "*":
            lent = binding.scope is plan.source.tree and plan.lends(binding.local)
            exported = lent and binding.local in named_in_all | {"tf"}
            ours = package_of(binding.target) == SUPPORT or not lent
            idle = plan.assume_tf1 and ours and imports_tensorflow(binding.target) and not _is_probe(plan, binding)
            if not exported and (idle or (binding in was_used and not lent)):
                dead.add(binding)
    return dead


def _bases_of_aliases(plan: EditPlan) -> set[str]:
    """Such as `tf` in `nn = tf.nn`, if that line stays."""
    aliases = (b.statement for b in plan.source.bindings if b not in plan.importer.stale and not is_root(b))
    values = (statement.value for statement in aliases if isinstance(statement, ast.Assign))
    return {ast.unparse(value).partition(".")[0] for value in values}


def _is_probe(plan: EditPlan, binding: Binding) -> bool:
    """An unused import can still matter: in `try` it tests the installation, and absl's define flags."""
    in_try = binding.statement and isinstance(plan.source.parents[binding.statement], ast.Try | ast.ExceptHandler)
    return bool(in_try) or package_of(binding.target) == "absl" or binding.target == _STORE_SWITCH


def _gather_support_imports(plan: EditPlan, dead: set[Binding]) -> set[Binding]:
    """Takes the file's support imports out, to be written again with the new ones as one sorted group."""
    top = top_imports(plan.source)
    own = (b for b in plan.source.bindings if package_of(b.target) == SUPPORT and b.statement in top)
    own = (b for b in own if b.target != _STORE_SWITCH)
    present = [b for b in own if b.local != "*" and b.local.removeprefix("tf_") == b.target.rpartition(".")[2]]
    wanted = {Import(b.target, b.local) for b in present if b not in dead}
    wanted |= {new for new in plan.importer.added[None] if package_of(new.target) == SUPPORT}
    statements = list(dict.fromkeys(b.statement for b in present if b.statement))
    if [ast.unparse(statement) for statement in statements] == import_lines(wanted):
        return set()
    plan.importer.added[None] |= wanted
    return set(present)


def import_lines(imports: Iterable[Import]) -> list[str]:
    whole, members = [], defaultdict(list)
    for new in sorted(imports):
        package, _, member = new.target.rpartition(".")
        alias = "" if new.local == member else f" as {new.local}"
        if new.local == "*":
            whole.append(f"from {package} import *")
        elif package and new.local == package_of(package) and new.target != "tensorflow.compat.v1":
            whole.append(f"import {new.target}")
        elif not package or new.target == "tensorflow.compat.v1":
            whole.append(f"import {new.target}{alias}")
        else:
            members[package].append(member + alias)
    return whole + [f"from {package} import {', '.join(names)}" for package, names in sorted(members.items())]


def _edit(plan: EditPlan, statement: ast.stmt, gone: list[Binding], new: set[Import]) -> None:
    names: list[ast.alias] = getattr(statement, "names", [])
    staying = [index for index, alias in enumerate(names) if all(b.alias is not alias for b in gone)]
    added = "\n".join(import_lines(new))

    def change(old: Statement) -> Sequence[Line]:
        result: list[Line] = [_with_names(old, staying)] if staying or not gone else []
        return with_comments_of(old, [*result, *(lines(added) if added else ())])

    plan.edit_statement(statement, change)


def _with_names(line: Statement, indices: list[int]) -> Statement:
    assert isinstance(line, cst.SimpleStatementLine)
    statement = line.body[0]
    names = getattr(statement, "names", ())
    if isinstance(names, Sequence) and len(names) > len(indices):
        kept = [names[index] for index in indices]
        kept[-1] = kept[-1].with_changes(comma=names[-1].comma)
        statement = statement.with_changes(names=kept)
    return line.with_changes(body=[statement], leading_lines=())


def _collapse_fallbacks(plan: EditPlan, gone: set[Binding], new: dict[ast.stmt, set[Import]]) -> None:
    """A `try` or `if` that only chose between spellings of TensorFlow becomes the one import that is left."""
    source = plan.source
    of_tensorflow = {b.statement for b in source.bindings if package_of(b.target) == "tensorflow"}
    others = {b.statement for b in source.bindings if package_of(b.target) != "tensorflow"}
    touched = [b.statement for b in source.bindings if b in gone and b.statement] + plan.removed
    for choice in dict.fromkeys(source.statement_of(source.parents[s]) for s in touched if s not in source.tree.body):
        if not isinstance(choice, ast.Try | ast.If) or plan.is_elif(choice):
            continue
        handlers = [handler.body for handler in getattr(choice, "handlers", ())]
        branches = [branch for branch in (choice.body, choice.orelse, *handlers) if branch]
        inner = [statement for branch in branches for statement in branch]
        plain = all(s in of_tensorflow - others or s in plan.removed or isinstance(s, ast.Pass) for s in inner)
        if not plain or getattr(choice, "finalbody", None) or not _is_about_versions(choice):
            continue
        left = {Import(b.target, b.local) for b in source.bindings if b.statement in inner and b not in gone}
        left |= {added for statement in inner for added in new.get(statement, ())}
        if len({added.local for added in left}) == len(left):
            plan.edit_statement(choice, partial(_collapsed, "\n".join(import_lines(left))))


def _is_about_versions(choice: ast.Try | ast.If) -> bool:
    return isinstance(choice, ast.Try) or "version" in ast.unparse(choice.test).lower()


def _collapsed(text: str, old: Statement) -> list[Line]:
    return with_comments_of(old, lines(text) if text else [])


def _add_at_top(plan: EditPlan, imports: set[Import], staying: set[ast.stmt | None]) -> None:
    standard = {new for new in imports if package_of(new.target) in sys.stdlib_module_names}
    support = {new for new in imports if package_of(new.target) == SUPPORT}
    libraries = imports - standard - support
    body = plan.source.tree.body
    if standard:
        _add_standard(plan, import_lines(standard))
    if not (libraries or support):
        return
    top = [statement for statement in top_imports(plan.source) if statement.lineno <= plan.importer.first_need]
    first = top[0] if top else _last_opening_import(plan)
    run = _run_of_imports(plan, first) if first else []
    if libraries:
        own = [b.statement for b in plan.source.bindings if b.statement in top and package_of(b.target) != SUPPORT]
        anchor = next((statement for statement in reversed(run) if statement in own), first)
        _insert(plan, anchor or body[0], "\n".join(import_lines(libraries)), before=not anchor)
    if support:
        spaced = not run or bool(libraries or standard) or not staying.isdisjoint(run)
        _insert(plan, run[-1] if run else body[0], "\n".join(import_lines(support)), before=not run, spaced=spaced)


def _add_standard(plan: EditPlan, texts: list[str]) -> None:
    body = plan.source.tree.body
    start = next(index for index, s in enumerate(body) if index or ast.get_docstring(plan.source.tree) is None)
    start += sum(isinstance(s, ast.ImportFrom) and s.module == "__future__" for s in body)
    run = _run_of_imports(plan, body[start]) if isinstance(body[start], _IMPORTS) else []
    standard = [s for s in run if isinstance(s, ast.Import) and package_of(s.names[0].name) in sys.stdlib_module_names]
    standard = [statement for statement in standard if statement.lineno < plan.importer.first_need]
    for text in texts:
        earlier = [statement for statement in standard if ast.unparse(statement) < text]
        if earlier:
            _insert(plan, earlier[-1], text)
        else:
            _insert(plan, standard[0] if standard else body[start], text, before=True, spaced=not standard)


def _last_opening_import(plan: EditPlan) -> ast.stmt | None:
    """With no plain import of TensorFlow, new imports follow the file's first imports, or its docstring."""
    body = plan.source.tree.body
    first = next((statement for statement in body if isinstance(statement, _IMPORTS)), None)
    if first and first.lineno <= plan.importer.first_need:
        return _run_of_imports(plan, first)[-1]
    return body[0] if ast.get_docstring(plan.source.tree) is not None else None


def _run_of_imports(plan: EditPlan, first: ast.stmt) -> list[ast.stmt]:
    body = plan.source.tree.body
    run = [first]
    for statement in body[body.index(first) + 1 :]:
        if not isinstance(statement, _IMPORTS):
            break
        run.append(statement)
    return run


def _insert(plan: EditPlan, anchor: ast.stmt, text: str, before: bool = False, spaced: bool = False) -> None:
    if before:
        plan.insert_before(anchor, text, spaced)
    else:
        plan.insert_after(anchor, lambda: [*([BLANK] if spaced else []), *lines(text)])
