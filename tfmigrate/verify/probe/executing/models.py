"""Builds a model that no entry point builds, and exercises it: its methods that run steps, or else its tensors."""

from __future__ import annotations

import ast
import inspect
from typing import Any

import tensorflow as tf

from ..inputs.absent import Absent
from ..records.places import Places
from ..steadying.subgraph import op_of, reachable

_ROUNDS = 3
_SESSIONS = ("sess", "session")


class Unmatched(Exception):
    """The new model cannot be asked what the old one was asked."""


class Exercise:
    def __init__(self, places: Places, members: list[str] | None) -> None:
        """`members` are those that the old side exercised, or None on the old side."""
        self._places, self.members = places, members
        self._session: Any = None

    def run(self, call: str, namespace: dict[str, Any]) -> None:
        expression: Any = ast.parse(call, mode="eval").body

        def value(node: Any) -> Any:
            return eval(compile(ast.Expression(node), "<build>", "eval"), namespace)

        builder, given = value(expression.func), {keyword.arg: value(keyword.value) for keyword in expression.keywords}
        names = [name for name in _parameters(builder) if name not in _SESSIONS]
        model = self._call(builder, {**dict(zip(names, map(value, expression.args))), **given})
        self._start(model)
        parts = _parts(model)
        if self.members is None:
            self.members = _stepping_methods(model) or [name for name, part in parts.items() if _is_result(part)]
        for turn in range(_ROUNDS):
            for name in self.members:
                self._use(name, parts.get(name, getattr(model, name, None)), turn)

    def _open_session(self) -> Any:
        self._session = self._session or tf.compat.v1.InteractiveSession()
        return self._session

    def _call(self, function: Any, arguments: dict[str, Any]) -> Any:
        sessions = {name: self._open_session() for name in _parameters(function) if name in _SESSIONS}
        return function(**arguments, **sessions)

    def _start(self, model: Any) -> None:
        if not tf.executing_eagerly():
            own = (part for part in _parts(model).values() if isinstance(part, tf.compat.v1.Session))
            self._session = next(own, None)
            if self._session is None:
                starts = [tf.compat.v1.global_variables_initializer(), tf.compat.v1.local_variables_initializer()]
                self._session = tf.compat.v1.get_default_session() or self._open_session()
                self._session.run(starts)

    def _use(self, name: str, member: Any, turn: int) -> None:
        if _is_result(member):
            behind = reachable([op_of(member)], lambda op: [*(each.op for each in op.inputs), *op.control_inputs])
            inputs = sorted((op for op in behind if op.type == "Placeholder"), key=lambda op: op._id)
            self._session.run(member, {op.outputs[0]: Absent(self._label(op), turn) for op in inputs})
        elif callable(member):
            wanted = [name for name, required in _parameters(member).items() if required and name not in _SESSIONS]
            self._call(member, {name: Absent(name, turn) for name in wanted})
        else:
            raise Unmatched(f"the new model has no method {name}")

    def _label(self, op: Any) -> str:
        return next(iter(self._places.labels(self._places.of_op(op))), str(op.name))


def _parameters(function: Any) -> dict[str, bool]:
    """Each parameter, and whether it needs a value."""
    parameters = inspect.signature(getattr(function, "python_function", function)).parameters.values()
    return {each.name: each.default is each.empty for each in parameters if "VAR" not in each.kind.name}


def _parts(model: Any) -> dict[str, Any]:
    if isinstance(model, dict):
        return {str(name): part for name, part in model.items()}
    if isinstance(model, (tuple, list)):
        return dict(zip(getattr(model, "_fields", map(str, range(len(model)))), model))
    return {"result": model} if _is_result(model) else dict(getattr(model, "__dict__", {}))


def _is_result(part: Any) -> bool:
    is_graph_element = isinstance(part, (tf.Tensor, tf.Operation)) and not tf.executing_eagerly()
    return is_graph_element and not op_of(part).type.startswith("Placeholder")


def _stepping_methods(model: Any) -> list[str]:
    methods = inspect.getmembers(type(model), inspect.isfunction) if not _is_result(model) else []
    return [name for name, method in methods if name[0] != "_" and {"run", "eval"} & set(method.__code__.co_names)]
