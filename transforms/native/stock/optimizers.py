"""Decides which optimizers a stock class can stand in for, and rewrites their constructors."""

import ast
from dataclasses import dataclass, field

from tfmigrate.analysis.tensorflow.domain.values import Kind, Node, upstream
from tfmigrate.analysis.tensorflow.models.tf_loops import is_traced
from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.groups import SPARSE_GRADIENT_OPS
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.transforms.api.keras.keras_values import keras_path
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.native.stock import drift, updates
from tfmigrate.transforms.native.stock.files import STORE, File, Place, Program, Unfit, holder_of


@dataclass(frozen=True)
class Stock:
    name: str
    renamed: dict[str, str] = field(default_factory=dict)
    # TF1's defaults, where Keras has others.
    defaults: dict[str, str] = field(default_factory=dict)


STOCK = {
    "train.GradientDescentOptimizer": Stock("SGD"),
    "train.MomentumOptimizer": Stock("SGD", {"use_nesterov": "nesterov"}),
    "train.AdamOptimizer": Stock("Adam", {"beta1": "beta_1", "beta2": "beta_2"}, {"epsilon": "1e-8"}),
    "train.RMSPropOptimizer": Stock("RMSprop", {"decay": "rho"}, {"epsilon": "1e-10"}),
    "train.AdagradOptimizer": Stock("Adagrad"),
    "train.AdadeltaOptimizer": Stock("Adadelta", defaults={"epsilon": "1e-8"}),
    "train.FtrlOptimizer": Stock("Ftrl"),
}
_WITHOUT_EFFECT = ("use_locking", "name", "accum_name", "linear_name")
_STATELESS = "train.GradientDescentOptimizer"


def replace(program: Program) -> None:
    places = program.calls(lambda name: name.endswith("Optimizer") or "keras.optimizers." in name)
    waiting = [place for place in places if "keras." not in place.reference.name]
    while waiting:
        group = waiting[:1]
        try:
            mentions = program.mentions(holder_of(group[0].file, _registered(group[0])), group[0].file)
            values = {getattr(file.source.parents[node], "value", None) for file, node in mentions}
            group = [place for place in waiting if _registered(place) in values]
            _replace_group(program, group, mentions)
        except Unfit as reason:
            for place in group:
                program.kept(place, reason)
        waiting = [place for place in waiting if place not in group]


def _registered(place: Place) -> ast.expr:
    """The constructor, with the call that makes the store know it."""
    outer = place.file.source.parents[place.call]
    is_wrapped = isinstance(outer, ast.Call) and place.file.source.callee(outer) == f"{STORE}.add_optimizer"
    return outer if isinstance(outer, ast.Call) and is_wrapped else place.call


def _replace_group(program: Program, group: list[Place], mentions: list[tuple[File, ast.expr]]) -> None:
    """One name may hold any of several optimizers, and the code that uses it has to suit them all."""
    for place in group:
        _check(program, place, mentions)
    own = {_registered(place) for place in group}
    sites, savers = [], []
    for file, node in mentions:
        user = file.source.parents[node]
        if isinstance(getattr(node, "ctx", None), ast.Store):
            value = getattr(user, "value", None)
            is_stock = isinstance(value, ast.Call) and keras_path(file.source, value.func)
            if value not in own and not is_stock and literal(value) is not None:
                raise Unfit("its name also holds something else")
        elif isinstance(user, ast.Attribute) and isinstance(call := file.source.parents[user], ast.Call):
            sites += [updates.Site(file, call)] if call.func is user else []
        elif getattr(keyword := file.source.parents[user], "arg", "") == "optimizers":
            savers.append((file, file.source.parents[keyword]))
    if not sites or not program.facts and len(sites) > 1:
        raise Unfit("it is used in other code, or in several places")
    has_state = any(place.name != _STATELESS for place in group)
    for place in group:
        _constructor(program, place)
    updates.rewrite(program, sites, has_state)
    for file, saver in savers:
        assert isinstance(saver, ast.Call)
        file.plan.arguments(saver).drop("optimizers")


def _nodes(facts: ProgramIndex, place: Place) -> list[Node]:
    return [node for node in facts.made_at.get(place.origin or place.call, ()) if node.kind is Kind.OPTIMIZER]


