"""Conditionals, loops and Python callbacks."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Reference, Source
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.api.signatures import refuse
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan


@rule("cond", mostly_unchanged=True)
def cond(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    """Unless `strict`, TF1 unwrapped a branch's list of one."""
    branches = (arguments.get("true_fn", "fn1"), arguments.get("false_fn", "fn2"))
    results = [result for branch in branches for result in _results(plan.source, branch)]
    singletons = [_is_singleton(plan.source, result) for result in results]
    if any(singletons) and literal(arguments.get("strict")) is not True:
        if not all(singletons):
            refuse(plan, reference, "gets a list of one from one branch only", "Return the same structure from both.")
        plan.replace(arguments.call, "{0}[0]", arguments.call)
    arguments.drop("strict")
    return "cond"


@rule("case", mostly_unchanged=True)
def case(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    """Tensors can no longer be the keys of a dictionary."""
    pairs = arguments.get("pred_fn_pairs")
    if isinstance(pairs, ast.Dict) and all(pairs.keys) and literal(arguments.get("exclusive")) is True:
        items = [item for pair in zip(pairs.keys, pairs.values, strict=True) for item in pair if item]
        template = ", ".join(f"({{{index}}}, {{{index + 1}}})" for index in range(0, len(items), 2))
        plan.replace(pairs, f"[{template}]", *items)
    elif isinstance(plan.source.definition(pairs), ast.Dict | ast.DictComp):
        refuse(plan, reference, "is given a dictionary", "Pass a list of pairs, in the order in which to test them.")
    return "case"


@rule("while_loop", mostly_unchanged=True)
def while_loop(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    unwraps = literal(arguments.get("return_same_structure")) is not True
    if unwraps and _is_singleton(plan.source, arguments.get("loop_vars")):
        plan.replace(arguments.call, "{0}[0]", arguments.call)
    arguments.drop("return_same_structure")
    return "while_loop"


def _results(source: Source, branch: ast.expr | None) -> list[ast.expr]:
    function = source.definition(branch)
    if isinstance(function, ast.Lambda):
        return [function.body]
    return [node.value for node in source.nodes(ast.Return) if node.value and source.scope_of(node) is function]


def _is_singleton(source: Source, node: ast.expr | None) -> bool:
    value = source.definition(node)
    if not isinstance(value, ast.List | ast.Tuple) or len(value.elts) != 1 or isinstance(value.elts[0], ast.Starred):
        return False
    # A list that was given a name may have grown since.
    return value is node or not any(_grows(source, name, node) for name in source.nodes(ast.Name))


def _grows(source: Source, use: ast.Name, name: ast.expr | None) -> bool:
    return use.id == getattr(name, "id", None) and isinstance(source.parents[use], ast.Attribute)


@rule("map_fn", "scan", "foldl", "foldr", mostly_unchanged=True)
def fold(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    """Eager execution ignores `back_prop=False`."""
    if literal(arguments.get("back_prop")) is False:
        arguments.drop("back_prop")
        template = "{0}.nest.map_structure({0}.stop_gradient, {1})"
        plan.replace(arguments.call, template, plan.spell("tensorflow", reference), arguments.call)
    return reference.name.removeprefix("tensorflow.")


@rule("py_func")
def py_func(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    """Not `tf.py_function`, which passes tensors instead of arrays and is differentiated."""
    return "numpy_function"
