"""Gets a step, a stage or a spec to the function that needs it, along the calls that once passed tensors."""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.domain.values import Frame
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.blocked import Blocked
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.core.walking import statements_in
from tfmigrate.transforms.editing.fresh_names import first_free, label, words
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.slicing.value_paths import sees


@dataclass(frozen=True)
class Need:
    """The frame `user` needs what `code` means in the frame `home`."""

    code: str
    home: Frame
    user: Frame
    # Code for it in another frame, through the objects and modules that can be seen there.
    path_from: Callable[[Frame], str | None]

    @property
    def word(self) -> str:
        return self.code.rpartition(".")[2]


def is_ambiguous(needs: Sequence[Need]) -> bool:
    """Whether one frame needs several things in the same place."""
    return len({need.user for need in needs}) < len({(need.user, need.code) for need in needs})


class Handover:
    def __init__(self, facts: ProgramIndex, files: Files) -> None:
        self.facts, self.files = facts, files
        self._parameters: dict[ast.AST, dict[object, str]] = defaultdict(dict)
        self._arguments: dict[tuple[str, ast.Call], dict[str, str]] = defaultdict(dict)
        self._returned: dict[ast.AST, dict[str, None]] = defaultdict(dict)
        self._received: dict[tuple[ast.AST | None, str], str] = {}

    def code(self, needs: Sequence[Need]) -> str:
        """One expression that serves each of the needs. Their users are frames of one function."""
        near = {need.code if sees(need.user, need.home) else need.path_from(need.user) for need in needs}
        if len(near) == 1 and (found := near.pop()):
            return found
        callees = [self._called_from(need.user, need.home) for need in needs]
        if None not in callees and len({(c.call, n.code) for c, n in zip(callees, needs, strict=True) if c}) == 1:
            return self._by_return([replace(need, user=c) for c, need in zip(callees, needs, strict=True) if c])
        return self._by_parameter(needs)

    def _called_from(self, user: Frame, home: Frame) -> Frame | None:
        """The frame on the way to `home` that the user, or a function round it, called."""
        inner = home
        while inner.caller:
            if sees(user, inner.caller.frame):
                on_the_way = user.caller and any(outer.frame is inner for outer in user.caller.ancestors())
                return None if on_the_way else inner
            inner = inner.caller.frame
        return None

    def _by_return(self, needs: Sequence[Need]) -> str:
        frame, code = needs[0].user, self.code(needs)
        self._returned[frame.scope][code] = None
        assert frame.caller
        if (frame.call, code) not in self._received:
            file, word = self.files[frame.caller.frame.path], needs[0].word
            unused = word not in self._received.values() and word not in words([frame.caller.frame.scope], frame.scope)
            unused &= file.path == frame.path or word not in file.generated
            fresh = word if unused else file.fresh(word, f"{label(frame.caller.statement) or label(frame.call)}_{word}")
            self._received[frame.call, code] = fresh
        return self._received[frame.call, code]

    def _by_parameter(self, needs: Sequence[Need]) -> str:
        scope = needs[0].user.scope
        if not isinstance(scope, ast.FunctionDef) or is_ambiguous(needs):
            raise self._out_of_reach(needs[0].user)
        known, key = self._parameters[scope], frozenset((need.home.scope, need.code) for need in needs)
        if key not in known:
            word = needs[0].word if len(key) == 1 else "step"
            known[key] = first_free([word, f"{word}_function"], {*words([scope]), *known.values()})
        by_call: dict[tuple[str, ast.Call], list[Need]] = defaultdict(list)
        for need in needs:
            caller, call = need.user.caller, need.user.call
            if caller and caller.is_outside_call:
                continue
            if not caller or not isinstance(call, ast.Call) or not self._is_direct(need.user):
                raise self._out_of_reach(need.user)
            by_call[caller.frame.path, call].append(replace(need, user=caller.frame))
            for other in (other for other in self._frames_called(need.user) if other.scope is not scope):
                self._parameters[other.scope].setdefault(key, known[key])
        for place, outer in by_call.items():
            if self._arguments[place].setdefault(known[key], code := self.code(outer)) != code:
                raise self._out_of_reach(needs[0].user)
        return known[key]

    def _frames_called(self, frame: Frame) -> list[Frame]:
        visits = self.facts.visits_of[frame.caller.statement] if frame.caller else []
        return [other for visit in visits for other in visit.callees if other.call is frame.call]

    def _is_direct(self, frame: Frame) -> bool:
        """Not a callback, which a library calls with arguments of its own choosing."""
        callees = self.facts.values(frame.call.func) if isinstance(frame.call, ast.Call) else []
        return bool(callees) and all(hasattr(callee, "node") or hasattr(callee, "function") for callee in callees)

    def _out_of_reach(self, frame: Frame) -> Blocked:
        line = getattr(frame.call if frame.caller else None, "lineno", 1)
        path = frame.caller.frame.path if frame.caller else frame.path
        return Blocked(path, line, "TFM304", "the code that this calls uses a graph that cannot be handed to it")

    def write(self) -> list[SignatureChange]:
        changes = []
        for (path, call), given in self._arguments.items():
            self.files[path].change_arguments(call, add=[f"{name}={code}" for name, code in given.items()])
        for scope in {**self._parameters, **self._returned}:
            frames = self.facts.frames_of[scope]
            if not isinstance(scope, ast.FunctionDef):
                raise self._out_of_reach(frames[0])
            file, place = self.files[frames[0].path], Place(frames[0].path, scope.lineno)
            for name in dict.fromkeys(self._parameters[scope].values()):
                calls = ((f.caller.frame.path, f.call) for f in frames if f.caller and not f.caller.is_outside_call)
                always = all(name in self._arguments.get(call, ()) for call in calls)  # type: ignore[arg-type]
                file.edit(scope, partial(_with_parameter, name, always))
                changes.append(SignatureChange(place, scope.name, f"also takes `{name}`"))
            if codes := list(self._returned[scope]):
                self._return(file, scope, codes)
                changes.append(SignatureChange(place, scope.name, f"also returns `{'`, `'.join(codes)}`"))
        return changes

    def _return(self, file: File, function: ast.FunctionDef, codes: list[str]) -> None:
        frames = [f for f in self.facts.frames_of[function] if f.caller and not f.caller.is_outside_call]
        last = function.body[-1]
        returns = [s for s in statements_in(function) if isinstance(s, ast.Return) and file.function_of(s) is function]
        if returns not in ([], [last]):
            raise Blocked(
                file.path,
                returns[0].lineno,
                "TFM304",
                "this builder returns in more than one place",
                advice="Give it one `return`, at its end.",
            )
        value = returns[0].value if returns else None
        targets = {frame: self._target(frame) for frame in frames}
        parts = value.elts if isinstance(value, ast.Tuple) else [value] if value else []
        if not all(len(getattr(target, "elts", ())) == len(parts) for target in targets.values() if target):
            parts = [value] if value else []
        kept = [index for index, part in enumerate(parts) if not file.is_gone(part)]
        for code in (code for code in codes if code.isidentifier() and code in file.conditional):
            file.insert_before(function.body[bool(ast.get_docstring(function))], f"{code} = None")

        def returned() -> list[Any]:
            return [cst.parse_statement(f"return {', '.join([*(_member(file, parts[i]) for i in kept), *codes])}")]

        file.replace_statement(last, returned) if returns else file.insert_after(last, returned)
        for frame, target in {frame.call: (frame, target) for frame, target in targets.items()}.values():
            assert frame.caller
            caller = self.files[frame.caller.frame.path]
            old = [target] if len(parts) == 1 or not isinstance(target, ast.Tuple | ast.List) else target.elts
            names = [_member(caller, old[index]) if target else "_" for index in kept]
            names += [self._received.get((frame.call, code), "_") for code in codes]
            caller.edit(frame.caller.statement, partial(_assigned_to, ", ".join(names)))

    def _target(self, frame: Frame) -> ast.expr | None:
        statement = frame.caller and frame.caller.statement
        alone = len({other.scope for other in self._frames_called(frame)}) == 1 and self._is_direct(frame)
        if not alone or not isinstance(statement, ast.Assign | ast.Expr) or statement.value is not frame.call:
            raise self._out_of_reach(frame)
        if isinstance(statement, ast.Assign) and (
            len(statement.targets) > 1 or getattr(frame.scope, "name", "") == "__init__"
        ):
            raise self._out_of_reach(frame)
        return statement.targets[0] if isinstance(statement, ast.Assign) else None


def _member(file: File, expr: ast.expr | None) -> str:
    assert expr
    code = file.code(expr)
    return f"({code})" if isinstance(expr, ast.Tuple) and not file.rendered(expr).lpar else code


def _assigned_to(names: str, statement: Any) -> cst.Assign:
    return cst.Assign([cst.AssignTarget(cst.parse_expression(names))], statement.value)  # type: ignore[arg-type]


def _with_parameter(name: str, required: bool, function: Any) -> Any:
    spec = function.params
    new = cst.Param(cst.Name(name))
    if not required:
        tight = cst.SimpleWhitespace("")
        new = new.with_changes(default=cst.Name("None"), equal=cst.AssignEqual(tight, tight))
    by_name = isinstance(spec.star_arg, cst.Param) or spec.kwonly_params or any(p.default for p in spec.params)
    field = "kwonly_params" if by_name else "params"
    return function.with_changes(params=spec.with_changes(**{field: [*getattr(spec, field), new]}))
