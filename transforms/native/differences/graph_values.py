"""Small differences between a graph's values and TensorFlow 2's."""

import ast
import re
from collections.abc import Iterator

import libcst as cst

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow import saved_graphs
from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Kind, Library, flatten
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.findings import Finding
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.proofs import refusals

_TIGHT = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))


def rewrite_oddities(facts: ProgramIndex, files: Files) -> Iterator[Finding]:
    """Lines that never did what they say, files that only a graph could write, and names for error messages."""
    for event in {event.expr: event for event in facts.events(actions.EQUALITY)}.values():
        if isinstance(event.expr, ast.Compare) and refusals.is_never_equal(event, facts):
            verdict = isinstance(event.expr.ops[0], ast.NotEq)
            files[event.visit.frame.path].substitute(event.expr, str(verdict))
            cause, advice = f"This comparison of a tensor was always {verdict}.", "To compare elements, use `tf.equal`."
            yield Finding(event.visit.frame.path, event.expr.lineno, "TFM310", cause, advice)
    for event in {event.expr: event for event in facts.events(actions.GRAPH_FILE)}.values():
        files[event.visit.frame.path].delete(event.visit.statement)
        cause, advice = "The graph is no longer written to a file.", "Export a step with `tf.saved_model.save`."
        yield Finding(event.visit.frame.path, event.visit.statement.lineno, "TFM310", cause, advice)
    named = (one for one in facts.events(actions.NAME, actions.OP) if one.nodes[0].kind is not Kind.VARIABLE)
    for naming in {naming.visit.statement: naming for naming in named}.values():
        assert isinstance(naming.expr, ast.Attribute)
        files[naming.visit.frame.path].replace(naming.expr, 'getattr({0}, "name", "a tensor")', naming.expr.value)


def rewrite_type_tests(facts: ProgramIndex, file: File) -> None:
    """Tensors belong to subclasses of `tf.Tensor` now."""
    for test in source_of(file.tree).nodes(ast.Compare):
        sides = (test.left, test.comparators[0])
        for asked, named in (sides, sides[::-1]):
            if not isinstance(asked, ast.Call) or facts.values(asked.func) != [Library("builtins.type")]:
                continue
            if Library("tensorflow.Tensor") not in (part for value in facts.values(named) for part in flatten(value)):
                continue
            template, is_listed = "isinstance({0}, {1})", isinstance(test.ops[0], ast.In | ast.NotIn)
            if is_listed:
                template = f"(type({{0}}) in {{1:atom}} or isinstance({{0}}, {file.tf}.Tensor))"
            if len(test.ops) > 1 or len(facts.values(named)) > 1 or (is_listed and not dotted(asked.args[0])):
                raise Blocked(file.path, test.lineno, "TFM308", "the exact type of a tensor is tested")
            negated = isinstance(test.ops[0], ast.NotEq | ast.IsNot | ast.NotIn)
            file.replace(test, "not " * negated + template, asked.args[0], named)


def look_for_indexes(file: File) -> None:
    """A checkpoint has no `.meta` file now. Both old and new ones have an `.index`."""
    for text in saved_graphs.checkpoint_tests(source_of(file.tree)) if ".meta" in file.text else ():
        file.replace(text, repr(str(text.value).removesuffix(".meta") + ".index"))


def drop_annotations(file: File) -> None:
    """There are no such types any more."""
    for parameter in (node for node in source_of(file.tree).nodes(ast.arg) if node.annotation):
        assert parameter.annotation
        if re.fullmatch(r"tf\.(compat\.v1\.)?(Graph|(Interactive)?Session)", ast.unparse(parameter.annotation)):
            file.edit(
                parameter, lambda old: old.with_changes(annotation=None, equal=_TIGHT if old.default else old.equal)
            )


def rewrite_variable_attributes(facts: ProgramIndex, files: Files, has_store: bool) -> None:
    for event in {event.expr: event for event in facts.events(actions.OP)}.values():
        file = files[event.visit.frame.path]
        parent = file.parents.get(event.expr)
        if event.nodes[0].kind is Kind.VARIABLE and isinstance(event.expr, ast.Attribute):
            if not isinstance(parent, ast.Attribute) or parent.attr != "name":
                raise event.visit.blocked("TFM308", "the op of a variable is used", event.expr)
            if has_store:
                file.replace(parent, f"{file.imports.support('variables.name_of')}({{0}})", event.expr.value)
    for use in {use.expr: use for use in facts.events(actions.VARIABLE_METHOD)}.values():
        if use.detail == "initialized_value" and isinstance(use.expr, ast.Call):
            files[use.visit.frame.path].edit(use.expr.func, lambda old: old.with_changes(attr=cst.Name("read_value")))


def rewrite_input_calls(facts: ProgramIndex, files: Files) -> None:
    for node in {node.expr: node for node in facts.of_kind(Kind.VARIABLE) if node.op.startswith("method.")}.values():
        assert isinstance(node.expr, ast.Call) and isinstance(node.expr.func, ast.Attribute)
        file = files[node.visit.frame.path]
        file.replace(
            node.expr, file.imports.support(f"iterators.{node.expr.func.attr}") + "({0})", node.expr.func.value
        )
    for look in {look.expr: look for look in facts.events(actions.DATASET_LAYOUT)}.values():
        assert isinstance(look.expr, ast.Attribute)
        file = files[look.visit.frame.path]
        file.replace(look.expr, file.imports.support(f"iterators.{look.detail}") + "({0})", look.expr.value)
    for event in {event.expr: event for event in facts.events(actions.THREADS, actions.READ_STEP)}.values():
        file, call = files[event.visit.frame.path], event.expr
        assert isinstance(call, ast.Call)
        step = argument(call, 1, "global_step_tensor")
        if event.action is actions.READ_STEP and step and facts.is_only(step, Kind.VARIABLE):
            file.gone.update(child for child in (*call.args, *call.keywords) if step not in ast.walk(child))
            file.replace(call, "int({0:atom}.numpy())", step)
        elif event.action is actions.READ_STEP:
            raise event.visit.blocked(
                "TFM302", "this reads a step count that is not a variable", call, advice="Fetch the count in a run."
            )
        elif isinstance(event.visit.statement, ast.Expr):
            file.delete(event.visit.statement)
        else:
            file.substitute(call, "[]")


def rename_spec_reads(bindings: Bindings) -> None:
    """Whatever still mentions a placeholder means its spec."""
    inputs, facts = bindings.inputs, bindings.facts
    for expr, reads in facts.reads_of.items():
        own = [read for read in reads if read.cell in inputs.renamed and any(n.kind is Kind.INPUT for n in read.nodes)]
        if not own or not isinstance(expr, ast.Name | ast.Attribute) or any(map(bindings.units.reads_moved, reads)):
            continue
        file = bindings.files[own[0].visit.frame.path]
        inside = bindings.units.is_moved(own[0].visit) and own[0].visit.statement not in bindings.units.by_statement
        remote = inside or bindings.units.is_dormant(own[0].visit)
        looked_at = getattr(file.parents.get(expr), "attr", "") in ("shape", "get_shape", "dtype")
        if not remote or (looked_at and isinstance(expr, ast.Name)):
            inputs.rename(file, expr, inputs.renamed[own[0].cell])
    for event in {event.expr: event for event in facts.events(actions.INSPECT)}.values():
        call = event.expr
        if event.detail == "get_shape" and event.nodes[0].kind is Kind.INPUT and isinstance(call, ast.Call):
            bindings.files[event.visit.frame.path].edit(call, lambda old: old.func.with_changes(attr=cst.Name("shape")))
