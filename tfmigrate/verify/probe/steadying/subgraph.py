"""What one `Session.run` executes: the variables that it uses and writes, and where their order is undefined."""

from __future__ import annotations

import re
from typing import Any, Callable, Collection, Iterable, Mapping, Sequence

import tensorflow as tf

from .draws import UNPINNED

WRITER = re.compile(r"^(Resource)?(Assign|(Sparse)?Apply|Scatter(?!Nd$)|CountUpTo|StridedSliceAssign)")
_CALLS = ("StatefulPartitionedCall", "While", "If", "Case")
_CARRIERS = ("Identity", "RefIdentity", "Switch", "RefSwitch", "Enter", "RefEnter")
_SHAPE_ONLY = ("Shape", "ShapeN", "Size", "Rank", "ZerosLike", "VariableShape", "IsVariableInitialized")
_REPEATABLE = re.compile(r"Variable|VarHandle|VarIs|RandomUniform$|TensorArray|Stack|Assert|ResourceGather|Print")
_KINKED = ("ReluGrad", "Relu6Grad", "LeakyReluGrad", "SeluGrad")


def op_of(element: Any) -> Any:
    return element if isinstance(element, tf.Operation) else element.op


def reachable(starts: Iterable[Any], neighbours: Callable[[Any], Iterable[Any]]) -> set[Any]:
    found = set(starts)
    pending = list(found)
    while pending:
        fresh = set(neighbours(pending.pop())) - found
        found |= fresh
        pending.extend(fresh)
    return found


class Subgraph:
    def __init__(self, fetches: Sequence[Any], fed: Collection[str], variables: Mapping[Any, Any]) -> None:
        """`fed` holds names of tensors. `variables` maps each variable's op to the variable."""
        self._fed, self._fetches = fed, fetches
        self.ops = self.ancestors(fetch for fetch in fetches if fetch.name not in fed)
        self.used = sorted((op for op in self.ops if op in variables), key=lambda op: op._id)
        self.initialized = [op for op in self.used if variables[op].initializer in self.ops]
        self.writers: dict[Any, list[Any]] = {}
        for op in self.ops:
            targets = op.inputs[:1] if WRITER.match(op.type) else op.inputs if op.type in _CALLS else ()
            for target in {_source(tensor.op) for tensor in targets}.intersection(self.used):
                self.writers.setdefault(target, []).append(op)
        # An optimizer's kernel also writes the slots that it is given.
        given = {tensor.op for ops in self.writers.values() for op in ops for tensor in op.inputs}
        self.written = [op for op in self.used if op in self.writers or op in given]
        self.unpinned = sorted({op.type for op in self.ops} & UNPINNED)
        self.repeatable = all(
            not op.op_def.is_stateful or WRITER.match(op.type) or _REPEATABLE.search(op.type) for op in self.ops
        )
        self.racing_reads: dict[str, Any] = {}
        self.racing_fetches: set[int] = set()
        self.racing_writes = False
        if self.writers and not self.initialized:
            self._find_races(variables)

    def _parents(self, op: Any) -> list[Any]:
        return [tensor.op for tensor in op.inputs if tensor.name not in self._fed] + list(op.control_inputs)

    def ancestors(self, elements: Iterable[Any]) -> set[Any]:
        return reachable(map(op_of, elements), self._parents)

    def only_starts(self, started: Collection[Any]) -> bool:
        """Whether all that it does is give variables their first values."""
        fetches_values = any(not isinstance(fetch, tf.Operation) for fetch in self._fetches)
        if not self.ops - set(map(op_of, self._fetches)) and not fetches_values:
            return True
        return bool(self.initialized) and not any(op in started for op in self.writers)

    def kinks(self) -> list[Any]:
        """The inputs of the ReLUs that a gradient passes through."""
        outputs = [op.inputs[1] for op in self.ops if op.type in _KINKED]
        inputs = [out.op.inputs[0] if out.op.type in ("Relu", "Relu6", "Selu") else out for out in outputs]
        return [tensor for tensor in inputs if tensor.op._control_flow_context is None and tensor.name not in self._fed]

    def _find_races(self, variables: Mapping[Any, Any]) -> None:
        children: dict[Any, list[Any]] = {op: [] for op in self.ops}
        for op in self.ops:
            for parent in self._parents(op):
                children[parent].append(op)
        bits = {op: 1 << place for place, op in enumerate({op for ops in self.writers.values() for op in ops})}
        precedes, follows = _spread(bits, self._parents), _spread(bits, children.__getitem__)
        racing, ordered = set(), set()
        for variable, writers in self.writers.items():
            mask = sum(bits[op] for op in writers)
            reads = [op for op in children[variable] if op.type in ("Identity", "ReadVariableOp")]
            users = reachable(reads, lambda op: children[op] if op.type in (*_CARRIERS, "ReadVariableOp") else ())
            users = {op for op in users - set(reads) if op.type not in _CARRIERS + _SHAPE_ONLY and op.outputs}
            loose = {op for op in users if (precedes.get(op, 0) | follows.get(op, 0)) & mask != mask}
            fed_or_fetched = {*self._fed, *(fetch.name for fetch in self._fetches)}
            if loose and not any(follows.get(op, 0) & mask for op in users):
                racing |= loose
                feedable = (op.outputs[0] for op in reads if op.graph.is_feedable(op.outputs[0]))
                self.racing_reads.update({read.name: variable for read in feedable if read.name not in fed_or_fetched})
            ordered |= users - loose
            if variables[variable].trainable and any((precedes[op] | follows[op]) & mask != mask for op in writers):
                self.racing_writes = True
        for place, fetch in enumerate(self._fetches if racing else ()):
            behind = self.ancestors([fetch])
            if behind & racing and not behind & ordered and not behind.intersection(bits):
                self.racing_fetches.add(place)

    def writing_fetches(self) -> list[Any]:
        writers = {op for ops in self.writers.values() for op in ops}
        return [fetch for fetch in self._fetches if self.ancestors([fetch]) & writers]


def _source(op: Any) -> Any:
    """The variable behind a reference, which control flow and other assignments pass along."""
    while op.inputs and (op.type in _CARRIERS or WRITER.match(op.type)):
        op = op.inputs[0].op
    return op


def _spread(bits: Mapping[Any, int], neighbours: Callable[[Any], Iterable[Any]]) -> dict[Any, int]:
    """For each op, the union of the bits that can reach it."""
    masks = dict(bits)
    pending = dict(bits)
    while pending:
        current, pending = pending, {}
        for op in current:
            for neighbour in neighbours(op):
                if masks[op] & ~masks.get(neighbour, 0):
                    pending[neighbour] = masks[neighbour] = masks.get(neighbour, 0) | masks[op]
    return masks
