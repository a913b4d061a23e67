"""One set of values for a record's variables, iterators, queues and tables, and the functions that work on them."""

import collections
import contextlib
import functools
import threading
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from .trace_cuts import Cut, copy_functions
from .trace_streams import Streams

Feed = Iterable[tuple[Any, Any]]
Join = Callable[[Iterator[Any]], Any]

eagerly = tf.__internal__.eager_context.eager_mode
_PLAIN = (tf.Tensor, tf.Operation)
_SlicesValue = collections.namedtuple("IndexedSlicesValue", ["values", "indices", "dense_shape"])  # type: ignore[name-match]


def _slices(slices: tf.IndexedSlices) -> list[Any]:
    return [part for part in (slices.values, slices.indices, slices.dense_shape) if part is not None]


# For each kind of value that stands for several tensors: how it is fetched, and how it is fed.
_COMPOSITES: dict[type, tuple[Any, Any]] = {
    tf.SparseTensor: (
        lambda x: ([x.indices, x.values, x.dense_shape], lambda parts: tf.compat.v1.SparseTensorValue(*parts)),
        lambda x, value: zip([x.indices, x.values, x.dense_shape], value, strict=True),
    ),
    tf.IndexedSlices: (
        lambda x: (_slices(x), lambda parts: _SlicesValue(*[*parts, None][:3])),
        lambda x, value: zip(_slices(x), value, strict=False),
    ),
    tf.RaggedTensor: (
        lambda x: ([x.values, x.row_splits], lambda parts: tf.compat.v1.ragged.RaggedTensorValue(*parts)),
        lambda x, value: [(x.values, value.values), (x.row_splits, value.row_splits)],
    ),
}


def register_composite(
    tensor_type: type, fetch_function: Any, feed_function: Any = None, feed_function_for_partial_run: Any = None
) -> None:
    """Lets a class of the program's own be an output or an input of a step."""
    _COMPOSITES[tensor_type] = fetch_function, feed_function


def taken_apart(outputs: Any, leaves: list[Any]) -> Join:
    """Adds the tensors and operations in a structure to `leaves`. Returns what puts their values in that structure."""
    kind = type(outputs)
    if not isinstance(outputs, _PLAIN):
        if isinstance(outputs, list | tuple):
            joins, make = [taken_apart(part, leaves) for part in outputs], getattr(kind, "_make", kind)
            return lambda values: make([join(values) for join in joins])
        if isinstance(outputs, Mapping):
            named = {key: taken_apart(part, leaves) for key, part in outputs.items()}
            factory = [outputs.default_factory] if isinstance(outputs, collections.defaultdict) else []
            return lambda values: kind(*factory, [(key, join(values)) for key, join in named.items()])
        for composite, (fetch, _) in _COMPOSITES.items():
            if isinstance(outputs, composite):
                parts, whole = fetch(outputs)
                join = taken_apart(list(parts), leaves)
                return lambda values: whole(join(values))
    leaves.append(outputs)
    return next


def flat_feed(feed: Feed) -> Iterator[tuple[Any, Any]]:
    for key, value in feed:
        if isinstance(key, tf.Tensor):
            yield key, value
        elif isinstance(key, tf.SparseTensor) and isinstance(value, tf.SparseTensor):
            yield from flat_feed([(key, (value.indices, value.values, value.dense_shape))])
        elif isinstance(key, tuple):  # the state of a recurrent cell
            yield from flat_feed(zip(key, value, strict=True))
        elif split := next((split for kind, (_, split) in _COMPOSITES.items() if isinstance(key, kind)), None):
            yield from flat_feed(split(key, value))
        else:
            yield key, value


