"""The plan: which functions are generated, what each holds, and which run calls which."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from tfmigrate.analysis.tensorflow.domain.values import Frame, Node, Run, Visit
from tfmigrate.transforms.native.binding.bindings import Usage
from tfmigrate.transforms.native.slicing.inputs import Input
from tfmigrate.transforms.native.slicing.units import Unit


@dataclass(eq=False)
class Leaf:
    """One thing that a run fetches."""

    expr: ast.expr
    path: str
    nodes: list[Node]
    # A training op, which gives None.
    valueless: bool
    # One dense tensor, as opposed to a structure.
    plain: bool
    # It gives nothing that the run site needs.
    idle: bool = False


@dataclass(eq=False)
class Routine:
    """A function that holds moved units. It is defined in `frame`, after the statement `position`."""

    frame: Frame
    items: list[Unit | Stage]
    name: str = ""
    position: ast.stmt | None = None
    # Kept on the object that the frame builds, for callers in other frames.
    published: bool = False
    # Defined above `position` instead: the run itself builds part of its graph.
    above: bool = False
    is_method: bool = False

    @property
    def scope(self) -> ast.AST:
        return self.frame.scope

    @property
    def units(self) -> list[Unit]:
        return [unit for item in self.items for unit in (item.units if isinstance(item, Stage) else [item])]

    @property
    def own_units(self) -> list[Unit]:
        return [item for item in self.items if isinstance(item, Unit)]

    @property
    def stages(self) -> list[Stage]:
        """All that it calls, itself or through others."""
        return [stage for item in self.items if isinstance(item, Stage) for stage in (*item.stages, item)]


@dataclass(eq=False)
class Stage(Routine):
    """A plain function that several steps share, or that a step in another frame needs."""

    parameters: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    repeatable: bool = False
    # It is the `call` of a script's model.
    is_call: bool = False
    # It is that of a model class, and is reached by calling the object.
    is_callable: bool = False


@dataclass(eq=False)
class Step(Routine):
    """A `tf.function`."""

    leaves: list[Leaf] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    # Every frame that it takes units from, in the first context that runs it.
    frames: dict[ast.AST, Frame] = field(default_factory=dict)
    visits: list[Visit] = field(default_factory=list)
    # Those of the run that it was made for, before other runs came to share it.
    own_visits: list[Visit] = field(default_factory=list)
    # The units that hold the value fetched last. The step exists wherever that value did.
    anchors: list[ast.stmt] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    wish: str = ""
    traced_at_once: bool = False
    # Its Python would go differently if it ran again later, so it cannot be stepped through.
    needs_its_trace: bool = False
    builds: bool = False
    is_compiled: bool = False
    # It draws random numbers under a global seed.
    draws: bool = False

    @property
    def values(self) -> list[Leaf]:
        return [leaf for leaf in self.leaves if not leaf.idle]

    def runs_before(self, unit: Unit) -> bool:
        first = unit.visits[0]
        return any(run.visit.trace is first.trace and run.visit.order < first.order for run in self.runs)


@dataclass(eq=False)
class Site:
    """A `run` or `eval` call. Without a step, it is evaluated where it stands."""

    call: ast.Call
    runs: list[Run]
    fetch: ast.expr
    leaves: list[Leaf]
    step: Step | None = None
    # Where no one step serves every context: the same site, for one context each.
    alternatives: list[Site] = field(default_factory=list)
    # Nothing looks at the result.
    discards: bool = False
    # The names that the result is unpacked into, one for each leaf.
    targets: list[ast.expr] = field(default_factory=list)
    # The expression that takes the one result of use out of the list.
    picking: ast.Subscript | None = None
    # For each context, the frame that defines the step.
    homes: list[Frame] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.runs[0].visit.frame.path

    @property
    def planned(self) -> list[Site]:
        """The sites that have a step of their own."""
        return self.alternatives or [self] * bool(self.step)

    @property
    def is_list(self) -> bool:
        return not (len(self.leaves) == 1 and self.leaves[0].expr is self.fetch)
