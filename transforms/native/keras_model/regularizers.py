"""Penalties on weights are kept by their layers now, and a model lists them as its `losses`."""

import ast
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import NONE, Event, Kind, Library
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.editing.program_files import Files
from tfmigrate.transforms.native.keras_model.holders import NeedsStore
from tfmigrate.transforms.native.keras_model.owners import Owners

KEY = "regularization_losses"
# TensorFlow 1 halved the sum of squares.
_CLASSES = {"l2_regularizer": "L2({0:atom} / 2)", "l1_regularizer": "L1({0})"}
# Each way to ask for the penalties, with the number of its arguments and the code for them.
_READERS = {
    "get_collection": (1, "{losses}"),
    "losses.get_regularization_losses": (0, "{losses}"),
    "losses.get_regularization_loss": (0, "{tf}.reduce_sum({losses})"),
}


def rewrite_regularizers(facts: ProgramIndex, files: Files) -> None:
    given = (k for node in facts.of_kind(Kind.VARIABLE, Kind.LAYER) for k in getattr(node.expr, "keywords", ()))
    values = [
        value for k in given if "regularizer" in (k.arg or "") for value in facts.values(k.value) if value != NONE
    ]
    kinds = {
        value.name.split(".")[-2] if isinstance(value, Library) and "contrib" in value.name else "" for value in values
    }
    objects = (k for node in facts.of_kind(Kind.LAYER) for k in getattr(node.expr, "keywords", ()))
    if kinds - _CLASSES.keys() or (values and any("regularizer" in (k.arg or "regularizer") for k in objects)):
        raise NeedsStore
    calls = (
        {call: visit for visit in facts.visits for call in visit.values if isinstance(call, ast.Call)} if kinds else {}
    )
    for call, visit in calls.items():
        if (kind := facts.callee(call).rpartition(".")[2]) in kinds:
            scale, file = argument(call, 0, "scale"), files[visit.frame.path]
            if scale is None or facts.nodes_at(scale):
                raise NeedsStore
            file.replace(call, f"{file.keras}.regularizers.{_CLASSES[kind]}", scale)


def rewrite_readers(owners: Owners, files: Files) -> None:
    facts = owners.facts
    for call in dict.fromkeys(event.expr for event in facts.events(actions.GATHER) if event.detail == KEY):
        events = [event for event in facts.events(actions.GATHER) if event.expr is call]
        count, template = _READERS.get(facts.callee(call), (-1, ""))
        codes = {_losses(owners, event) for event in events}
        if not isinstance(call, ast.Call) or len(call.args) + len(call.keywords) != count or len(codes) > 1:
            raise NeedsStore
        file = files[events[0].visit.frame.path]
        file.substitute(call, template.format(losses=codes.pop(), tf=file.tf))


def _losses(owners: Owners, event: Event[Any]) -> str:
    """Those of the one object that holds all the regularized variables."""
    wanted = {v for v in event.visit.trace.nodes if v.kind is Kind.VARIABLE and v.facts.regularized}
    roots = (root for root in owners.roots(event.visit.frame) if root.is_layer and wanted <= root.variables)
    if event.nodes or not all(variable.facts.trainable for variable in wanted) or not (root := next(roots, None)):
        raise NeedsStore
    return f"{root.step}.losses"