class Store:
    def __init__(self, graph: tf.Graph, made: Callable[[keras.Variable], None]) -> None:
        self.graph, self._made = graph, made
        # By the name of the recorded operation.
        self.variables: dict[str, tf.Variable] = {}
        self._handles: dict[str, tf.Tensor] = {}
        self._streams = Streams(graph)
        self._functions: dict[tuple[Any, ...], _Function] = {}
        self._queues: list[Callable[[], Any]] = []
        self._name, self._lock = uuid.uuid4().hex, threading.RLock()

    def execute(self, outputs: Any, feed: Feed, as_numpy: bool) -> Any:
        """Every step runs through here. It runs at once, unless it is being traced into a `tf.function`."""
        leaves: list[Any] = []
        join, pairs = taken_apart(outputs, leaves), list(flat_feed(feed))
        function = self.function(leaves, [key for key, _ in pairs])
        is_traced = not as_numpy and tf.inside_function() and tf.compat.v1.executing_eagerly_outside_functions()
        with contextlib.nullcontext() if is_traced or tf.executing_eagerly() else eagerly():
            results = self.call(function, function.arguments([value for _, value in pairs]))
        return join(iter([None if r is None else r.numpy() for r in results] if as_numpy else results))

    def call(self, function: "_Function", arguments: list[tf.Tensor]) -> list[Any]:
        """A tensor for each of `function.fetches`, or None for an operation, given one for each of `function.fed`."""
        results = iter(function.concrete(*arguments) or ())
        return [next(results) if has_value else None for has_value in function.has_values]

    def function(self, outputs: list[Any], inputs: list[Any]) -> "_Function":
        key = (len(inputs), *[part if type(part) is str else id(part) for part in outputs + inputs])
        if key not in self._functions:
            with self._lock, eagerly():
                if key not in self._functions:
                    function = _Function(self.graph, outputs, inputs)
                    function.concrete = self._concrete(function.fetches, function.fed)
                    self._functions[key] = function
        return self._functions[key]

    def own_variables(self) -> None:
        """Gives every recorded variable its Keras variable, used or not."""
        with self._lock, eagerly():
            self._own([op for op in self.graph.get_operations() if op.type == "VarHandleOp"])

    def close(self) -> None:
        """Frees the threads that wait at a queue."""
        for close in self._queues:
            close()

    def _concrete(self, fetches: list[Any], fed: list[tf.Tensor]) -> Any:
        cut = Cut(self.graph, fetches, fed)
        streams = self._streams.share(cut)
        for node in cut.nodes.values():
            if "shared_name" in node.attr:  # a reference variable or the like, from an old file
                self._claim(node)
        graph_def = cut.graph_def
        graph_def.node.extend(cut.nodes.values())
        self._own(list(cut.resources.values()))
        used = {name if ":" in name else f"{name}:0" for node in graph_def.node for name in node.input}
        # A fed variable has that value for the one step.
        stand_ins = {t.name: tf.Variable(tf.zeros(spec.shape, spec.dtype)) for t in fed if (spec := _variable_spec(t))}
        variables = {f"{name}:0": self.variables[name] for name in cut.resources if name in self.variables}
        variables |= streams | stand_ins

        def replay(*values: tf.Tensor) -> list[tf.Tensor]:
            given = {f"{name}:0": self._handles[name] for name in cut.resources}
            for name, variable in variables.items():
                tf.compat.v1.get_default_graph().watch_variable(variable)
                given[name] = variable.handle
            for tensor, value in zip(fed, values, strict=True):
                if tensor.name in stand_ins:
                    with tf.control_dependencies([stand_ins[tensor.name].assign(value, read_value=False)]):
                        value = tf.identity(given[tensor.name])
                given[tensor.name] = value
            given = {name: tf.convert_to_tensor(value) for name, value in given.items() if name in used}
            found = tf.graph_util.import_graph_def(graph_def, given, cut.outputs + cut.targets, name="step") or []
            graph_def.Clear()
            # They run even where the step is part of a function that does not use its results.
            tf.compat.v1.get_default_graph().control_outputs.extend(getattr(part, "op", part) for part in found)
            return found[: len(cut.outputs)]

        concrete = tf.compat.v1.wrap_function(replay, [spec_of(tensor) for tensor in fed], name="step")
        concrete.state = list(variables.values())
        return concrete

    def _own(self, ops: list[tf.Operation]) -> None:
        """Each resource is made once, outside the steps, so that they all share it."""
        if not (ops := [op for op in ops if op.name not in self._handles]):
            return
        maker = tf.compat.v1.wrap_function(lambda: [self._make(op) for op in ops], [])
        trainable = {variable.name for variable in self.graph.get_collection("trainable_variables")}
        for op, handle in zip(ops, maker(), strict=True):
            self._handles[op.name] = handle
            if "Queue" in op.type:  # at the latest when Python ends
                self._queues.append(weakref.finalize(self, _close, handle))
            elif op.type == "VarHandleOp":
                self.variables[op.name] = self.variable(op, handle, f"{op.name}:0" in trainable)
            weakref.finalize(self.variables.get(op.name, self), _destroy, handle).atexit = False

    def _make(self, op: tf.Operation) -> tf.Tensor:
        node, graph = op.node_def, tf.compat.v1.get_default_graph()
        node.attr.pop("_class", None)
        if op.type != "OneShotIterator":
            self._claim(node)
            with tf.device(op.device):
                return graph.create_op(op.type, [], attrs=dict(node.attr)).outputs[0]
        # It refuses a shared name, so an ordinary iterator takes its place.
        kinds = {key: op.get_attr(key) for key in ("output_types", "output_shapes")}
        call = tf.compat.v1.NodeDef(
            name="dataset", op="StatefulPartitionedCall", attr={"f": node.attr["dataset_factory"]}
        )
        call.attr["Tin"].list.SetInParent()
        call.attr["Tout"].list.type.append(tf.variant.as_datatype_enum)
        part = tf.compat.v1.GraphDef(node=[call], versions=self.graph.graph_def_versions)
        copy_functions(self.graph, list(part.node), part.library)
        handle = tf.raw_ops.IteratorV2(shared_name=f"{self._name}/{op.name}", container="", **kinds)
        (dataset,) = tf.graph_util.import_graph_def(part, None, ["dataset:0"])
        graph.control_outputs.append(tf.raw_ops.MakeIterator(dataset=dataset, iterator=handle))
        return handle

    def _claim(self, node: Any) -> None:
        shared = "" if node.op == "VarHandleOp" else node.attr["shared_name"].s.decode()
        node.attr["shared_name"].s = f"{self._name}/{shared or node.name}".encode()

    def variable(self, op: tf.Operation, handle: tf.Tensor, trainable: bool) -> tf.Variable:
        """The one place where a recorded variable gets its own. As in TensorFlow 1, it has no value yet."""
        shape, dtype = tf.TensorShape(op.get_attr("shape")), op.get_attr("dtype")
        variable = _variable_class()(handle=handle, shape=shape, dtype=dtype, trainable=trainable, name=op.name)
        if shape.is_fully_defined():
            *scopes, name = op.name.split("/")
            with contextlib.ExitStack() as stack:
                for scope in scopes:
                    stack.enter_context(keras.name_scope(scope))
                self._made(keras.Variable(variable, dtype=dtype.name, trainable=trainable, name=name))
        return variable


