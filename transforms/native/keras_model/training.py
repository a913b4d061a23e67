"""Says which variables each optimizer trains, now that no graph keeps a list of them."""

import ast
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Const,
    Container,
    Event,
    Host,
    Items,
    Kind,
    Node,
    Visit,
    members,
    options,
    upstream,
)
from tfmigrate.analysis.tensorflow.models.tf_contexts import UNKNOWN
from tfmigrate.analysis.tensorflow.names.groups import SPARSE_GRADIENT_OPS
from tfmigrate.analysis.tensorflow.program_index import argument
from tfmigrate.transforms.editing.fresh_names import first_free, words
from tfmigrate.transforms.native.keras_model.checkpoint_names import saved_list
from tfmigrate.transforms.native.keras_model.holders import NeedsStore
from tfmigrate.transforms.native.keras_model.owners import Owners
from tfmigrate.transforms.native.planning.effects import OPTIMIZING
from tfmigrate.transforms.native.planning.routines import Stage, Step
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.state.optimizers import Optimizers

# The Keras class, TensorFlow 1's parameters that it can be given, and what it needs besides to give the same numbers.
_STOCK = {
    "train.GradientDescentOptimizer": ("SGD", ("learning_rate",), ""),
    "train.MomentumOptimizer": ("SGD", ("learning_rate", "momentum"), ""),
    "train.AdamOptimizer": ("Adam", ("learning_rate",), "epsilon=1e-8"),
}
_LONGEST_REPEATED = 40
_BY_POSITION = ("enumerate", "reversed", "list", "tuple", "iter")


