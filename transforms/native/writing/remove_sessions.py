"""Removes Sessions, graphs and initializers, and the assignments that only passed them along."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    NONE,
    Action,
    Const,
    Container,
    Either,
    Frame,
    Host,
    Instance,
    Kind,
    Library,
    Node,
    Read,
    Value,
    Visit,
    flatten,
    options,
)
from tfmigrate.analysis.tensorflow.program_index import VANISHING, argument
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.program_files import File, unwrapped
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.slicing.aliases import is_outsiders
from tfmigrate.transforms.native.writing.remove_parameters import Parameters

_PLAIN = (Host, Const, Library)
_PASSING = (ast.Return, ast.Tuple, ast.List, ast.Dict, ast.Call, ast.keyword, ast.Assign, ast.Yield)


class SessionRemoval:
    def __init__(self, bindings: Bindings, keeps_graphs: bool) -> None:
        """With `keeps_graphs`, each graph becomes a namespace of the weight store."""
        self.bindings, self.units, self.facts, self.files = bindings, bindings.units, bindings.facts, bindings.files
        self.keeps_graphs = keeps_graphs
        self.vanishing = [kind for kind in VANISHING if kind is not Kind.GRAPH or not keeps_graphs]
        host = (
            visit for visit in self.facts.visits if not self.units.is_moved(visit) and not self.units.is_dormant(visit)
        )
        self._lost = dict.fromkeys(read for visit in host for read in visit.reads if self._is_lost(read))
        self.parameters = Parameters(bindings, self.is_void)

    def remove(self) -> None:
        for event in self.facts.events(actions.CLOSE, actions.GRAPH_SUMMARY):
            self._remove_call(event.visit, event.expr)
        for statement, visits in self.facts.visits_of.items() if self.keeps_graphs else ():
            if isinstance(statement, ast.Assign) and self.facts.callee(statement.value) == "get_default_graph":
                file = self.files[visits[0].frame.path]
                file.substitute(statement.value, f"{file.store}.space")
        for placing in self.facts.events(actions.GRAPH_DEVICE):
            assert isinstance(placing.expr, ast.Call)
            file = self.files[placing.visit.frame.path]
            file.substitute(placing.expr.func, f"{file.tf}.device")
        for making in self.facts.events(actions.GRAPH):
            self._graph(making.visit, making.expr)
        for event in self.facts.events(actions.SAVE, actions.RESTORE, actions.LOAD, actions.WRITER, actions.EXPORT):
            self._drop_arguments(self.files[event.visit.frame.path], event.expr, event.action)
        for visit in {visit.statement: visit for visit in self.facts.visits}.values():
            if isinstance(visit.statement, ast.With):
                self._with(self.files[visit.frame.path], visit.statement)
        for scope in self.units.homes:
            self.parameters.remove_unused(scope)
        for visit in (visit for visit in self.facts.visits if isinstance(visit.statement, ast.FunctionDef)):
            for default in visit.statement.args.defaults:  # type: ignore[attr-defined]
                if self.facts.is_only(default, *self.vanishing):
                    self.files[visit.frame.path].substitute(default, "None")
        for visit, expr in list(self._void_expressions()):
            self._remove_expression(visit, expr)

    def _remove_call(self, visit: Visit, call: ast.AST) -> None:
        file = self.files[visit.frame.path]
        if isinstance(visit.statement, ast.Expr) and visit.statement.value is call:
            file.retire(visit.statement)
        elif isinstance(call, ast.expr):
            file.substitute(call, "None")

    def _graph(self, visit: Visit, call: ast.AST) -> None:
        file, resets = self.files[visit.frame.path], self.facts.callee(call) == "reset_default_graph"
        if resets and not self.keeps_graphs:
            self._remove_call(visit, call)
        elif self.keeps_graphs and isinstance(call, ast.expr) and not file.is_gone(call):
            inline = isinstance(file.parents[call], ast.Attribute)
            if resets or not inline:
                file.substitute(
                    call,
                    f"{file.store}.reset()"
                    if resets
                    else f"{file.imports.name('tf_support.weight_store.Namespace')}()",
                )

    def _drop_arguments(self, file: File, call: ast.AST, action: Action[Any]) -> None:
        if not isinstance(call, ast.Call) or file.is_gone(call):
            return
        index, name = {actions.WRITER: (1, "graph"), actions.LOAD: (1, "session")}.get(action, (0, "sess"))
        others = {actions.WRITER: ["graph_def"], actions.EXPORT: ["session", "legacy_init_op", "main_op"]}.get(
            action, []
        )
        given = [argument(call, index, name), *(argument(call, None, other) for other in others)]
        if action is actions.EXPORT and any(
            value and not self.facts.is_only(value, *VANISHING) and self.facts.nodes_at(value) for value in given
        ):
            raise Blocked(file.path, call.lineno, "TFM308", "this export runs an op of its own when it is loaded")
        if action is actions.WRITER and len(call.args) > 2:
            file.substitute(call.args[1], "None")
        elif any(given):
            file.change_arguments(call, drop=[value for value in given if value])
        if action is actions.LOAD and call.func not in file.redrawn:
            file.redrawn.add(call.func)
            file.edit(call.func, lambda old: old.with_changes(attr=cst.Name("assign")))

    def _with(self, file: File, statement: ast.With) -> None:
        keep = []
        for item in statement.items:
            nodes = self.facts.nodes_at(item.context_expr)
            default = (nodes[0].facts.makes_default or nodes[0]) if nodes else None
            graph = self._entered_graph(file, item.context_expr, default) if default and self.keeps_graphs else None
            keep.append(graph is not None or not default or default.kind not in (Kind.SESSION, Kind.GRAPH))
            if graph is not None:
                file.substitute(item.context_expr, f"{file.store}.using({graph})")
            elif not keep[-1]:
                file.gone.update([item.context_expr, item])
        if not any(keep):
            file.dissolved.add(statement)
            file.retired.append(statement)
            file.edit_statement(statement, unwrapped)
        elif not all(keep):
            file.keep_items(statement, keep)

    def _entered_graph(self, file: File, manager: ast.expr, default: Node) -> str | None:
        if not isinstance(manager, ast.Call):
            return None
        if default.kind is Kind.GRAPH and isinstance(manager.func, ast.Attribute):
            graph = manager.func.value
            return "" if self.facts.callee(graph) == "Graph" else file.code(graph)
        given = argument(manager, 1, "graph") if default.kind is Kind.SESSION and self.facts.callee(manager) else None
        return None if given is None else "" if self.facts.callee(given) == "Graph" else file.code(given)

    def is_void(self, value: Value) -> bool:
        """Whether nothing is left of the value: it only ran a graph, or only a step can compute it."""
        if type(value) in _PLAIN:
            return False
        if all(
            isinstance(o, Container | Instance) and self.units.is_lost(o) and self.units.is_moved(o.made_by)
            for o in options(value)
        ):
            return True
        parts = [part for part in flatten(value) if not isinstance(part, Container) and part != NONE]
        if isinstance(value, Either) and self.facts.holds_deferred(value):  # a loop that starts from an input
            parts = [part for part in parts if getattr(part, "kind", None) is not Kind.INPUT]
        gone = (
            isinstance(part, Node) and (part.kind in self.vanishing or part in self.facts.deferred) for part in parts
        )
        return bool(parts) and all(gone)

    def _void_expressions(self) -> Iterator[tuple[Visit, ast.expr]]:
        """Outermost first. Code that steps also run, such as a property, keeps what they need."""
        traced = (visit for visit in self.facts.visits if self.units.is_moved(visit))
        needed = {expr for visit in traced for expr, value in visit.values.items() if self.units.is_lost(value)}
        for visit in (visit for visit in self.facts.visits if not self.units.is_dormant(visit)):
            needed |= {read.expr for read in visit.reads if self.units.is_plain_for_outsiders(read)}
            for expr, value in reversed(visit.values.items()):
                called = any(frame.call is expr for frame in visit.callees) or value is visit.frame.receiver
                void = self.is_void(value) and expr not in needed
                if void and not called and isinstance(expr, ast.expr) and self._is_always_void(expr, visit):
                    yield visit, expr

    def _is_always_void(self, expr: ast.expr, visit: Visit) -> bool:
        values = (other.values.get(expr, NONE) for other in self.facts.visits_of[visit.statement])
        return all(self.is_void(value) or value == NONE for value in values)

    def _remove_expression(self, visit: Visit, expr: ast.expr) -> None:
        file, statement = self.files[visit.frame.path], visit.statement
        if file.is_gone(expr) or any(outer in self.bindings.fetched_expressions for outer in file.ancestors(expr)):
            return
        ordering = any(node.op == "control_dependencies" for node in visit.made)  # steps repeat this header
        if statement in self.units.fetch_lists or ordering:
            return
        inside = set(ast.walk(expr))
        if any(node in self.facts.deferred and node.expr in inside for node in visit.made) or any(
            frame.call in inside for frame in visit.callees
        ):
            return
        parent = file.parents.get(expr)
        forgets = isinstance(parent, ast.Delete) and all(
            self.is_void(visit.values.get(t, NONE)) for t in parent.targets
        )
        if forgets or (isinstance(statement, ast.Assign | ast.Expr) and statement.value is expr):
            (file.retire if self.facts.is_only(expr, *VANISHING) else file.delete)(statement)
        elif (index := _paired_index(statement, expr)) is not None:
            file.gone.add(expr)
            file.edit(statement, partial(_without_pair, ast.unparse(statement.targets[0].elts[index])))  # type: ignore[attr-defined]
        elif isinstance(parent, ast.Return) and parent is statement:
            file.gone.add(expr)
            file.edit(parent, lambda old: cst.Return())
        elif isinstance(parent, _PASSING) and getattr(parent, "func", None) is not expr:
            shown = any(event.action is actions.SHOW and event.expr is parent for event in visit.events)
            if shown and not self.facts.is_only(expr, *VANISHING):
                raise visit.blocked(
                    "TFM304",
                    "this shows a tensor that only a step can compute",
                    expr,
                    advice="Show its value from a run, or delete this.",
                )
            if not self._is_looked_into(file, visit, expr):
                file.substitute(expr, "None")

    def _is_looked_into(self, file: File, visit: Visit, expr: ast.expr) -> bool:
        """Given to `len`, `zip` or the like, which have no use for None."""
        holder = file.parents[expr]
        callees = options(visit.values.get(holder.func, NONE)) if isinstance(holder, ast.Call) else ()
        return not self.facts.is_only(expr, *VANISHING) and any(isinstance(callee, Library) for callee in callees)

    def check_nothing_is_left(self) -> None:
        """Host code must not be left with a read of anything that moved or vanished."""
        for visit in self.facts.visits:
            file, unit = self.files[visit.frame.path], self.units.unit_of(visit)
            if unit and unit.moved and not unit.copied:
                items: list[Any] = [read for read in visit.reads if any(n.kind in self.vanishing for n in read.nodes)]
            elif self.units.is_dormant(visit):
                named = (read for read in visit.reads if isinstance(read.cell.owner, Frame))
                items = [read for read in named if read.cell.owner.scope in self.units.homes and self._is_lost(read)]
            else:
                is_lost = self._is_lost if self.units.is_moved(visit) else self._lost.__contains__
                items = list(filter(is_lost, visit.reads))
                made = (node for node in visit.made if not isinstance(node.expr, ast.Pass))  # a test's own graph
                items += [node for node in made if node in self.facts.deferred or node.kind in self.vanishing]
                members = (e for e, v in visit.values.items() if isinstance(e, ast.Subscript) and self.is_void(v))
                if member := next((expr for expr in members if not self._is_accounted_for(file, visit, expr)), None):
                    raise visit.blocked(
                        "TFM304",
                        "this value belongs to the graph, but host code needs it here",
                        member,
                        advice="Have host code ask a plain value, such as a flag or a count, in its place.",
                    )
            for item in items:
                if not self._is_accounted_for(file, visit, item.expr):
                    what = f"`{item.cell.name}`" if isinstance(item, Read) else "this value"
                    raise visit.blocked(
                        "TFM304",
                        f"{what} belongs to the graph, but host code needs it here",
                        item.expr,
                        advice="Have host code ask a plain value, such as a flag or a count, in its place.",
                    )

    def _is_emptied_header(self, visit: Visit) -> bool:
        """An `if` or `with` that only holds moved statements goes with them."""
        inner = [within for within in visit.subtree[1:] if not isinstance(within.statement, ast.If | ast.With)]
        ordering = any(node.op == "control_dependencies" for node in visit.made)
        return isinstance(visit.statement, ast.If | ast.With) and (
            ordering
            or (
                bool(inner)
                and all(self.units.is_moved(v) or self.files[v.frame.path].is_gone(v.statement) for v in inner)
            )
        )

    def _is_lost(self, read: Read) -> bool:
        if is_outsiders(read) or self.units.is_plain_for_outsiders(read):
            return False
        held = (node for option in options(read.value) for node in [option] if isinstance(node, Node))
        if any(
            isinstance(o, Container | Instance) and self.units.is_moved(o.made_by) and self.is_void(o)
            for o in options(read.value)
        ):
            return True
        return self.units.reads_moved(read) or any(
            node.kind in self.vanishing or node in self.facts.deferred for node in held
        )

    def _is_accounted_for(self, file: File, visit: Visit, expr: ast.AST) -> bool:
        if visit.statement in self.units.fetch_lists or (isinstance(expr, ast.alias) and expr.name == "*"):
            return True
        if isinstance(expr, ast.alias) and self.units.is_lost(next(r.value for r in visit.reads if r.expr is expr)):
            file.drop_import(visit.statement, expr)
            return True
        if file.is_gone(expr) or any(outer in self.bindings.fetched_expressions for outer in file.ancestors(expr)):
            return True
        if visit.statement in self.units.by_statement and self._is_emptied_header(visit):
            return True
        call = visit.frame.call
        caller = visit.frame.caller
        return bool(
            call
            and caller
            and self._is_accounted_for(self.files[caller.frame.path], caller, call)
            and not caller.is_outside_call
        )


def _paired_index(statement: ast.stmt, expr: ast.expr) -> int | None:
    """Where the expression stands in `a, b = c, d`."""
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)) if expr in values:
            return values.index(expr) if len(names) == len(values) else None
    return None


def _without_pair(name: str, assign: Any) -> Any:
    target = assign.targets[0]
    if not isinstance(target.target, cst.Tuple):
        return assign.with_changes(value=cst.Name("None"))
    keep = [cst.Module([]).code_for_node(element.value) != name for element in target.target.elements]

    def shortened(both: cst.Tuple) -> cst.BaseExpression:
        kept = [element for element, wanted in zip(both.elements, keep, strict=True) if wanted]
        kept[-1] = kept[-1].with_changes(comma=cst.MaybeSentinel.DEFAULT)
        return kept[0].value if len(kept) == 1 else both.with_changes(elements=kept)

    return assign.with_changes(
        targets=[target.with_changes(target=shortened(target.target))], value=shortened(assign.value)
    )
