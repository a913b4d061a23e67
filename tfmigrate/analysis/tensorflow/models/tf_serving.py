"""Exports to a SavedModel. Each signature is a run that is traced, and so has to be spelled as one."""

import ast
import re

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.actions import Signature
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import HOST, NONE, Arguments, Function, Instance, Library, Value

_SIGNATURE = re.compile(r"saved_model\.(signature_def_utils\.)?(build|predict)_signature_def$")
_ADDING = "saved_model.Builder.add_meta_graph_and_variables"


def call(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if not name.startswith("saved_model."):
        return None
    m.event(actions.NEEDS_STORE, expr)
    if name.endswith("build_tensor_info"):
        m.event(actions.TENSOR_INFO, expr)
        return args.get(0, "tensor")
    if name.endswith("Builder"):
        builder = m.once(expr, lambda: Instance(None, m.visit))
        m.write(builder.cells["add_meta_graph_and_variables"], Library(f"tensorflow.{_ADDING}"), None)
        m.impure(expr, "an export")
        return builder
    if name.endswith("simple_save") or _SIGNATURE.match(name):
        _signature(m, args, 2 * name.endswith("simple_save"), expr)
    if name.endswith("simple_save") or name == _ADDING:
        m.event(actions.EXPORT, expr)
        m.impure(expr, "an export")
        return NONE
    return m.host(expr)


def _signature(m: Machine, args: Arguments, first: int, expr: ast.AST) -> None:
    outputs = args.get(first + 1, "outputs")
    if isinstance(outputs, Function):
        m.visit.memo["serving"] = True
        m.call(outputs, Arguments(unknown=[HOST]), expr)
    else:
        m.event(actions.SIGNATURE, expr, detail=Signature(first, args.get(first, "inputs")))