class Training:
    def __init__(self, steps: Steps, optimizers: Optimizers, owners: Owners) -> None:
        self.steps, self.optimizers, self.listing = steps, optimizers, owners.listing
        self.facts, self.files, self.units = steps.facts, steps.bindings.files, steps.units
        self.taped: dict[Step, list[Unit | Stage]] = {}

    def rewrite_selections(self) -> None:
        codes: dict[ast.AST, set[str]] = {}
        saved = {saved_list(self.facts, node.expr) for node in self.facts.of_kind(Kind.SAVER)}
        selections = (event for event in self.facts.events(actions.SELECT) if event.expr not in saved)
        outermost = [event for event in selections if not self._is_inside_selection(event)]
        self._refuse_positions(outermost)
        for event in outermost:
            key, prefix, *_ = event.detail
            names = [node.facts.name.partition(UNKNOWN)[0] for node in event.nodes]
            trainable = key == "trainable_variables" or (
                key == "variables" and all(n.facts.trainable for n in event.nodes)
            )
            if not trainable or UNKNOWN in prefix or not all(name.startswith(prefix) for name in names):
                raise NeedsStore
            codes.setdefault(event.expr, set()).add(self.listing(event.nodes, event.visit.frame))
        for event in outermost:
            if len(codes[event.expr]) > 1 or not isinstance(event.expr, ast.expr):
                raise NeedsStore
            self.files[event.visit.frame.path].substitute(event.expr, next(iter(codes[event.expr])))

    def _refuse_positions(self, selections: list[Event[Any]]) -> None:
        """Keras lists a layer's own variables before those of its members, and not in the order of their making."""
        lists = {value for event in selections for value in self.facts.values(event.expr)}
        for visit in self.facts.visits:
            holding = [expr for expr, value in visit.values.items() if lists.intersection(options(value))]
            for parent in (self.files[visit.frame.path].parents.get(expr) for expr in holding):
                called = getattr(getattr(parent, "func", None), "id", "")
                paired = called == "zip" and len({visit.values[expr] for expr in holding}) > 1
                unpacked = isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Tuple | ast.List)
                if (
                    paired
                    or unpacked
                    or called in _BY_POSITION
                    or isinstance(parent, ast.Subscript | ast.Attribute)
                    or (isinstance(parent, ast.For) and not self._only_summarizes(parent))
                ):
                    raise NeedsStore

    def _only_summarizes(self, loop: ast.For) -> bool:
        calls = (statement.value if isinstance(statement, ast.Expr) else statement for statement in loop.body)
        return all(self.facts.callee(call).startswith("summary.") for call in calls)

    def _is_inside_selection(self, event: Event[Any]) -> bool:
        outer = list(self.files[event.visit.frame.path].ancestors(event.expr))[1:]
        return any(other.action is actions.SELECT and other.expr in outer for other in event.visit.events)

    def rewrite_optimizers(self) -> None:
        calls = {node.expr: node for node in self.facts.nodes if node.op in ("minimize", "compute_gradients")}
        for call, node in calls.items():
            assert isinstance(call, ast.Call)
            file, given = (
                self.files[node.visit.frame.path],
                argument(call, 2 if node.op == "minimize" else 1, "var_list"),
            )
            if (
                given
                and not self.facts.nodes_at(given)
                or any(isinstance(value, Const) for value in self.facts.values(given))
            ):
                raise NeedsStore
            items = (item for value in self.facts.values(given) for item in members(getattr(value, "content", Items())))
            nested = any(isinstance(option, Container) for item in items for option in options(item))
            codes = (
                {f"{file.tf}.nest.flatten({file.code(given)})" if nested else file.code(given)}
                if given
                else set(map(self._trained_by, self.facts.made_at[call]))
            )
            if len(codes) > 1:
                raise NeedsStore
            if not self._tape(call, node, next(iter(codes))) and not given:
                file.change_arguments(call, add=[f"var_list={codes.pop()}"])

    def _trained_by(self, node: Node) -> str:
        reached = upstream(node.facts.loss)
        idle = (variable for variable in self.facts.of_kind(Kind.VARIABLE) if variable not in reached)
        return self.listing(
            [variable for variable in node.facts.variables if variable in reached], node.visit.frame, idle
        )

    def _tape(self, call: ast.Call, node: Node, variables: str) -> bool:
        """The usual TensorFlow 2 form, where a step has one optimizer and its loss has a name."""
        unit, loss = self.units.by_statement.get(node.visit.statement), argument(call, 0, "loss")
        simple = len(call.args) <= 1 and all(keyword.arg in ("loss", "var_list") for keyword in call.keywords)
        if (
            node.op != "minimize"
            or not unit
            or not unit.moved
            or not simple
            or getattr(unit.statement, "value", None) is not call
        ):
            return False
        users = [step for step in self.steps.all if unit in step.units]
        alone = all(
            unit in step.items
            and sum(n.op in OPTIMIZING for n in {m.expr: m for u in step.units for m in u.made}.values())
            == len(self.facts.made_at[call][:1])
            for step in users
        )
        watched = all(variable.facts.trainable is True for variable in node.facts.variables)
        optimizer = node.facts.optimizer
        constructor = optimizer and optimizer.expr
        if not optimizer or not isinstance(constructor, ast.Call):
            return False
        rate_varies = any(n.varies_per_run for n in self.facts.nodes_at(argument(constructor, 0, "learning_rate")))
        if (
            not alone
            or not watched
            or not isinstance(loss, ast.Name | ast.Attribute)
            or rate_varies
            or "tape" in self.files[unit.path].binders
        ):
            return False
        for step in users:
            needed = {
                self.steps.slicer.unit(v) for visit in unit.visits for v in self.steps.slicer.closure([visit])
            } - {unit}
            items = step.items[: step.items.index(unit)]
            while items and not needed & set(items[-1].units if isinstance(items[-1], Stage) else [items[-1]]):
                items.pop()
            self.taped[step] = [
                item
                for item in items
                if not (isinstance(item, Unit) and not item.made and self.only_lists(item.visits[0]))
            ]
        assert isinstance(call.func, ast.Attribute)
        file, listed = self.files[unit.path], variables
        if len(variables) > _LONGEST_REPEATED:
            variables = first_free(["variables", "trained"], {*words([unit.scope]), *file.binders})
            unit.preface = f"{variables} = {listed}"
        file.replace(call, "{0}.apply(tape.gradient({1}, {2}), {2})", call.func.value, loss, variables)
        self._use_stock(optimizer, node)
        return True

    def only_lists(self, visit: Visit) -> bool:
        """A list of the variables that only optimizers get can wait until the layers have been built."""
        selects = any(event.action is actions.SELECT for event in visit.events)
        users = [visit] if visit.made else [read.visit for read in self.facts.reads_after([visit])]
        return selects and all(any(event.action is actions.OPTIMIZE for event in user.events) for user in users)

    def _use_stock(self, optimizer: Node, application: Node) -> None:
        call, (kind, parameters, extra) = optimizer.expr, _STOCK.get(optimizer.op, ("", (), ""))
        if not kind or not isinstance(call, ast.Call) or self.facts.callee(call) != optimizer.op:
            return
        given = {name: value for index, name in enumerate(parameters) if (value := argument(call, index, name))}
        single = all(len(node.facts.applications) == 1 for node in self.facts.made_at[call])
        reached = upstream(application.facts.loss)
        used = all(variable in reached for variable in application.facts.variables)
        later = any(variable.visit.order > application.visit.order for variable in self.facts.of_kind(Kind.VARIABLE))
        plain = kind == "SGD" and len(parameters) == 1
        dense = plain or not any(SPARSE_GRADIENT_OPS.match(node.op) for node in reached)
        unsaved = plain or not self.facts.of_kind(Kind.SAVER)
        if len(given) < len(call.args) + len(call.keywords) or not all(map(self._is_float, given.values())):
            return
        momentum = given.get("momentum")
        if isinstance(momentum, ast.Constant) and isinstance(momentum.value, float) and momentum.value > 1:
            return
        if single and used and not later and dense and unsaved:
            file = self.files[optimizer.visit.frame.path]
            file.replace(call.func, f"{file.keras}.optimizers.{kind}")
            file.change_arguments(call, add=[extra] if extra else [])
            self.optimizers.stock.add(call)

    def _is_float(self, expr: ast.expr) -> bool:
        values = [Const(expr.value, type(expr.value))] if isinstance(expr, ast.Constant) else self.facts.values(expr)
        flag = (isinstance(value, Host) and value.roots == {"flags"} for value in values)
        return bool(values) and (all(getattr(value, "type", None) is float for value in values) or all(flag))
