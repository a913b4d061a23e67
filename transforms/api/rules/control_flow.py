"""Conditionals, loops and Python callbacks."""

import ast

from tfmigrate.transforms.api.arguments import Arguments, literal
from tfmigrate.transforms.api.plan import Plan
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.api.signatures import refuse
from tfmigrate.transforms.api.source import Reference, Source


@rule("cond", mostly_unchanged=True)
def cond(plan: Plan, reference: Reference, arguments: Arguments) -> str:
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


@rule("while_loop", mostly_unchanged=True)
def while_loop(plan: Plan, reference: Reference, arguments: Arguments) -> str:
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
def fold(plan: Plan, reference: Reference, arguments: Arguments) -> str:
    """Eager execution ignores `back_prop=False`."""
    if literal(arguments.get("back_prop")) is False:
        arguments.drop("back_prop")
        template = "{0}.nest.map_structure({0}.stop_gradient, {1})"
        plan.replace(arguments.call, template, plan.spell("tensorflow", reference), arguments.call)
    return reference.name.removeprefix("tensorflow.")


@rule("py_func")
def py_func(plan: Plan, reference: Reference, arguments: Arguments) -> str:
    """Not `tf.py_function`, which passes tensors instead of arrays and is differentiated."""
    return "numpy_function"
