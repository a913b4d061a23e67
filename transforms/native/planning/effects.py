"""Training ops, assignments and groups act where they stand, so each must be one that its step's run asks for.

The support library describes its own changes, such as a metric's, as `Update`s. So does an Estimator's model function.
"""

import ast
from collections.abc import Iterator
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.domain.values import Kind, Node, Visit, flatten, options, upstream
from tfmigrate.analysis.tensorflow.models.tf_loops import is_traced
from tfmigrate.analysis.tensorflow.program_index import argument, below
from tfmigrate.transforms.editing.blocks import Line, Statement, lines
from tfmigrate.transforms.editing.program_files import File, unwrapped
from tfmigrate.transforms.native.planning.routines import Step
from tfmigrate.transforms.native.planning.steps import Steps

OPTIMIZING = ("minimize", "apply_gradients")
DIFFERENTIATING = ("gradients", "hessians", "minimize", "compute_gradients")
_DEFERRED_METHODS = {"minimize": "deferred_minimize", "apply_gradients": "deferred_apply"}
_JOINING = ("group", "no_op", "update_ops")


class Effects:
    def __init__(self, steps: Steps) -> None:
        self.steps, self.units, self.facts, self.files = steps, steps.units, steps.facts, steps.bindings.files
        self.nodes = self.facts.of_kind(Kind.EFFECT)
        # The calls that only describe a change.
        self.deferred: set[ast.AST] = {node.expr for node in self.nodes if node.facts.deferred}
        scopes = (node for node in self.facts.of_kind(Kind.SCOPE) if node.op == "control_dependencies")
        self._ordered = {n for scope in scopes for n in scope.inputs}
        # A check that guards a block stays in front of it.
        guarding = {node.expr for node in self._ordered if "assert" in node.op.lower()}
        # Those among them that an Estimator applies.
        self.chosen = {n.expr for n in self.nodes if self._acts(n) and is_traced(n.visit)} - self.deferred - guarding
        self.deferred |= self.chosen
        unsafe = (node for step in steps.all for node in self._unsafe(step))
        for node in upstream([*self._selected(), *self._overridden(), *self._taken_apart(), *unsafe]):
            if self._acts(node) and node.expr not in self.deferred and node.expr not in guarding:
                cause = "a step would make this update where its run did not, or at another moment"
                raise node.visit.blocked("TFM306", cause, node.expr)
        self._check_consumers()
        self._check_branches()

    def _acts(self, node: Node) -> bool:
        return node.kind is Kind.EFFECT and node.op not in _JOINING

    def pending(self, nodes: list[Node]) -> bool:
        """Whether these values hold `Update`s that are still to be applied."""
        joined = [n for node in nodes if node.op in _JOINING for n in node.inputs if n.kind is Kind.EFFECT]
        return any(node.kind is Kind.EFFECT and node.expr in self.deferred for node in nodes) or (
            bool(joined) and self.pending(joined)
        )

    def _selected(self) -> Iterator[Node]:
        """Effects among which the program picks after it has made them."""
        runs = {run.visit for run in self.facts.runs}
        for visit in (visit for visit in self.facts.visits if visit in runs or self.units.is_moved(visit)):
            for expr, value in visit.values.items():
                found = [n for n in getattr(value, "options", [value]) if isinstance(n, Node) and n.kind is Kind.EFFECT]
                picked = isinstance(expr, ast.Subscript) and any(node.many or len(found) > 1 for node in found)
                if (
                    picked
                    or isinstance(expr, ast.IfExp)
                    or (visit not in runs and found and self._is_conditional(visit, found))
                ):
                    yield from (
                        node
                        for node in found
                        if not isinstance(expr, ast.IfExp) or node.expr not in set(ast.walk(expr))
                    )

    def _overridden(self) -> Iterator[Node]:
        """Effects in whose place a name may get another, or among which one expression picks."""
        for visit in self.facts.visits:
            if not self.units.is_moved(visit) and not visit.runs:
                continue
            for expr, value in visit.values.items():
                found = [node for node in options(value) if isinstance(node, Node) and node.kind is Kind.EFFECT]
                # In a comprehension, one expression has the values of all its turns.
                holders = self.files[visit.frame.path].ancestors(expr)
                if len(found) > 1 and not any(hasattr(outer, "generators") for outer in holders):
                    yield from (node for node in found if any(self._may_replace(other, node) for other in found))

    def _may_replace(self, later: Node, node: Node) -> bool:
        # One call on an optimizer that a setting chose makes one update.
        if (later.expr, later.visit) == (node.expr, node.visit) and node.op in OPTIMIZING:
            return False
        if later is node or later.visit.order < node.visit.order or later.visit.excludes(node.visit):
            return False
        mine, theirs = (getattr(one.visit.frame.receiver, "made_by", None) for one in (node, later))
        if (
            mine
            and theirs
            and node.visit.frame.receiver is not later.visit.frame.receiver
            and (mine is theirs or mine.excludes(theirs))
        ):
            return False
        file = self.files[node.visit.frame.path]
        forks = (outer for outer in file.ancestors(node.expr) if isinstance(outer, ast.IfExp))
        return not any(later.expr in ast.walk(fork) for fork in forks) and node not in later.upstream()

    def _taken_apart(self) -> Iterator[Node]:
        """Effects from a loop act where they stand only if the program takes them all together."""
        loops = {node: self.loop_of(node) for node in self.nodes if node.many and self.units.is_moved(node.visit)}
        for visit in self.facts.visits if loops else ():
            for expr, value in visit.values.items():
                parts = flatten(value) if isinstance(getattr(expr, "slice", None), ast.Slice) else options(value)
                for node in (part for part in parts if isinstance(part, Node) and loops.get(part)):
                    if not any(outer is loops[node] for outer in visit.ancestors()):
                        yield node

    def loop_of(self, node: Node) -> Visit | None:
        """The innermost moved statement that makes it more than once."""
        inner: ast.AST | None = node.expr
        for outer in (outer for outer in node.visit.ancestors() if self.units.is_moved(outer)):
            between = self.files[outer.frame.path].ancestors(inner) if inner else ()
            if isinstance(outer.statement, ast.For | ast.While) or any(hasattr(o, "generators") for o in between):
                return outer
            inner = outer.frame.call if outer.parent and outer.parent.frame is not outer.frame else None
        return None

    def _is_conditional(self, visit: Visit, nodes: list[Node]) -> bool:
        branching = {outer for outer in visit.ancestors() if outer.is_choice}
        return any(branching - set(node.visit.ancestors()) for node in nodes)

    def _unsafe(self, step: Step) -> Iterator[Node]:
        """Effects that the step would run though the run did not ask for them, or too early."""
        order = {unit: index for index, unit in enumerate(step.units)}
        visits = sorted(step.visits, key=lambda visit: order[self.steps.slicer.unit(visit)])
        made = [node for visit in visits for node in below(visit, "made")]
        wanted = upstream(node for leaf in step.leaves for node in leaf.nodes) if step.runs else dict.fromkeys(made)
        for index, node in enumerate(made):
            if not self._acts(node) or node.expr in self.deferred:
                continue
            changed = set(node.facts.changes or ())
            readers = (
                n for n in made[index + 1 :] if n.kind is Kind.TENSOR and n in wanted and changed & n.inputs.keys()
            )
            early = any(node not in reader.upstream() and not self._feeds_effect(reader, made) for reader in readers)
            if node not in wanted or early:
                yield node

    def _feeds_effect(self, reader: Node, made: list[Node]) -> bool:
        """Two changes in one run raced in TensorFlow 1, so the written order is as good as any."""
        return any(reader in node.inputs for node in made if node.kind is Kind.EFFECT and node.op not in OPTIMIZING)

    def _check_consumers(self) -> None:
        for node in self.nodes:
            if node.expr in self.chosen and node.facts.changes is None:
                raise node.visit.blocked("TFM306", "this check or print runs only for some fetches", node.expr)
        for node in self.facts.of_kind(Kind.TENSOR, Kind.EFFECT):
            waiting = [n for n in node.inputs if n.kind is Kind.EFFECT and self.pending([n])]
            if (
                node.op not in _JOINING
                and not node.facts.joins
                and any(n not in self._ordered and node.op != "part" for n in waiting)
            ):
                raise node.visit.blocked(
                    "TFM306", "this uses the result of an update that only some runs make", node.expr
                )

    def _check_branches(self) -> None:
        """TensorFlow 1 ran an update from outside a `cond` whichever branch waited for it."""
        for scope in (node for node in self.facts.of_kind(Kind.SCOPE) if node.op == "control_dependencies"):
            branch = self.facts.callback_around(scope.visit, ("cond", "case"))
            for node in scope.inputs if branch else ():
                inside = any(outer.frame is branch for outer in node.visit.ancestors())
                calls = (node.expr, branch and branch.call)
                tests = {ast.dump(argument(call, 0, "pred") or call) for call in calls if isinstance(call, ast.Call)}
                alike = node.op == "choice" and len(tests) == 1
                if not inside and not alike and node.op != "update_ops" and self.pending([node]):
                    raise scope.visit.blocked(
                        "TFM306",
                        "a branch waits for an update that was made outside it",
                        advice="Make the update inside the branch.",
                    )

    def applies(self, scope: Node) -> bool:
        """Whether a block of control dependencies has them run, rather than pass them on to updates in it."""
        header = set(ast.walk(scope.expr))
        inside = (node for node in below(scope.visit, "made") if node.expr not in header)
        return not any(node.kind is Kind.EFFECT and node.expr in self.chosen for node in inside)

    def rewrite(self) -> None:
        for node in {node.expr: node for node in self.nodes}.values():
            file, call = self.files[node.visit.frame.path], node.expr
            if node.op == "choice" and isinstance(call, ast.Call):
                file.substitute(call.func, file.imports.support("branching.update_if"))
            if not isinstance(call, ast.Call) or node.facts.deferred or node.op == "update_ops":
                continue
            if node.op in ("group", "no_op"):
                members = ", ".join(f"{{{index}}}" for index in range(len(call.args)))
                file.edit(call, _as_list) if members else file.replace(call, "[]")
            elif node.op in OPTIMIZING and call in self.deferred:
                file.edit(call.func, lambda old: old.with_changes(attr=cst.Name(_DEFERRED_METHODS[old.attr.value])))
            elif node.op not in OPTIMIZING and node.facts.changes is not None:
                self._assignment(file, node, call)
        for scope in {
            node.expr: node for node in self.facts.of_kind(Kind.SCOPE) if node.op == "control_dependencies"
        }.values():
            self._dependencies(scope)

    def _assignment(self, file: File, node: Node, call: ast.Call) -> None:
        method = node.op.removeprefix("method.")
        if node.op != method:
            assert isinstance(call.func, ast.Attribute)
            target, given = (
                call.func.value,
                [*call.args, *(k.value for k in call.keywords if k.arg in ("value", "delta"))][:1],
            )
        else:
            names = ["indices", "updates"] if method.startswith("scatter") else ["value"]
            target, *given = (argument(call, index, name) for index, name in enumerate(["ref", *names]))  # type: ignore[assignment]
        if (
            target is None
            or None in given
            or not given
            or any(keyword.arg == "validate_shape" and not _is_true(keyword.value) for keyword in call.keywords)
        ):
            raise node.visit.blocked(
                "TFM306",
                "this assignment has a form that is not handled",
                call,
                advice="Pass the variable and the value by position, without `validate_shape`.",
            )
        values = ", ".join(f"{{{index + 1}}}" for index in range(len(given)))
        if method.startswith("scatter") and "_nd_" not in method and len(given) == 2:
            action, rows = f"{file.imports.support(f'updates.{method}')}", True
        else:
            action, rows = f"{{0:atom}}.{method}", False
        if call in self.deferred:
            action = f"lambda *values: {action}({{0}}, *values)" if rows else action
            file.replace(call, f"{file.imports.support('updates.Update')}({action}, {values})", target, *given)
        elif node.op == method:
            file.replace(call, f"{action}({'{0}, ' * rows}{values})", target, *given)

    def _dependencies(self, scope: Node) -> None:
        """A trace keeps its changes of state in the order written, so the block only has to apply what is pending."""
        file, statement = self.files[scope.visit.frame.path], scope.visit.statement
        if (
            not isinstance(statement, ast.With)
            or len(statement.items) > 1
            or statement.items[0].context_expr is not scope.expr
        ):
            raise scope.visit.blocked(
                "TFM306",
                "these control dependencies are not a `with` block of their own",
                advice="Write `with tf.control_dependencies(...)` on a line of its own.",
            )
        listed = argument(scope.expr, 0, "control_inputs") if isinstance(scope.expr, ast.Call) else None
        inside = [node for visit in self.facts.visits_of[statement] for node in below(visit, "made")]
        header = set(ast.walk(scope.expr))
        described = [node for node in inside if node.kind is Kind.EFFECT and node.expr in self.chosen - header]
        if described and listed:
            if any(node.expr not in set(ast.walk(statement)) for node in described):
                raise scope.visit.blocked("TFM306", "these control dependencies order updates that only some runs make")
            for node in {node.expr: node for node in described}.values():
                assert isinstance(node.expr, ast.expr)
                file.replace(node.expr, f"{file.imports.support('updates.after')}({{0}}, {{1}})", listed, node.expr)
        if statement not in self.units.by_statement or not self.units.is_open(statement):
            file.edit_statement(statement, lambda old: self._unwrapped(file, statement, old))

    def _unwrapped(self, file: File, statement: ast.With, old: Statement) -> list[Line]:
        return unwrapped(old, self.before_dependent(file, statement, {}))

    def before_dependent(self, file: File, statement: ast.With, overrides: dict[ast.AST, str]) -> list[Line]:
        """What takes the place of a `with tf.control_dependencies(...)` line."""
        call = statement.items[0].context_expr
        listed = argument(call, 0, "control_inputs") if isinstance(call, ast.Call) else None
        inside = (node for visit in self.facts.visits_of[statement] for node in below(visit, "made"))
        if listed is None or any(
            node.kind is Kind.EFFECT and node.expr in self.chosen
            for node in inside
            if node.expr not in set(ast.walk(listed))
        ):
            return []
        if self.pending(self.facts.nodes_at(listed)):
            return lines(f"{file.imports.support('updates.apply_updates')}({file.code(listed, overrides)})")
        parts = listed.elts if isinstance(listed, ast.List | ast.Tuple) else [listed]
        acting = (part for part in parts if any(isinstance(node, ast.Call) for node in ast.walk(part)))
        return [line for part in acting for line in lines(_as_statement(file.code(part, overrides), part))]


def _as_statement(code: str, expr: ast.expr) -> str:
    """It may have run over several lines inside the brackets of the call that held it."""
    return f"({code})" if "\n" in code and not isinstance(expr, ast.Call) else code


def _is_true(expr: ast.expr) -> bool:
    return isinstance(expr, ast.Constant) and bool(expr.value)


def _as_list(call: Any) -> cst.List:
    members = [arg for arg in call.args if arg.keyword is None]
    elements = [cst.StarredElement(arg.value) if arg.star else cst.Element(arg.value) for arg in members]
    return cst.List(elements)
