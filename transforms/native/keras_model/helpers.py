"""A function that both creates state and computes becomes a Keras layer. Reuse becomes calling the same instance."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Frame, Function, Kind, Node, Read, nodes_in
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument, below
from tfmigrate.transforms.editing.blocks import BLANK, Line, Statement, block, lines, remains
from tfmigrate.transforms.editing.fresh_names import camel_case
from tfmigrate.transforms.editing.program_files import Files
from tfmigrate.transforms.native.keras_model.holders import Holder, Member, NeedsStore
from tfmigrate.transforms.native.keras_model.lifting import Lifter, Use, state_events, variables_of
from tfmigrate.transforms.native.writing.bodies import tidy

_SCOPES = ("variable_scope", "name_scope")
# Keras gives arguments with these names a meaning of its own.
_RESERVED = ("self", "mask")


class Helpers:
    def __init__(self, facts: ProgramIndex, files: Files) -> None:
        self.facts, self.files = facts, files
        self.classes: dict[ast.AST, HelperClass] = {}

    def use(self, path: str, call: ast.Call) -> Use:
        functions = self.facts.values(call.func)
        function = functions[0] if len(functions) == 1 else None
        if not isinstance(function, Function) or not isinstance(function.node, ast.FunctionDef) or function.owner:
            raise NeedsStore
        if function.closure.path != path or not isinstance(call.func, ast.Name):
            raise NeedsStore
        if function.node not in self.classes:
            self.classes[function.node] = HelperClass(self, function.node, path)
        return self.classes[function.node].use(call)

    def finish(self) -> None:
        for helper in self.classes.values():
            helper.write()


class HelperClass:
    def __init__(self, helpers: Helpers, function: ast.FunctionDef, path: str) -> None:
        self.facts, self.function, self.file = helpers.facts, function, helpers.files[path]
        spec, self.frames = function.args, self.facts.frames_of[function]
        self.parameters = [parameter.arg for parameter in spec.args]
        if function.decorator_list or spec.vararg or spec.kwarg or spec.kwonlyargs or spec.posonlyargs:
            raise NeedsStore
        self.name = self.file.fresh(camel_case(function.name), f"{camel_case(function.name)}Layer")
        self.holder = Holder(function, self.file, "self")
        self.calls: set[ast.AST] = set()
        self.dropped: list[ast.stmt] = []
        self.statements = list(self._flattened(function.body[1:] if ast.get_docstring(function) else function.body))
        self.dynamic_names = {
            name for name in self.parameters if any(self._is_given_tensor(f, name) for f in self.frames)
        }
        self.static = [statement for statement in self.statements if self._sort(statement)]
        self._hold_static_names()
        lifter = Lifter(self.facts, self.holder, self._is_static, partial(helpers.use, path))
        for statement in (statement for statement in self.statements if statement not in self.static):
            visits = [v for v in self.facts.visits_of[statement] if self._creates(v.frame)]
            lifter.lift(statement, visits)
        self.holder.members.sort(key=lambda member: member.statement.lineno)
        self.holder.rename_uses()
        made_with = {node for root in (*self.static, *self.holder.arguments) for node in ast.walk(root)}
        self.made_with = [name for name in self.parameters if self._mentions(made_with, name)]
        remaining = {n for s in self.statements if s not in self.static for n in ast.walk(s) if n not in made_with}
        self.called_with = [name for name in self.parameters if self._mentions(remaining, name)]
        if set(self.called_with) & set(_RESERVED) or not set(self.called_with) & self.dynamic_names:
            raise NeedsStore

    def _mentions(self, nodes: set[ast.AST], name: str) -> bool:
        named = (node for node in nodes if getattr(node, "id", "") == name)
        return any(node in self.holder_arguments or not self.file.is_gone(node) for node in named)

    @property
    def holder_arguments(self) -> set[ast.AST]:
        return {node for root in self.holder.arguments for node in ast.walk(root)}

    def reads_from_outside(self) -> list[Read]:
        reads = (read for node in ast.walk(self.function) for read in self.facts.reads_of.get(node, ()))
        return [read for read in reads if read.cell.owner not in self.frames]

    def _creates(self, frame: Frame) -> bool:
        made = (node for visit in frame.body for node in below(visit, "made"))
        return any(node.kind in (Kind.VARIABLE, Kind.LAYER) for node in made)

    def _flattened(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        """Without the scopes and reuse switches, which the layer now stands for."""
        for statement in body:
            events = [event for visit in self.facts.visits_of[statement] for event in below(visit, "events")]
            if isinstance(statement, ast.With) and all(
                self.facts.callee(i.context_expr) in _SCOPES for i in statement.items
            ):
                self.dropped.append(statement)
                yield from self._flattened(statement.body)
            elif events and all(event.action is actions.START_REUSE for event in events) and _only_switches(statement):
                self.dropped.append(statement)
            else:
                yield statement

    def _is_given_tensor(self, frame: Frame, name: str) -> bool:
        given = [content for _, visit, content in frame.cells[name].writes if visit is frame.caller]
        return any(node.varies_per_run for node in nodes_in(*given))

    def _sort(self, statement: ast.stmt) -> bool:
        """True for a statement that belongs in `__init__`."""
        visits = self.facts.visits_of[statement]
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        made = [node for visit in visits for node in below(visit, "made")]
        computes = any(node in self.facts.deferred for node in made) or any(n.id in self.dynamic_names for n in names)
        jumps = any(
            isinstance(node, ast.Return | ast.FunctionDef | ast.Global | ast.Nonlocal) for node in ast.walk(statement)
        )
        scoped = any(isinstance(node, ast.With) for node in ast.walk(statement))
        if scoped and state_events(visits) or not visits:
            raise NeedsStore
        if computes or jumps or not self._is_needed_early(statement, made):
            self.dynamic_names |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
            return False
        return True

    def _is_needed_early(self, statement: ast.stmt, made: list[Node]) -> bool:
        """Plain host statements stay with the computation, unless state is made from them."""
        stored = {n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        if any(node.kind in (Kind.VARIABLE, Kind.LAYER) for node in made) or state_events(
            self.facts.visits_of[statement]
        ):
            return True
        later = [other for other in self.statements if other.lineno > statement.lineno]
        creating = [
            other for other in later if state_events(self.facts.visits_of[other]) or isinstance(other, ast.Assign)
        ]
        wanted = any(state_events(self.facts.visits_of[other]) for other in later)
        return wanted and any(getattr(node, "id", "") in stored for other in creating for node in ast.walk(other))

    def _hold_static_names(self) -> None:
        """What `__init__` binds becomes an attribute if it holds state or `call` reads it."""
        stored = {
            n.id: s
            for s in self.static
            for n in ast.walk(s)
            if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        if stored.keys() & (self.dynamic_names | set(self.parameters)):
            raise NeedsStore
        read = {n.id for s in self.statements if s not in self.static for n in ast.walk(s) if isinstance(n, ast.Name)}
        for name, statement in stored.items():
            writes = [write for frame in self.frames for write in frame.cells[name].writes]
            held = [node for _, _, content in writes for node in nodes_in(content)]
            if len({visit.statement for _, visit, _ in writes}) > 1 and any(n.kind is Kind.VARIABLE for n in held):
                raise NeedsStore
            if name in read or variables_of(held):
                member = Member(self.holder.attribute(name), variables_of(held), statement)
                self.holder.members.append(member)
                mentions = (n for s in self.statements for n in ast.walk(s) if isinstance(n, ast.Name) and n.id == name)
                self.holder.uses.update(dict.fromkeys(mentions, member.name))

    def _is_static(self, expr: ast.expr) -> bool:
        names = {node.id for node in ast.walk(expr) if isinstance(node, ast.Name)}
        varies = any(
            n.varies_per_run and n.kind not in (Kind.VARIABLE, Kind.LAYER) and n.expr not in set(ast.walk(expr))
            for part in ast.walk(expr)
            for n in self.facts.nodes_at(part)
        )
        return not names & self.dynamic_names and not varies

    def use(self, call: ast.Call) -> Use:
        if any(isinstance(arg, ast.Starred) for arg in call.args) or any(not keyword.arg for keyword in call.keywords):
            raise NeedsStore
        self.calls.add(call.func)
        given = {name: value for i, name in enumerate(self.parameters) if (value := argument(call, i, name))}
        settings = {name: given[name] for name in self.made_with if name in given}
        passed = {name: given[name] for name in self.called_with if name in given}
        # Keras takes only tensors by position.
        by_position = 0
        while by_position < len(passed) and self._is_tensor(passed.get(self.called_with[by_position])):
            by_position += 1
        if not by_position:
            raise NeedsStore
        names = list(passed)
        self.file.gone.update(value for value in given.values() if value not in passed.values())
        template = ", ".join(f"{name}=" * (i >= by_position) + f"{{{i + 1}}}" for i, name in enumerate(names))
        self.file.replace(call, f"{{0}}({template})", call.func, *passed.values())

        def constructor() -> str:
            in_order = [list(settings)[: i + 1] == self.made_with[: i + 1] for i in range(len(settings))]
            by_name = {keyword.arg for keyword in call.keywords}
            parts, positional = [], True
            for (name, value), ordered in zip(settings.items(), in_order, strict=True):
                positional &= ordered and name not in by_name
                parts.append(f"{name}=" * (not positional) + self.file.code(value))
            return f"{self.name}({', '.join(parts)})"

        instances = {frame.call for frame in self.frames if self._creates(frame)}
        return Use(
            self.name,
            list(settings.values()),
            constructor,
            self.function.name,
            self.function.name * (len(instances) == 1),
        )

    def _is_tensor(self, expr: ast.expr | None) -> bool:
        return self.facts.is_only(expr, Kind.TENSOR, Kind.INPUT) and not any(
            n.nested for n in self.facts.nodes_at(expr)
        )

    def write(self) -> None:
        mentions = (n for n in ast.walk(self.file.tree) if isinstance(n, ast.Name) and n.id == self.function.name)
        locals_ = {read.expr for read in self.facts.reads if not isinstance(read.value, Function)}
        if any(isinstance(node.ctx, ast.Load) and node not in self.calls and node not in locals_ for node in mentions):
            raise NeedsStore
        if any(frame.caller and frame.caller.frame.path != self.file.path for frame in self.frames):
            raise NeedsStore
        keras = self.file.keras
        for member in self.holder.members:
            member.constructor and member.constructor()  # imports must be added before the edits are applied
        self.file.edit_statement(self.function, partial(self._class, keras))

    def _signature(self, names: list[str]) -> str:
        spec = self.function.args
        defaults = dict(zip(reversed(self.parameters), reversed(spec.defaults), strict=False))
        return ", ".join(["self", *(f"{n}={self.file.code(defaults[n])}" if n in defaults else n for n in names)])

    def _class(self, keras: str, old: Statement) -> list[Line]:
        file = self.file
        start: list[Line] = lines("super().__init__()")
        body: list[Line] = []
        for statement in sorted([*self.statements, *self.dropped], key=lambda statement: statement.lineno):
            lifted = [m for m in self.holder.members if m.statement is statement and m.constructor]
            start += [line for m in lifted if m.constructor for line in lines(f"self.{m.name} = {m.constructor()}")]
            written = tidy(file.statement(statement))
            if isinstance(statement, ast.With) and statement in self.dropped:
                body += remains(_emptied(written))
            else:
                (start if statement in self.static else body).extend(
                    remains(written) if statement in self.dropped else [written]
                )
        docstring = [file.statement(self.function.body[0]), BLANK] if ast.get_docstring(self.function) else []
        header = remains(_emptied(old.with_changes(leading_lines=())))
        methods = [
            block(f"def __init__({self._signature(self.made_with)}):", start),
            BLANK,
            block(f"def call({self._signature(self.called_with)}):", body),
        ]
        return [*old.leading_lines, block(f"class {self.name}({keras}.layers.Layer):", [*docstring, *header, *methods])]


def _only_switches(statement: ast.stmt) -> bool:
    inner = [*statement.body, *statement.orelse] if isinstance(statement, ast.If) else [statement]
    return all(isinstance(part, ast.Expr) and "reuse_variables" in ast.unparse(part) for part in inner)


def _emptied(compound: Any) -> Any:
    return compound.with_changes(body=compound.body.with_changes(body=()))
