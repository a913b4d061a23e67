"""Spells TF1's `minimize`, `compute_gradients` and `apply_gradients` in what a stock optimizer has."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from tfmigrate.analysis.tensorflow.domain.values import Kind, Node
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.native.stock.files import STORE, File, Program, Unfit

_PARAMETERS = {
    "apply": ("grads", "trainable_variables"),
    "apply_gradients": ("grads_and_vars", "global_step", "name"),
    "compute_gradients": ("loss", "var_list"),
    "minimize": ("loss", "global_step", "var_list"),
}
_ALSO_TAKEN = ("learning_rate", "name", "colocate_gradients_with_ops", "aggregation_method", "gate_gradients")
_FLAT = re.compile(r"\.trainable(_variables|\(.*\))$|^tf\.nest\.flatten\(|^\[(\w+) for \2 in ")


@dataclass(frozen=True)
class Site:
    file: File
    call: ast.Call

    @property
    def method(self) -> ast.Attribute:
        assert isinstance(self.call.func, ast.Attribute)
        return self.call.func

    @property
    def arguments(self) -> Arguments:
        return Arguments(self.call, _PARAMETERS[self.method.attr])

    def given(self, parameter: str) -> ast.expr | None:
        value = self.arguments.get(parameter)
        return None if literal(value) is None else value


def check(program: Program, file: File, method: ast.Attribute) -> None:
    call = file.source.parents[method]
    if method.attr.startswith("deferred_"):
        raise Unfit("its update is made by a builder, and applied only by some steps")
    if method.attr not in _PARAMETERS or not isinstance(call, ast.Call) or call.func is not method:
        raise Unfit(f"Keras's optimizers have no `{method.attr}`")
    site, parameters = Site(file, call), _PARAMETERS[method.attr]
    unknown = site.arguments.given.keys() - {*parameters, *_ALSO_TAKEN}
    if unknown or len(call.args) > len(parameters) or not site.arguments.complete:
        raise Unfit(f"`{method.attr}` is given arguments that Keras lacks")
    if method.attr != "apply" and not isinstance(file.source.parents[call], ast.Expr | ast.Assign):
        raise Unfit(f"`{method.attr}` is part of a larger expression")
    if (step := site.given("global_step")) and ast.unparse(step).endswith("get_global_step()"):
        raise Unfit("the global step that it counts may not exist")
    takes_gradients = "loss" in parameters
    if takes_gradients and not program.facts:
        raise Unfit("it takes the gradient of a function")


def check_variables(program: Program, use: Node) -> None:
    """A Keras optimizer refuses a variable that its first call did not have."""
    assert program.facts and isinstance(use.expr, ast.Call)
    arguments = Arguments(use.expr, _PARAMETERS[use.op])
    step = arguments.get("global_step")
    if step and literal(step) is not None and not program.facts.is_only(step, Kind.VARIABLE):
        raise Unfit("the global step that it counts may not exist")
    if use.op != "apply_gradients" and program.has_store and "var_list" not in arguments:
        trained = (node for node in program.facts.of_kind(Kind.VARIABLE) if node.facts.trainable is not False)
        if any(node.graph is use.graph and node.visit.order > use.visit.order for node in trained):
            raise Unfit("more variables are made after it has its list")


def rewrite(program: Program, sites: Sequence[Site], has_state: bool) -> None:
    for site in sites:
        # With the store, a step must be traced only once, and new variables would have it traced again.
        builds = has_state and program.has_store and site.method.attr != "compute_gradients"
        suits = site.method.attr == "apply" or site.arguments.given.keys() == {"grads_and_vars"}
        if builds or not suits:
            statement = site.file.source.statement_of(site.call)
            site.file.replace_statement(statement, "\n".join(_statements(site, statement, builds)))


def _statements(site: Site, statement: ast.stmt, builds: bool) -> list[str]:
    plan, code, method = site.file.plan, site.file.code, site.method.attr
    optimizer = code(site.method.value)
    spell = partial(plan.spell, near=site.call)
    before, after = [], []

    def named(wish: str, value: str) -> str:
        if re.fullmatch(r"[\w.]+", value):
            return value
        before.append(f"{plan.importer.free_name(wish)} = {value}")
        return plan.importer.free_name(wish)

    if rate := site.given("learning_rate"):
        before.append(f"{optimizer}.learning_rate = {code(rate)}")
    if method == "apply":
        variables, result = code(site.call.args[1]), code(site.call)
    elif method == "apply_gradients":
        pairs = code(site.given("grads_and_vars"))
        pairs = named("gradient_pairs", f"list({pairs})") if builds else pairs
        variables, result = f"[variable for _, variable in {pairs}]", f"{optimizer}.apply_gradients({pairs})"
    else:
        variables = named("trained", _listing(site))
        gradients = f"{spell('tensorflow.gradients')}({code(site.given('loss'))}, {variables})"
        both = f"{gradients}, {variables}"
        result = f"{optimizer}.apply({both})" if method == "minimize" else f"list(zip({both}))"
    if builds:
        before.append(f"with {spell(f'{SUPPORT}.variables.creating_eagerly')}():\n    {optimizer}.build({variables})")
    if step := site.given("global_step"):
        after.append(f"{code(step)}.assign_add(1)")
    targets = "".join(f"{code(target)} = " for target in getattr(statement, "targets", ()))
    return [*before, targets + result, *after]


def _listing(site: Site) -> str:
    plan, code, given = site.file.plan, site.file.code, site.given("var_list")
    if given is None:
        return f"{plan.spell(f'{STORE}.trainable', site.call)}()"
    if _FLAT.search(ast.unparse(site.file.source.definition(given) or given)):
        return code(given)
    return f"{plan.spell('tensorflow.nest.flatten', site.call)}({code(given)})"
