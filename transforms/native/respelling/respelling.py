"""Puts TensorFlow 1 code another way, with the same meaning and line numbers, so that it can be planned."""

import ast
import re
from collections import defaultdict
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Const,
    Entries,
    Event,
    Frame,
    Kind,
    Node,
    Run,
    options,
)
from tfmigrate.analysis.tensorflow.program_index import COMPUTED, ProgramIndex, argument
from tfmigrate.transforms.editing.fresh_names import identifier
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.hoisting import (
    Change,
    hoist,
    in_place_of,
    on_the_same_lines,
    source,
    start_again,
)
from tfmigrate.transforms.native.respelling import minimizers


def respell(facts: ProgramIndex, files: Files) -> None:
    """One kind at a time, since one may stand inside another."""
    for action, change in (
        (actions.TENSOR_INFO, _bare_tensor),
        (actions.SIGNATURE, _served_run),
        (actions.DRIVER, _driven_run),
    ):
        changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
        for event in facts.events(action):
            file = files[event.visit.frame.path]
            if changes[file].setdefault(event.expr, found := change(event, file)) != found:
                raise event.visit.blocked("TFM302", "what this stands for depends on who calls it", event.expr)
        start_again(changes)
    minimizers.spell_out(facts.events(actions.MINIMIZER), files)
    _name_calls_before_sessions(facts, files)
    _spare_functions(facts, files)
    _assign_in_full(facts, files)
    _assign_one_by_one(facts, files)
    _spell_out_keywords(facts, files)


def _bare_tensor(event: Event[Any], file: File) -> Change:
    assert isinstance(event.expr, ast.Call)
    return in_place_of(event.expr, event.expr, source(file, argument(event.expr, 0, "tensor")))


def _served_run(event: Event[Any], file: File) -> Change:
    """The outputs of a signature become a function of its inputs."""
    call, (first, given) = event.expr, event.detail
    assert isinstance(call, ast.Call)
    inputs, outputs = argument(call, first, "inputs"), argument(call, first + 1, "outputs")
    content = getattr(given, "content", None)
    pairs = content.known if isinstance(content, Entries) and not content.rest and not content.maybe else ()
    listed = all(isinstance(key, Const) and getattr(value, "op", "") == "placeholder" for key, value in pairs)
    if not pairs or not listed or not outputs or not isinstance(inputs, ast.Dict | ast.Name | ast.Attribute):
        raise event.visit.blocked(
            "TFM308", "the inputs of this signature are not a plain dictionary of placeholders", call
        )
    keys = [getattr(key, "value", "") for key, _ in pairs]
    fed = (
        [ast.unparse(value) for value in inputs.values]
        if isinstance(inputs, ast.Dict)
        else [f"{ast.unparse(inputs)}[{key!r}]" for key in keys]
    )
    names = [file.fresh(word, f"{word}_value") for word in map(identifier, keys)]
    feed = ", ".join(f"{key}: {name}" for key, name in zip(fed, names, strict=True))
    run = f"{file.tf}.get_default_session().run({source(file, outputs)}, {{{feed}}})"
    return outputs, outputs, f"lambda {', '.join(names)}: {run}"


def _driven_run(event: Event[Any], file: File) -> Change:
    """The run that slim's loop made for itself."""
    call = event.expr
    assert isinstance(call, ast.Call)
    given, first = argument(call, 0, "train_op"), [*call.args, *call.keywords][:1]
    if not given or given not in ast.walk(first[0]) or len(call.args) > 2:
        raise event.visit.blocked(
            "TFM302",
            "this call runs the graph, and its arguments are in an unusual order",
            call,
            advice="Pass the training op first.",
        )
    return in_place_of(first[0], first[0], f"lambda: {file.tf}.get_default_session().run({source(file, given)})")


def _name_calls_before_sessions(facts: ProgramIndex, files: Files) -> None:
    """In `model.load().sess.run(x)`, the Session goes but the call that led to it has to stay."""
    for run in facts.runs:
        owner = getattr(run.call.func, "value", None)
        while isinstance(owner, ast.Attribute | ast.Subscript):
            owner = owner.value
        is_called = any(frame.call is owner for frame in run.visit.callees)
        on_session = getattr(run.call.func, "value", None) is not run.fetch_expr
        if on_session and is_called and owner and _does_more_than_return(run, owner):
            hoist({owner: files[run.visit.frame.path]})
            raise run.visit.blocked(
                "TFM304",
                "this gets its Session from a call that does other things too",
                owner,
                advice="Make that call in a statement of its own.",
            )


def _does_more_than_return(run: Run, call: ast.AST) -> bool:
    tops = (top for frame in run.visit.callees if frame.call is call for top in frame.body)
    return any(visit.made or visit.writes or visit.impure for top in tops for visit in top.subtree)