def _check(program: Program, place: Place, mentions: list[tuple[File, ast.expr]]) -> None:
    if place.name not in STOCK:
        raise Unfit("Keras has no such optimizer")
    if not Arguments(place.call).complete:
        raise Unfit("its arguments are not written out")
    for file, node in mentions:
        if isinstance(user := file.source.parents[node], ast.Attribute) and user.attr != "learning_rate":
            updates.check(program, file, user)
    if not program.facts:
        return
    nodes = _nodes(program.facts, place)
    if place.call in program.traced or any(is_traced(node.visit) for node in nodes):
        raise Unfit("it is made while a step is traced")
    restarts = (use for use in program.uses(f"{STORE}.initialize") if "local" not in ast.unparse(use.call or use.node))
    if place.name != _STATELESS and any(restarts):
        raise Unfit("the program initializes its state again")
    if not nodes or any(len(node.facts.applications) != 1 for node in nodes):
        raise Unfit("it does not train exactly one list of variables")
    holder = ast.unparse(mentions[0][1]).rpartition(".")[2]
    for use in (use for use in program.facts.nodes if use.facts.optimizer in nodes):
        receiver = getattr(getattr(use.expr, "func", None), "value", None)
        if receiver is not place.origin and not (receiver and ast.unparse(receiver).rpartition(".")[2] == holder):
            raise Unfit("it is used under another name")
        updates.check_variables(program, use)
    _check_settings(program.facts, place)


def _arguments(call: ast.Call, name: str) -> Arguments:
    return Arguments(call, catalog.tf1_parameters(name))


def _check_settings(facts: ProgramIndex, place: Place) -> None:
    assert place.origin
    given = _arguments(place.origin, place.name)
    for parameter in given.given.keys() - {"learning_rate"}:
        if facts.nodes_at(given.get(parameter)):
            raise Unfit(f"its `{parameter}` is a tensor")
    rate = _arguments(place.call, place.name).get("learning_rate")
    # Keras takes a variable only through a function, which looks the name up later.
    is_named = isinstance(rate, ast.Name | ast.Attribute) and len(place.file.source.values_of(rate)) <= 1
    if facts.nodes_at(given.get("learning_rate")) and rate and not is_named:
        raise Unfit("its rate is a tensor without a name of its own")


def _constructor(program: Program, place: Place) -> None:
    plan, stock, facts = place.file.plan, STOCK[place.name], program.facts
    arguments = plan.arguments(place.call, catalog.tf1_parameters(place.name))
    rate = arguments.get("learning_rate")
    old = _arguments(place.origin or place.call, place.name)
    rate_varies = bool(facts and facts.nodes_at(old.get("learning_rate")))
    if rate and (rate_varies or _is_variable(place.file, rate)):
        plan.replace(rate, "lambda: {0}", rate)
    elif rate:
        _as_float(program, place, rate, old.get("learning_rate"))
    if momentum := arguments.get("momentum"):
        _as_float(program, place, momentum, old.get("momentum"))
    arguments.drop(*_WITHOUT_EFFECT)
    if others := [parameter for parameter in arguments.given if parameter != "learning_rate"]:
        arguments.pass_by_keyword(others[0])
    for parameter, new in stock.renamed.items():
        arguments.rename(parameter, new)
    for parameter, default in stock.defaults.items():
        if parameter not in arguments:
            arguments.add(parameter, default)
    plan.respell(place.reference, f"keras.optimizers.{stock.name}")
    if isinstance(outer := _registered(place), ast.Call) and outer is not place.call:
        plan.replace(outer, "{0}", place.call)
    situations = ["dense", *["sparse"] * _may_be_sparse(program, place), *["scheduled"] * rate_varies]
    effect = drift.effect(place.name, situations)
    if program.saves and place.name != _STATELESS:
        effect += " Checkpoints no longer hold its state, so resumed training starts that afresh."
    program.moved(place, f"optimizers.{stock.name}", effect)


def _is_variable(file: File, node: ast.expr) -> bool:
    return file.source.callee(file.source.definition(node)) == "tensorflow.Variable"


def _as_float(program: Program, place: Place, value: ast.expr, original: ast.expr | None) -> None:
    """Keras rejects an `int` and numpy's float32."""
    known = program.facts.values(original) if program.facts else []
    is_float = bool(known) and all(getattr(option, "type", None) is float for option in known)
    if not is_float and not isinstance(literal(place.file.source.definition(value)), float):
        place.file.plan.replace(value, "float({0})", value)


def _may_be_sparse(program: Program, place: Place) -> bool:
    if not program.facts:
        return any(SPARSE_GRADIENT_OPS.match(r.name) for f in program.files for r in f.source.references.values())
    applications = (use for node in _nodes(program.facts, place) for use in node.facts.applications)
    return any(SPARSE_GRADIENT_OPS.match(node.op) for node in upstream(applications))
