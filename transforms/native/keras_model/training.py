"""Says which variables each optimizer trains and each saver saves, now that no graph keeps a list of them."""

import ast
from collections.abc import Iterable
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Const,
    Container,
    Event,
    Frame,
    Host,
    Items,
    Kind,
    Node,
    members,
    options,
    upstream,
)
from tfmigrate.analysis.tensorflow.models.tf_contexts import UNKNOWN
from tfmigrate.analysis.tensorflow.names.groups import SPARSE_GRADIENT_OPS
from tfmigrate.analysis.tensorflow.program_index import argument, keeps_state
from tfmigrate.transforms.native.keras_model.holders import Holder, NeedsStore
from tfmigrate.transforms.native.planning.effects import OPTIMIZING
from tfmigrate.transforms.native.planning.routines import Stage, Step
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.units import Unit
from tfmigrate.transforms.native.slicing.value_paths import expression_for
from tfmigrate.transforms.native.state.optimizers import Optimizers

# The Keras class, TensorFlow 1's parameters that it can be given, and what it needs besides to give the same numbers.
_STOCK = {
    "train.GradientDescentOptimizer": ("SGD", ("learning_rate",), ""),
    "train.MomentumOptimizer": ("SGD", ("learning_rate", "momentum"), ""),
    "train.AdamOptimizer": ("Adam", ("learning_rate",), "epsilon=1e-8"),
}
_MOST_NAMES_TO_LIST = 8
_BY_POSITION = ("enumerate", "reversed", "list", "tuple", "iter")