class _Function:
    """What a list of outputs and inputs means in the record, and the function that was cut for them."""

    def __init__(self, graph: tf.Graph, outputs: list[Any], inputs: list[Any]) -> None:
        self._kept = outputs, inputs  # the cache knows them by their ids
        self.concrete: Any = None
        self.fetches = [element(graph, output) for output in outputs]
        self.has_values = [isinstance(fetch, tf.Tensor) for fetch in self.fetches]
        given = [key.handle if hasattr(key, "handle") else element(graph, key) for key in inputs]
        # A tensor that is given twice has the later value.
        self._places = list({tensor: index for index, tensor in enumerate(given)}.values())
        self.fed = [given[index] for index in self._places]
        self._specs = [spec_of(tensor) for tensor in self.fed]
        self._types = [spec.dtype.as_numpy_dtype for spec in self._specs]
        self._fitting: list[Any] = [None] * len(self.fed)
        for tensor in self.fed:
            if not graph.is_feedable(tensor):
                raise ValueError(f"Tensor {tensor} may not be fed.")

    def arguments(self, values: list[Any]) -> list[tf.Tensor]:
        tensors = []
        for index, place in enumerate(self._places):
            value, spec = values[place], self._specs[index]
            if type(value) is not np.ndarray and isinstance(value, tf.Tensor | tf.Variable | keras.Variable):
                value = tensor = tf.cast(value, spec.dtype)
            else:
                value = np.asarray(value, self._types[index])
                tensor = tf.constant(value, spec.dtype)
            if self._fitting[index] is None or value.shape != self._fitting[index]:
                if not spec.shape.is_compatible_with(value.shape):
                    wanted = f"'{self.fed[index].name}', which has shape {spec.shape}"
                    raise ValueError(f"Cannot feed a value of shape {value.shape} for {wanted}.")
                self._fitting[index] = value.shape
            tensors.append(tensor)
        return tensors


def element(graph: tf.Graph, part: Any) -> Any:
    """The tensor or operation that is meant. TensorFlow 1 called a variable's value `name/read`."""
    if isinstance(part, str) and part.endswith("/read:0"):
        with contextlib.suppress(KeyError):
            return graph.as_graph_element(part)
        part = part.replace("/read:0", ":0")
    return graph.as_graph_element(part)


def spec_of(tensor: tf.Tensor) -> tf.TensorSpec:
    return _variable_spec(tensor) or tf.TensorSpec(tensor.shape, tensor.dtype.base_dtype)


def _variable_spec(tensor: tf.Tensor) -> tf.TensorSpec | None:
    op = tensor.op
    return tf.TensorSpec(op.get_attr("shape"), op.get_attr("dtype")) if op.type == "VarHandleOp" else None


def _close(queue: tf.Tensor) -> None:
    with eagerly(), contextlib.suppress(tf.errors.NotFoundError):
        tf.raw_ops.QueueCloseV2(handle=queue, cancel_pending_enqueues=True)


def _destroy(handle: tf.Tensor) -> None:
    with eagerly():
        tf.raw_ops.DestroyResourceOp(resource=handle, ignore_lookup_error=True)


@functools.cache
def _variable_class() -> Any:
    """Unlike `tf.Variable`, the class of what it makes takes a handle."""
    return type(tf.Variable(0.0))
