"""Cuts the part that some outputs need out of a record, and orders its reads and writes as TensorFlow 1 did."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import tensorflow as tf

_WRITES = re.compile(r"Assign\w*VariableOp|Resource(Sparse)?Apply|ResourceScatter|ResourceStridedSliceAssign")


class Cut:
    """The part of a record behind `fetches`, as far back as the `fed` tensors and the state that outlives a step."""

    def __init__(self, graph: tf.Graph, fetches: Sequence[Any], fed: Sequence[tf.Tensor]) -> None:
        # Inputs come before their consumers.
        self.nodes: dict[str, Any] = {}
        # The operations that make variables, iterators, queues, tables and readers. They are left out.
        self.resources: dict[str, tf.Operation] = {}
        self.definition = tf.compat.v1.GraphDef(versions=graph.graph_def_versions)
        self._collect(fetches, {tensor.name for tensor in fed})
        # What holds each fetched tensor, and what must have run.
        self.outputs = [self._output(fetch) for fetch in fetches if not isinstance(fetch, tf.Operation)]
        self.targets = [op.name for op in fetches if isinstance(op, tf.Operation) and op.name in self.nodes]
        nodes = list(self.nodes.values())
        writers = {node.name for node in nodes if _WRITES.match(node.op)}
        if any(map(_calls_functions, nodes)):
            from .trace_functions import copy_functions

            writers = copy_functions(graph, nodes, self.definition.library, _WRITES.match)
        self._order_writes(writers)

    def seeded_nodes(self) -> list[Any]:
        inner = (node for function in self.definition.library.function for node in function.node_def)
        return list(filter(is_seeded, [*self.nodes.values(), *inner]))

    def _collect(self, fetches: Sequence[Any], fed: set[str]) -> None:
        def is_given(op: tf.Operation) -> bool:
            if op.type.startswith("Placeholder") and op.outputs[0].name in fed:
                return True
            if op.outputs and op.outputs[0].dtype == tf.resource and not op.inputs and op.type != "Placeholder":
                self.resources[op.name] = op
            return op.name in self.resources

        def needed(parts: Sequence[Any]) -> Iterator[tf.Operation]:
            ops = (getattr(part, "op", part) for part in parts if part.name not in fed)
            return (op for op in ops if op.name not in seen and not is_given(op))

        seen: set[str] = set()
        stack: list[tuple[Any, Iterator[tf.Operation]]] = [(None, needed(fetches))]
        while stack:
            if op := next(stack[-1][1], None):
                if op.type == "Placeholder":
                    message = f"You must feed a value for the input '{op.name}': {op.outputs[0]}"
                    raise tf.errors.InvalidArgumentError(None, None, message)
                seen.add(op.name)
                stack.append((op, needed([*op.inputs, *op.control_inputs])))
            elif op := stack.pop()[0]:
                node = self.nodes[op.name] = op.node_def
                controls = [f"^{each.name}" for each in op.control_inputs if each.name in seen]
                node.input[:] = [*(tensor.name for tensor in op.inputs), *controls]
                node.attr.pop("_class", None)  # names operations that may not be here

    def _add(self, name: str, op: str, inputs: list[str], **types: tf.DType) -> Any:
        attr = {key: tf.compat.v1.AttrValue(type=dtype.as_datatype_enum) for key, dtype in types.items()}
        node = tf.compat.v1.NodeDef(name=f"{name}/_{len(self.nodes)}", op=op, input=inputs, attr=attr)
        self.nodes[node.name] = node
        return node

    def _output(self, tensor: tf.Tensor) -> str:
        if tensor.op.type == "VarHandleOp":  # a variable that is fetched by its name
            read = self._add("fetch", "ReadVariableOp", [tensor.name], dtype=tensor.op.get_attr("dtype"))
            return f"{self._add('fetch', 'Identity', [read.name + ':0'], T=tensor.op.get_attr('dtype')).name}:0"
        return f"{self._add('fetch', 'Identity', [tensor.name], T=tensor.dtype.base_dtype).name}:0"

    def _order_writes(self, writers: set[str]) -> None:
        """TensorFlow 1 passed a variable's own buffer around, so a value was as new as the operation that used it."""
        handles = {f"{name}:0" for name, op in self.resources.items() if op.type == "VarHandleOp"}
        writes: dict[str, list[str]] = {}
        branches: dict[str, set[str]] = {}
        for node in self.nodes.values():
            written = handles.intersection(node.input) if node.name in writers else set()
            if written and not _WRITES.match(node.op):
                branches[node.name] = written
            elif branches and node.op == "Identity":  # a branch or loop has done its writing once it has a result
                written = branches.get(node.input[0].partition(":")[0], set())
            for handle in written:
                writes.setdefault(handle, []).append(node.name)
        bits = {name: 1 << index for index, name in enumerate({name for names in writes.values() for name in names})}
        # For each node, the writes that come before it, and for each value of a written variable, its read.
        before: dict[str, int] = {}
        reads: dict[str, Any] = {}
        for node in list(self.nodes.values()) if writes else ():
            parents = [name.lstrip("^").partition(":")[0] for name in node.input]
            earlier = 0
            for parent in parents:
                earlier |= before.get(parent, 0) | bits.get(parent, 0)
            before[node.name], is_fetch = earlier, f"{node.name}:0" in self.outputs and parents[0] in reads
            if node.op == "Identity" and parents[0] in reads and not is_fetch:
                reads[node.name] = reads[parents[0]]
            elif node.op == "ReadVariableOp" and node.input[0] in writes:
                reads[node.name] = node
            else:
                for index, parent in enumerate(parents):
                    if (read := reads.get(parent)) and not node.input[index].startswith("^"):
                        unseen = (-1 if is_fetch else earlier) & ~before[read.name]
                        if missed := [f"^{name}" for name in writes[read.input[0]] if bits[name] & unseen]:
                            inputs, dtype = [read.input[0], f"^{parent}", *missed], tf.as_dtype(read.attr["dtype"].type)
                            node.input[index] = self._add(read.name, read.op, inputs, dtype=dtype).name
            for handle in writes.keys() & node.input:
                initializer = f"{handle[:-2]}/Assign"
                if initializer in writes[handle] and node.name != initializer:
                    node.input.append(f"^{initializer}")  # one variable may start from another
                    before[node.name] |= bits[initializer]
                elif node.op == "ReadVariableOp" and len(node.input) == 1:
                    for name in writes[handle]:  # TensorFlow 1 raced, and the read usually won
                        self.nodes[name].input.append(f"^{node.name}")


def is_seeded(node: Any) -> bool:
    return "seed2" in node.attr and bool(node.attr["seed"].i or node.attr["seed2"].i)


def _calls_functions(node: Any) -> bool:
    return not hasattr(tf.raw_ops, node.op) or any(each.func.name or each.list.func for each in node.attr.values())
