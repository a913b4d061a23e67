"""Computed tensors that a run feeds. The step takes each as a parameter, in place of the statement that made it."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import Kind, Node, Run, Write, nodes_in, upstream
from tfmigrate.analysis.tensorflow.program_index import below
from tfmigrate.transforms.native.binding.bindings import Bindings
from tfmigrate.transforms.native.slicing.inputs import Input

# Their gradients do not depend on their own result, in whose place TensorFlow 1 took the fed value.
_IGNORE_THEIR_RESULT = ("multiply", "add", "subtract", "matmul", "identity", "concat", "reshape", "clip_by_value")


class Cuts:
    def __init__(self, bindings: Bindings) -> None:
        self.bindings, self.units, self.facts, self.inputs = bindings, bindings.units, bindings.facts, bindings.inputs
        self._writes: dict[Node, Write] = {}
        by_target: dict[ast.AST | None, Input] = {}
        fed = {node for run in self.facts.runs for node in run.feed.nodes}
        for write in sorted(self.facts.writes, key=lambda write: write.time):
            node = write.value
            named = (
                isinstance(write.target, ast.Name | ast.Attribute) and write.visit.statement in self.units.by_statement
            )
            is_first = named and node in fed and node not in self._writes
            if is_first and node.kind is Kind.TENSOR and self.units.is_moved(write.visit):
                self._writes[node] = write
                one = self.inputs.cuts[node] = by_target.setdefault(write.target, Input(bindings.local(write.cell)))
                one.nodes.append(node)
        for run in self.facts.runs:
            used = upstream(run.fetched, run.feed.certain)
            for node in (node for node in run.feed.nodes if node in self._writes and node in used):
                one = self.inputs.cuts[node]
                if not one.is_crossed and any(self._crosses(other, node) for other in used):
                    one.is_crossed, one.name = (
                        True,
                        bindings.files[self._writes[node].visit.frame.path].fresh(f"fed_{one.name}"),
                    )

    def write_of(self, one: Input) -> Write:
        return self._writes[one.node]

    def spares(self, write: Write, run: Run) -> bool:
        """Whether the run never needs the statement."""
        return write.value in run.feed.certain and not self.inputs.cuts[write.value].is_crossed

    def of(self, run: Run, fetched: list[Node]) -> list[Write]:
        """The assignments whose values this run feeds and needs."""
        used = upstream(fetched, run.feed.certain)
        inner = [node for node in run.feed.nodes if node in used and node.kind is not Kind.INPUT]
        for node in inner:
            write, line = self._writes.get(node), node.visit.statement.lineno
            rebound = write and len({visit for _, visit, _ in write.cell.writes if self.units.is_moved(visit)}) > 1
            if not write or rebound:
                what = "a variable" if node.kind is Kind.VARIABLE else "a tensor with no name of its own"
                raise run.visit.blocked("TFM303", f"this run feeds {what}, made on line {line}", run.call)
            if self.inputs.cuts[node].is_crossed and not self._can_be_overlaid(write, run):
                raise run.visit.blocked(
                    "TFM303", f"a gradient crosses the tensor of line {line}, which is fed", run.call
                )
        return [self._writes[node] for node in inner]

    def _can_be_overlaid(self, write: Write, run: Run) -> bool:
        """Whether it is the same to compute the tensor, and to give it the fed value once it has its name."""
        node = write.value
        is_arithmetic = isinstance(node.expr, ast.BinOp) and isinstance(node.expr.op, ast.Add | ast.Sub | ast.Mult)
        unit = self.units.owner(write.visit)
        used_early = unit is not write.visit or any(node in other.inputs for other in below(write.visit, "made"))
        holders = (w for w in below(write.visit, "writes") if w is not write and w.target and node in nodes_in(w.value))
        sources = {source for source in node.upstream() if source.kind is Kind.INPUT}
        return (
            (is_arithmetic or node.op in _IGNORE_THEIR_RESULT)
            and not used_early
            and all(isinstance(w.target, ast.Name) and w.visit is not write.visit for w in holders)
            and sources <= run.feed.certain.keys()
        )

    def _crosses(self, gradient: Node, cut: Node) -> bool:
        """TensorFlow 1 differentiated through a fed tensor as though it had been computed."""
        if gradient.op in ("gradients", "hessians"):
            sources = (event.nodes for event in self.facts.events("differentiate") if event.detail is gradient)
            wanted = [node for nodes in sources for node in nodes]
        else:
            wanted = nodes_in(*gradient.facts.get("variables", ())) if gradient.op != "apply_gradients" else []
        behind = upstream(cut.inputs, (node for node in cut.upstream() if node.op == "stop_gradient"))
        return cut in gradient.upstream() and cut.op != "stop_gradient" and any(node in behind for node in wanted)
