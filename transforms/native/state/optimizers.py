"""Optimizers are made once, where they stood, even if the line that made them moves."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import Instance, Kind, Node
from tfmigrate.analysis.tensorflow.models.tf_loops import is_traced
from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.slicing.units import Unit, computed_rate

_GENERIC = frozenset({"train", "op", "step", "opt", "optimizer", "optim", "solver", "update", "minimize", "trainer"})
_REPEATING = (ast.For, ast.While, ast.Lambda, ast.ListComp, ast.DictComp, ast.GeneratorExp, ast.FunctionDef, ast.IfExp)


class Optimizers:
    def __init__(self, bindings: Bindings) -> None:
        self.bindings, self.units, self.facts, self.files = bindings, bindings.units, bindings.facts, bindings.files
        self.nodes = list(
            {node.expr: node for node in self.facts.of_kind(Kind.OPTIMIZER) if node.op != "given"}.values()
        )
        # The calls that have become stock Keras optimizers, and the names of those that were given one.
        self.stock: set[ast.AST] = set()
        self.names: dict[ast.AST, str] = {}
        self.hoisted = {node.expr: unit for node in self.nodes if (unit := self._hoistable(node))}
        # Those that helpers make while they are traced keep their state in the store, by name.
        self.traced = {n.expr for n in self.nodes if n.expr not in self.hoisted and self._is_traced(n)}
        for node in self.nodes:
            settings = [n for n in _settings(node) if n.varies_per_run and n.kind is not Kind.VARIABLE]
            unit = self.units.unit_of(node.visit)
            rate = computed_rate(self.facts, node.expr) if node.expr in self.hoisted or (unit and unit.rate) else None
            if node.expr not in self.traced and set(settings) - set(self.facts.nodes_at(rate)):
                raise node.visit.blocked(
                    "TFM304",
                    "this optimizer has a setting that only a step can compute",
                    node.expr,
                    advice="Give the optimizer a number or a variable for it.",
                )

    def _is_traced(self, node: Node) -> bool:
        unit = self.units.unit_of(node.visit)
        return bool(unit and unit.moved and not unit.rate) or is_traced(node.visit)

    def _hoistable(self, node: Node) -> Unit | None:
        """The moved statement that makes this optimizer once, by itself."""
        unit = self.units.by_statement.get(node.visit.statement)
        if unit is None or not unit.moved or unit.rate:
            return None
        file = self.files[unit.path]
        between = [outer for outer in file.ancestors(node.expr) if unit.statement in file.ancestors(outer)]
        used = isinstance(file.parents[node.expr], ast.Attribute)
        return unit if used and not any(isinstance(outer, _REPEATING) for outer in between) else None

    def rewrite(self, registered: bool) -> None:
        """`registered` optimizers are known to the store, which savers and initializers ask."""
        for node in self.nodes:
            call, file = node.expr, self.files[node.visit.frame.path]
            assert isinstance(call, ast.Call)
            rate = None if call in self.traced else computed_rate(self.facts, call)
            if rate and call not in self.hoisted:
                self._leave_rate_to_steps(file, self.units.by_statement[node.visit.statement], rate)
            elif rate:
                self._pass_rate(file, self.hoisted[call], call, rate)
            if registered or call in self.traced:
                file.replace(call, f"{file.store}.add_optimizer({{0}})", call)
            if unit := self.hoisted.get(call):
                self._hoist(file, unit, call)
            elif isinstance(node.visit.statement, ast.Assign) and node.visit.statement.value is call:
                self.names[call] = file.code(node.visit.statement.targets[0])

    def _hoist(self, file: File, unit: Unit, call: ast.Call) -> None:
        name = self.names[call] = self._name(file, unit)
        file.insert_before(unit.statement, f"{name} = {file.code(call)}")
        file.kept.add(unit.statement)
        self.bindings.usage(unit).overrides[call] = name

    def _pass_rate(self, file: File, unit: Unit, call: ast.Call, rate: ast.expr) -> None:
        applying = file.parents[file.parents[call]]
        assert isinstance(applying, ast.Call)
        file.change_arguments(applying, add=[f"learning_rate={file.code(rate, self.bindings.usage(unit).overrides)}"])
        _leave_out(file, call, rate)

    def _name(self, file: File, unit: Unit) -> str:
        words = label(unit.statement).split("_")
        own = "_".join(word for word in words if word and word.lower() not in _GENERIC)
        kind = self.facts.made_at[next(c for c, u in self.hoisted.items() if u is unit)][0].op.rpartition(".")[2]
        wishes = [
            f"{own}_optimizer" if own and len(self.nodes) > 1 else "optimizer",
            "optimizer",
            kind.lower().removesuffix("optimizer").replace("gradientdescent", "sgd"),
        ]
        frame = unit.visits[0].frame
        name = next(
            (wish for wish in wishes[:1] if self.bindings.is_vacated(file, wish) and wish != label(unit.statement)),
            None,
        )
        if (
            name is None
            and wishes[0] == label(unit.statement)
            and self.bindings.is_vacated(file, wishes[0])
            and not self._is_read(unit)
        ):
            name = wishes[0]
        name = self.bindings.claim(file, name) if name else file.fresh(*wishes)
        owner = frame.cells[next(iter(frame.cells))].name if isinstance(frame.receiver, Instance) else None
        return f"{owner}.{name}" if owner else name

    def _is_read(self, unit: Unit) -> bool:
        """Whether other moved code uses the training op's name, which then stays a local."""
        moved = (visit for other in self.units.moved for visit in other.visits)
        return any(set(unit.visits) & read.writers for visit in moved for read in self.units.outer_reads(visit))

    def _leave_rate_to_steps(self, file: File, unit: Unit, rate: ast.expr) -> None:
        assert isinstance(unit.statement, ast.Assign)
        usage = self.bindings.usage(unit)
        unit.step_code = f"{file.code(unit.statement.targets[0])}.learning_rate = {file.code(rate, usage.overrides)}"
        assert isinstance(unit.statement.value, ast.Call)
        _leave_out(file, unit.statement.value, rate)


def _leave_out(file: File, call: ast.Call, rate: ast.expr) -> None:
    """The arguments that followed the rate go by name."""
    names = list(catalog.tf1_parameters(relative(source_of(file.tree).callee(call))))
    later = call.args[1:]
    if len(names) < len(call.args) or any(isinstance(given, ast.Starred) for given in later) or not names:
        file.substitute(rate, "None")
    else:
        named = [f"{name}={file.code(given)}" for name, given in zip(names[1:], later, strict=False)]
        file.change_arguments(call, drop=[rate, *later], add=named)


def _settings(optimizer: Node) -> list[Node]:
    return [value for value in optimizer.facts.arguments.all() if isinstance(value, Node)]