class Training:
    def __init__(self, steps: Steps, optimizers: Optimizers, holders: list[Holder]) -> None:
        self.steps, self.optimizers, self.holders = steps, optimizers, holders
        self.facts, self.files, self.units = steps.facts, steps.bindings.files, steps.units
        self.taped: dict[Step, list[Unit | Stage]] = {}

    def _owner(self, holder: Holder, frame: Frame, variables: set[Node]) -> str:
        if any(outer.scope is holder.scope for outer in frame.enclosing):
            return holder.owner
        instances = {
            outer.frame.receiver
            for node in variables
            for outer in node.visit.ancestors()
            if outer.frame.scope is holder.scope
        }
        instance = instances.pop() if len(instances) == 1 else None
        found = instance and expression_for(instance, frame, self.steps.inputs.name_of)
        if not found:
            raise NeedsStore
        return found

    def listing(self, variables: Iterable[Node], frame: Frame, spare: Iterable[Node] = ()) -> str:
        """Code for a list of trainable variables: these, and perhaps some that are `spare`."""
        wanted, parts = set(variables), []
        allowed = wanted | set(spare)
        for holder in (holder for holder in self.holders if holder.holding(wanted)):
            owner = self._owner(holder, frame, wanted)
            siblings = [
                other
                for other in self.holders
                if other.file.parents.get(other.scope) is holder.file.parents.get(holder.scope)
                and other.owner == holder.owner
            ]
            here = {
                v
                for other in siblings
                for v in other.variables
                if v.facts.trainable is not False and self._same_context(v, wanted, other)
            }
            if here <= allowed:
                parts.append(f"*{owner}.trainable_variables")
            else:
                for member in holder.holding(wanted):
                    if (
                        not member.is_layer
                        or not {v for v in member.variables if self._same_context(v, wanted, holder)} <= allowed
                    ):
                        raise NeedsStore
                    parts.append(f"*{owner}.{member.name}.trainable_variables")
        parts = list(dict.fromkeys(parts))
        if not parts or wanted - {variable for holder in self.holders for variable in holder.variables}:
            raise NeedsStore
        return parts[0][1:] if len(parts) == 1 else f"[{', '.join(parts)}]"

    def _same_context(self, variable: Node, wanted: set[Node], holder: Holder) -> bool:
        """A function that is called twice makes two models."""

        def context(node: Node) -> object:
            frame = next((outer.frame for outer in node.visit.ancestors() if outer.frame.scope is holder.scope), None)
            return frame and (frame.receiver or frame)

        return context(variable) in {context(node) for node in wanted} or context(variable) is None

    def rewrite_selections(self) -> None:
        codes: dict[ast.AST, set[str]] = {}
        outermost = [e for e in self.facts.events(actions.SELECT) if not self._is_inside_selection(e)]
        self._refuse_positions(outermost)
        for event in outermost:
            key, prefix, _ = event.detail
            names = [node.facts.name.partition(UNKNOWN)[0] for node in event.nodes]
            if key != "trainable_variables" or UNKNOWN in prefix or not all(name.startswith(prefix) for name in names):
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
                    or isinstance(parent, ast.Subscript | ast.For | ast.Attribute)
                ):
                    raise NeedsStore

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
            self.taped[step] = [item for item in items if not (isinstance(item, Unit) and self._only_lists(item))]
        assert isinstance(call.func, ast.Attribute)
        self.files[unit.path].replace(call, "{0}.apply(tape.gradient({1}, {2}), {2})", call.func.value, loss, variables)
        self._use_stock(optimizer, node)
        return True

    def _only_lists(self, unit: Unit) -> bool:
        """A list of the variables can wait until the layers have been built."""
        selects = any(event.action is actions.SELECT for visit in unit.visits for event in visit.events)
        readers = {read.visit for read in self.facts.reads_after(unit.visits)}
        return (
            selects
            and not unit.made
            and all(any(e.action is actions.OPTIMIZE for e in visit.events) for visit in readers)
        )

    def _use_stock(self, optimizer: Node, application: Node) -> None:
        call, (kind, parameters, extra) = optimizer.expr, _STOCK.get(optimizer.op, ("", (), ""))
        if not kind or not isinstance(call, ast.Call) or self.facts.callee(call) != optimizer.op:
            return
        given = {name: value for index, name in enumerate(parameters) if (value := argument(call, index, name))}
        single = all(len(node.facts.applications) == 1 for node in self.facts.made_at[call])
        reached = upstream(application.facts.loss)
        used = all(
            v in reached for holder in self.holders for v in holder.variables if v in application.facts.variables
        )
        later = any(v.visit.order > application.visit.order for holder in self.holders for v in holder.variables)
        plain = kind == "SGD" and len(parameters) == 1
        dense = plain or not any(SPARSE_GRADIENT_OPS.match(node.op) for node in reached)
        unsaved = plain or not self.facts.of_kind(Kind.SAVER)
        if len(given) < len(call.args) + len(call.keywords) or not all(map(self._is_float, given.values())):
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

    def rewrite_savers(self) -> None:
        for call, nodes in (
            (node.expr, self.facts.made_at[node.expr])
            for node in {n.expr: n for n in self.facts.of_kind(Kind.SAVER)}.values()
        ):
            node = nodes[0]
            if len(nodes) > 1 or node.facts.listed or not isinstance(call, ast.Call):
                raise NeedsStore
            entries = [self._saved_as(variable, node.visit.frame) for variable in node.facts.variables]
            if not entries or len(entries) > _MOST_NAMES_TO_LIST:
                raise NeedsStore
            added = [f"var_list={{{', '.join(entries)}}}"]
            stateful = [
                o
                for o in self.facts.of_kind(Kind.OPTIMIZER)
                if o.graph is node.graph and o.visit.order < node.visit.order and keeps_state(o)
            ]
            if len(stateful) > 1:
                raise NeedsStore
            for optimizer in stateful:
                application = next(iter(optimizer.facts.applications), None)
                name = self.optimizers.names.get(optimizer.expr)
                if (
                    not name
                    or not application
                    or application.facts.name_scope
                    or optimizer.visit.frame is not node.visit.frame
                ):
                    raise NeedsStore
                added.append(f"optimizers=[{name}]")
            self.files[node.visit.frame.path].change_arguments(call, add=added)

    def _saved_as(self, variable: Node, frame: Frame) -> str:
        name = variable.facts.name
        members = [(holder, member) for holder in self.holders for member in holder.holding([variable])]
        direct = [
            (h, m)
            for h, m in members
            if len(m.variables) == 1
            and (
                m.is_layer
                and m.settings[:1].isupper()
                and variable.op.startswith("layers.")
                or self._is_bare(m.statement, variable)
            )
        ]
        if UNKNOWN in name or not direct or variable.many:
            raise NeedsStore
        holder, member = direct[0]
        return (
            f'"{name}": {self._owner(holder, frame, {variable})}.{member.name}'
            if name.isascii() and name.isprintable() and '"' not in name and "\\" not in name
            else self._refuse()
        )

    def _refuse(self) -> str:
        raise NeedsStore

    def _is_bare(self, statement: ast.stmt, variable: Node) -> bool:
        return isinstance(statement, ast.Assign) and self.facts.values(statement.value) == [variable]
