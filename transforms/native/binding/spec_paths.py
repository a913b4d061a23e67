"""Finds the code by which a step reaches an input's spec, or its default."""

import ast
from functools import partial

from tfmigrate.analysis.tensorflow.domain.values import NONE, Cell, Frame
from tfmigrate.transforms.native.binding.handover import Handover, Need
from tfmigrate.transforms.native.slicing.inputs import Input, Inputs, default_of
from tfmigrate.transforms.native.slicing.value_paths import expression_for


class SpecPaths:
    def __init__(self, inputs: Inputs, handover: Handover) -> None:
        self.inputs, self.facts, self.files, self.handover = inputs, inputs.facts, inputs.files, handover

    def path(self, one: Input, frame: Frame) -> str:
        """Code for the spec, or for the constant that may be fed."""
        if found := self._path_from(one, frame) or self._direct(one, frame):
            return found
        needs = (
            Need(code, home, frame, partial(self._path_from, one))
            for home in self._homes(one, frame)
            for code in [self._path_from(one, home)]
            if code
        )
        if need := next(needs, None):
            return self.handover.code([need])
        raise one.node.visit.blocked("TFM304", "the step that needs this input cannot reach it", one.node.expr)

    def _homes(self, one: Input, frame: Frame) -> list[Frame]:
        """The frames that the placeholder passed through, those that led to this one first."""
        callers = [outer.frame for outer in frame.caller.ancestors()] if frame.caller else []
        trace = frame.module.body[0].trace
        node = next((node for node in one.nodes if node.visit.trace is trace), one.node)
        return [*callers, *(outer.frame for outer in node.visit.ancestors())]

    def _path_from(self, one: Input, frame: Frame) -> str | None:
        paths = (expression_for(value, frame, self._host_name) for value in one.lists or one.nodes)
        return min(filter(None, paths), key=lambda path: (not path.startswith("self."), path.count(".")), default=None)

    def _host_name(self, cell: Cell) -> str | None:
        """None for a name that only steps give a value now."""
        units, writers = self.inputs.units, [visit for _, visit, value in cell.writes if value != NONE]
        return None if all(map(units.is_moved, writers)) else self.inputs.name_of(cell)

    def _direct(self, one: Input, frame: Frame) -> str | None:
        """Its own name, where that holds one placeholder or another."""
        for write in one.writes:
            if any(outer.scope is getattr(write.cell.owner, "scope", None) for outer in frame.enclosing):
                return self.inputs.name_of(write.cell)
        return None

    def spec(self, one: Input, frame: Frame) -> str:
        path = self.path(one, frame)
        return path if one.is_placeholder else f"{self.files[frame.path].imports.support('feeds.spec_of')}({path})"

    def default(self, one: Input, frame: Frame) -> str:
        if not one.is_placeholder:
            return self.path(one, frame)
        value = default_of(one.node)
        if isinstance(value, ast.Constant):
            return repr(value.value)
        return self.path(one, frame).removesuffix("_spec") + "_default"