def _spare_functions(facts: ProgramIndex, files: Files) -> None:
    """In `loss = loss(y)`, the tensor gets another name, since steps call the function later."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for write in (write for write in facts.writes if isinstance(write.target, ast.FunctionDef | ast.ClassDef)):
        cell, file = write.cell, files[write.visit.frame.path]
        later = [value for _, visit, value in cell.writes if visit is not write.visit]
        if not any(map(facts.holds_deferred, later)) or file in changes:
            continue
        reads = [read for read in facts.reads_from[cell] if read.writers != {write.visit}]
        names = {*(read.expr for read in reads), *(w.target for w in facts.writes if w.cell is cell)} - {write.target}
        is_plain = all(isinstance(name, ast.Name) and name in file.parents for name in names)
        if is_plain and not any(
            write.value in options(r.value) for n in names for r in facts.reads_of.get(n or file.tree, ())
        ):
            fresh = file.fresh(f"{cell.name}_value", f"{cell.name}_tensor")
            changes[file] = {name: (name, name, fresh) for name in names if name}
    start_again(changes)


def _assign_in_full(facts: ProgramIndex, files: Files) -> None:
    """`w *= mask` gave the name a new tensor, and left the variable alone. TensorFlow 2 refuses it."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for statement, visits in facts.visits_of.items():
        held = facts.values(statement.target) if isinstance(statement, ast.AugAssign) else []
        if isinstance(statement, ast.AugAssign) and any(getattr(one, "kind", None) is Kind.VARIABLE for one in held):
            if any(isinstance(node, ast.Call) for node in ast.walk(statement.target)):
                raise visits[0].blocked(
                    "TFM306",
                    "this changes a name that holds a variable, and has to call to get it",
                    advice="Keep the result of the call in a name first.",
                )
            file, value = files[visits[0].frame.path], statement.value
            target, code = ast.unparse(statement.target), source(file, value)
            sign = ast.unparse(ast.BinOp(ast.Name("a"), statement.op, ast.Name("b"))).split()[1]
            is_atom = isinstance(value, ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.Constant)
            right = code if is_atom and "\n" not in code else f"({code})"
            changes[file][statement] = on_the_same_lines(statement, f"{target} = {target} {sign} {right}")
    start_again(changes)


def _assign_one_by_one(facts: ProgramIndex, files: Files) -> None:
    """In `x, loss = model.x, model.loss`, the input stays and the tensor moves."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for statement, visits in facts.visits_of.items():
        match statement:
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)) if len(names) == len(values):
                kinds = {one.kind for value in values for one in facts.values(value) if isinstance(one, Node)}
                targets, codes = [ast.unparse(name) for name in names], [ast.unparse(value) for value in values]
                plain = all(re.fullmatch(r"[\w.]+", code) for code in (*targets, *codes))
                apart = not any(f"{code}.".startswith(f"{target}.") for code in codes for target in targets)
                if Kind.INPUT in kinds and kinds & set(COMPUTED) and plain and apart and _runs_in(visits[0].frame):
                    code = "; ".join(f"{target} = {code}" for target, code in zip(targets, codes, strict=True))
                    changes[files[visits[0].frame.path]][statement] = on_the_same_lines(statement, code)
    start_again(changes)


def _spell_out_keywords(facts: ProgramIndex, files: Files) -> None:
    """A layer's arguments that the line above packs for it alone go into its call, so that they can be told apart."""
    changes: dict[File, dict[ast.AST, Change]] = defaultdict(dict)
    for node in facts.of_kind(Kind.VARIABLE):
        file, statement = files[node.visit.frame.path], node.visit.statement
        block = file.block_of(statement) if statement in file.parents else [statement]
        match block[: block.index(statement)][-1:], statement:
            case (
                [ast.Assign([ast.Name(id=name)], ast.Dict(keys, values)) as packing],
                ast.Assign([target], ast.Call(func, [], [ast.keyword(None, ast.Name(id=given))])),
            ):
                words = [getattr(key, "value", None) for key in keys]
                reads = {read.visit.statement for read in facts.reads_after(facts.visits_of[packing])}
                span = file.text.split("\n")[packing.lineno - 1 : statement.end_lineno]
                plain = all(isinstance(word, str) and word.isidentifier() for word in words) and "#" not in "".join(
                    span
                )
                if name == given and reads == {statement} and plain:
                    listed = ", ".join(
                        f"{word}={source(file, value)}" for word, value in zip(words, values, strict=True)
                    )
                    code = f"{source(file, target)} = {source(file, func)}({listed})"
                    changes[file][statement] = packing, statement, code + "\n" * (len(span) - 1 - code.count("\n"))
    start_again(changes)


def _runs_in(frame: Frame) -> bool:
    return frame.outer is None or any(visit.runs for top in frame.body for visit in top.subtree)
