"""Takes away the parameters that only passed Sessions or tensors along, with their arguments at every call."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.domain.values import NONE, Container, Frame, Host, Node, Value, flatten
from tfmigrate.analysis.tensorflow.program_index import VANISHING, argument
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.binding.bindings import Bindings


class Parameters:
    def __init__(self, bindings: Bindings, is_void: Callable[[Value], bool]) -> None:
        self.units, self.facts, self.files = bindings.units, bindings.facts, bindings.files
        self.is_void = is_void
        self.changes: list[SignatureChange] = []

    def remove_unused(self, scope: ast.AST) -> None:
        frames = self.facts.frames_of[scope]
        if not isinstance(scope, ast.FunctionDef) or not frames:
            return
        file, spec = self.files[frames[0].path], scope.args
        for parameter in (*spec.args[frames[0].receiver is not None :], *spec.kwonlyargs):
            if (
                self._is_unused(file, frames, parameter.arg)
                and (given := self._given(scope, frames, parameter)) is not None
            ):
                for path, call, value in given:
                    self.files[path].change_arguments(call, drop=[value])
                file.edit(scope, partial(_without_parameter, parameter.arg))
                self.changes.append(
                    SignatureChange(Place(file.path, scope.lineno), scope.name, f"no longer takes `{parameter.arg}`")
                )

    def _is_unused(self, file: File, frames: list[Frame], name: str) -> bool:
        """A parameter that held graph values, and that the new code has no use for."""
        bound = [frame.cells[name].writes[0][2] for frame in frames if frame.cells[name].writes]
        uses = [node for node in ast.walk(frames[0].scope) if isinstance(node, ast.Name) and node.id == name]
        parts = [part for value in bound for part in flatten(value) if not isinstance(part, Container) and part != NONE]
        if any(isinstance(part, Host) for part in parts):
            sessions = {getattr(run.call.func, "value", None) for run in self.facts.runs}
            return bool(uses) and all(file.is_gone(use) for use in uses) and bool(sessions & set(uses))
        if not parts or not all(isinstance(part, Node) or self.is_void(part) for part in parts):
            return False
        if all(self.is_void(value) or value == NONE for value in bound):
            return all(isinstance(use.ctx, ast.Load) for use in uses)
        return (
            bool(uses)
            and all(file.is_gone(use) for use in uses)
            and not any(self._holds_step(frame) for frame in frames)
        )

    def _holds_step(self, frame: Frame) -> bool:
        return any(unit.scope is frame.scope for unit in self.units.moved)

    def _given(
        self, scope: ast.FunctionDef, frames: list[Frame], parameter: ast.arg
    ) -> list[tuple[str, ast.Call, ast.expr]] | None:
        """The argument at each call. None if some call cannot be changed along with the function."""
        found = []
        for frame in frames:
            call, caller = frame.call, frame.caller
            if caller is None or caller.is_outside_call:
                continue
            if (
                not isinstance(call, ast.Call)
                or any(isinstance(a, ast.Starred) for a in call.args)
                or any(not k.arg for k in call.keywords)
            ):
                return None
            others = {
                other.scope
                for visit in self.facts.visits_of[caller.statement]
                for other in visit.callees
                if other.call is call
            }
            if any(
                not any(arg.arg == parameter.arg for arg in getattr(other, "args", scope.args).args) for other in others
            ):
                return None
            explicit = (
                isinstance(call.func, ast.Attribute) and call.args and frame.receiver in self.facts.values(call.args[0])
            )
            skipped = int(frame.receiver is not None and not explicit)
            index = scope.args.args.index(parameter) - skipped if parameter in scope.args.args else None
            value = argument(call, index, parameter.arg)
            callees = [part for part in self.facts.values(call.func) if not isinstance(part, Host)]
            indirect = any(getattr(part, "name", "").count(".") for part in callees) or (
                value and self.facts.has_side_effect(value, caller) and not self.facts.is_only(value, *VANISHING)
            )
            if indirect or (value and any(other.call in set(ast.walk(value)) for other in caller.callees)):
                return None
            found += [(caller.frame.path, call, value)] if value else []
        return found


def _without_parameter(name: str, function: Any) -> Any:
    spec = function.params
    last = [*spec.params, *spec.kwonly_params][-1]
    kept = {field: [p for p in getattr(spec, field) if p.name.value != name] for field in ("params", "kwonly_params")}
    group = kept["kwonly_params"] or kept["params"]
    if group and last.name.value == name and not isinstance(spec.star_arg, cst.Param) and not spec.star_kwarg:
        group[-1] = group[-1].with_changes(comma=last.comma, whitespace_after_param=last.whitespace_after_param)
    star = spec.star_arg if kept["kwonly_params"] or isinstance(spec.star_arg, cst.Param) else cst.MaybeSentinel.DEFAULT
    return function.with_changes(params=spec.with_changes(star_arg=star, **kept))
