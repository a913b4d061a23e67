"""Calls in moved code that act, as a print, a draw or a counter does. They are made once, and later traces reuse them.

The store keeps each result. That cannot show if the first trace makes the calls in the old order, nothing else acts
before it, and no other moved code looks at what they change.
"""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    OBJECT,
    Bound,
    Cell,
    Class,
    Const,
    Container,
    Frame,
    Function,
    Host,
    Instance,
    Kind,
    Unknown,
    Value,
    Visit,
    flatten,
    library_bases_of,
)
from tfmigrate.analysis.tensorflow.models.python_calls import MESSAGE
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.units import Unit

# Of `random`, `numpy.random` or a generator. Each gives new data, and changes none of its arguments.
_DRAW = re.compile(
    r"((numpy\.)?random\.)?(rand|randn|randint|random|random_sample|normal|standard_normal|uniform|binomial|gauss"
    r"|multivariate_normal|permutation|choice|exponential|gamma|beta|poisson|RandomState|default_rng)"
)
_GENERATORS = ("RandomState", "default_rng", "Random")


class SingleCalls:
    def __init__(self, steps: Steps, is_possible: bool) -> None:
        self.steps, self.units, self.facts, self.files = steps, steps.units, steps.facts, steps.bindings.files
        self.calls: dict[ast.Call, list[Visit]] = {}
        # The visits within those calls.
        self.inside: set[Visit] = set()
        self._shared: dict[Cell, Visit] = {}
        for unit in self.units.moved if is_possible else ():
            for visit in unit.visits:
                self._search(visit)
        self.holders = {self.units.unit_of(visit) for visits in self.calls.values() for visit in visits}
        self._check_readers()

    def _search(self, visit: Visit) -> None:
        for call, reason in visit.impure:
            if isinstance(call, ast.Call) and self._is_simple(visit, call, reason):
                self.calls.setdefault(call, []).append(visit)
        for frame in visit.callees:
            if self._is_whole(visit, frame):
                assert isinstance(frame.call, ast.Call)
                self.calls.setdefault(frame.call, []).append(visit)
                self.inside.update(inner for top in frame.body for inner in top.subtree)
            elif self._is_called_directly(frame):
                for top in frame.body:
                    self._search(top)
        for inner in visit.inner:
            self._search(inner)

    def _is_called_directly(self, frame: Frame) -> bool:
        """TensorFlow may trace a callback or a layer's method another number of times."""
        if hasattr(frame.scope, "generators"):
            return True
        callees = self.facts.values(frame.call.func) if isinstance(frame.call, ast.Call) else []
        is_own = bool(callees) and all(isinstance(one, Function | Bound | Class | Instance) for one in callees)
        return is_own and not library_bases_of(frame.receiver)

    def _is_simple(self, visit: Visit, call: ast.Call, reason: str) -> bool:
        if self._is_out_of_turn(visit, call) or any(frame.call is call for frame in visit.callees):
            return False
        if reason == MESSAGE:
            return isinstance(visit.statement, ast.Expr) and visit.statement.value is call
        return bool(_DRAW.fullmatch(reason)) and _is_data(visit.values.get(call))

    def _is_out_of_turn(self, visit: Visit, call: ast.Call) -> bool:
        """In a lambda, or in the making of an optimizer, which stays with the host."""
        optimizers = {node.expr for node in visit.made if node.kind is Kind.OPTIMIZER}
        holders = self.files[visit.frame.path].ancestors(call)
        return any(isinstance(outer, ast.Lambda) or outer in optimizers for outer in holders)

    def _is_whole(self, visit: Visit, frame: Frame) -> bool:
        """A function that gives plain data, and keeps a count or the like outside all moved code."""
        call, inner = frame.call, {one for top in frame.body for one in top.subtree}
        if not isinstance(call, ast.Call) or not all(isinstance(f, Function) for f in self.facts.values(call.func)):
            return False
        if any(one.made or one.impure for one in inner) or self._is_out_of_turn(visit, call):
            return False
        for event in (event for one in inner for event in one.events):
            maker = event.detail[0] if event.action is actions.MUTATE and isinstance(event.detail, tuple) else None
            if not maker or maker.frame.scope is not frame.scope:
                return False
        writes = [write for one in inner for write in one.writes if write.target]
        outer = [write for write in writes if _maker(write.cell.owner, write.visit) not in (*inner, None)]
        if not outer or any(self.units.is_moved(_maker(w.cell.owner, w.visit) or visit) for w in outer):
            return False
        if not all(map(_is_data, (visit.values.get(call), *(w.value for w in outer if w.cell.name)))):
            return False
        self._shared.update({write.cell: write.visit for write in outer})
        return True

    def _check_readers(self) -> None:
        for call, visits in self.calls.items():
            everywhere = (v for v in self.facts.visits_of[visits[0].statement] if call in v.values)
            if any(self.units.is_moved(v) and v not in visits and v not in self.inside for v in everywhere):
                raise visits[0].blocked("TFM307", "this call acts, and TensorFlow may repeat it", call)
        for read in self.facts.reads if self._shared else ():
            cells = [read.cell, *(part.cell for part in read.parts if isinstance(part, Container))]
            writer = next((self._shared[cell] for cell in cells if cell in self._shared), None)
            is_later = read.visit.is_outsiders or isinstance(read.expr, ast.alias)
            if writer and read.visit not in self.inside and not is_later:
                cause = "this changes what other code reads, and would do so at another moment"
                raise writer.blocked("TFM307", cause, advice="Move this out of the code that computes tensors.")

    def check_order(self) -> None:
        """For use once it is settled which steps are traced at once."""
        for trace in self.facts.traces if self.calls else ():
            visits = (v for unit in self.holders if unit for v in unit.visits if v.trace is trace)
            timed = [(v, min(self._traces(v), default=())) for v in sorted(visits, key=lambda visit: visit.order)]
            acting = [v for v in trace.visits if v.impure and not self.units.is_moved(v)]
            late = [v for v, at in timed if not at or any(_is_between(v, other, at[0]) for other in acting)]
            late += [b for (a, first), (b, second) in pairwise(timed) if second < first and not a.excludes(b)]
            for visit in late:
                cause = "this prints or draws, and a step would do so at another moment"
                raise visit.blocked("TFM311", cause)

    def _traces(self, visit: Visit) -> Iterator[tuple[int, bool, int, int]]:
        """When each step that is traced at once gets to a unit."""
        unit: Unit = self.units.by_statement[visit.statement]
        around = set(visit.ancestors())
        for number, step in enumerate(self.steps.all):
            if step.traced_at_once and step.position and unit in step.units:
                for at in (at for at in self.facts.visits_of[step.position] if at.frame is visit.frame):
                    if all(outer in around or isinstance(outer.statement, ast.With) for outer in [*at.ancestors()][1:]):
                        yield at.ends[0], not step.builds, number, step.units.index(unit)

    def rewrite(self) -> None:
        for call, visits in self.calls.items():
            file = self.files[visits[0].frame.path]
            method = "first_time" if (call, MESSAGE) in visits[0].impure else "once"
            file.replace(call.func, f"{file.store}.{method}({{0}})", call.func)


def is_generator(root: object) -> bool:
    """Only its own methods change one, and each of those is a single call or is refused."""
    return isinstance(root, tuple) and isinstance(root[1], ast.Call) and label(root[1]) in _GENERATORS


def _is_between(first: Visit, other: Visit, end: int) -> bool:
    return first.order < other.order < end and not other.excludes(first)


def _maker(owner: object, writer: Visit) -> Visit | None:
    """The statement that made what a write changes. None for the writer's own locals."""
    if isinstance(owner, Frame):
        return None if owner is writer.frame else owner.body[0]
    assert isinstance(owner, Container | Instance)
    return owner.made_by


def _is_data(value: Value | None) -> bool:
    parts = flatten(value) if value else [Unknown()]
    return all(type(part) in (Const, Host) and OBJECT not in getattr(part, "roots", ()) for part in parts)
