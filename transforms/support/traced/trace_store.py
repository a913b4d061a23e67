"""One set of values for a record's variables, iterators, queues and tables, and the functions that work on them."""

import collections
import contextlib
import functools
import re
import threading
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ..steps.additions import check_recorded
from .trace_cuts import Cut

Feed = Iterable[tuple[Any, Any]]
Join = Callable[[Iterator[Any]], Any]

eagerly = tf.__internal__.eager_context.eager_mode
_PLAIN = (tf.Tensor, tf.Operation, tf.Variable, str)
# A variable's value, and the result of `map_fn` or `scan`.
_RENAMED = {r"/read:0$": ":0", r"TensorArrayStack(_\d+)?/TensorArrayGatherV3": r"TensorArrayV2Stack\1/TensorListStack"}
# Unlike `tf.Variable`, the class of what it makes takes a handle.
_variable_class = functools.cache(lambda: type(tf.Variable(0.0)))
_WITH_QUEUES = True


def left_out(*_: Any) -> Any:
    raise AttributeError("This copy holds only what the project used. Run `tfmigrate rewrite` again to add this.")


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
        if fetch := _converters(outputs)[0]:
            parts, whole = fetch(outputs)
            join = taken_apart(list(parts), leaves)
            return lambda values: whole(join(values))
    leaves.append(outputs)
    return next


def flat_feed(feed: Feed) -> Iterator[tuple[Any, Any]]:
    for key, value in feed:
        if isinstance(key, tuple):  # the state of a recurrent cell
            yield from flat_feed(zip(key, value, strict=True))
        elif not isinstance(key, _PLAIN) and (split := _converters(key)[1]):
            yield from flat_feed(split(key, value))
        else:
            yield key, value


def _converters(composite: Any) -> tuple[Any, Any]:
    from .trace_composites import converters

    return converters(composite)


class Store:
    """One set of values for a record's state, and the functions that work on it."""

    def __init__(self, graph: tf.Graph, made: Callable[[keras.Variable], None]) -> None:
        self.graph, self._made = graph, made
        # By the name of the recorded operation.
        self.variables: dict[str, tf.Variable] = {}
        self._handles: dict[str, tf.Tensor] = {}
        self._streams: dict[Any, Any] = {}
        self._functions: dict[tuple[Any, ...], _Function] = {}
        if _WITH_QUEUES:
            self._queues: list[Callable[[], Any]] = []
        self._checked = 0
        self._name, self._lock = uuid.uuid4().hex, threading.RLock()

    def execute(self, outputs: Any, feed: Feed, as_numpy: bool) -> Any:
        """Every step runs through here. It runs at once, unless it is being traced into a `tf.function`."""
        leaves: list[Any] = []
        join, pairs = taken_apart(outputs, leaves), list(flat_feed(feed))
        function = self.function(leaves, [key for key, _ in pairs])
        is_traced = not as_numpy and tf.inside_function() and tf.compat.v1.executing_eagerly_outside_functions()
        with contextlib.nullcontext() if is_traced or tf.executing_eagerly() else eagerly():
            tensors = function.concrete(*function.arguments([value for _, value in pairs])) or ()
        results = iter([tensor.numpy() for tensor in tensors] if as_numpy else tensors)
        return join(iter([next(results) if has_value else None for has_value in function.has_values]))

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

    def close_queues(self) -> None:
        """Frees the threads that wait at a queue."""
        for close in self._queues:
            close()

    def _concrete(self, fetches: list[Any], fed: list[tf.Tensor]) -> Any:
        recorded = self.graph.get_collection("variables")
        check_recorded(recorded[self._checked :])
        self._checked = len(recorded)
        cut, streams = Cut(self.graph, fetches, fed), {}
        if cut.seeded_nodes():
            from .trace_streams import share_streams

            streams = share_streams(self.graph, cut, self._streams)
        for node in cut.nodes.values():
            if "shared_name" in node.attr:  # a reference variable or the like, from an old file
                self._claim(node)
        graph_def = cut.definition
        graph_def.node.extend(cut.nodes.values())
        self._own(list(cut.resources.values()))
        used = {name if ":" in name else f"{name}:0" for node in graph_def.node for name in node.input}
        # A fed variable has that value for the one step.
        specs = {tensor.name: spec_of(tensor) for tensor in fed if tensor.op.type == "VarHandleOp"}
        stand_ins = {name: tf.Variable(tf.zeros(spec.shape, spec.dtype)) for name, spec in specs.items()}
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
            tf.compat.v1.get_default_graph().control_outputs.extend({getattr(part, "op", part): 0 for part in found})
            return found[: len(cut.outputs)]

        concrete = tf.compat.v1.wrap_function(replay, [spec_of(tensor) for tensor in fed], name="step")
        concrete.state = list(variables.values())
        return concrete

    def _own(self, ops: list[tf.Operation]) -> None:
        """Each resource is made once, outside the steps, so that they all share it."""
        if not (ops := [op for op in ops if op.name not in self._handles]):
            return
        maker = tf.compat.v1.wrap_function(lambda: [self._make(op) for op in ops], [])
        trainable = {each.name for each in self.graph.get_collection(tf.compat.v1.GraphKeys.TRAINABLE_VARIABLES)}
        for op, handle in zip(ops, maker(), strict=True):
            self._handles[op.name] = handle
            if "Queue" in op.type:
                if not _WITH_QUEUES:
                    left_out()
                else:
                    self._queues.append(weakref.finalize(self, _close, handle))  # at the latest when Python ends
            elif op.type == "VarHandleOp":
                self.variables[op.name] = self.variable(op, handle, f"{op.name}:0" in trainable)
            weakref.finalize(self.variables.get(op.name, self), _destroy, handle).atexit = False

    def _make(self, op: tf.Operation) -> tf.Tensor:
        if op.type == "OneShotIterator":
            from .trace_iterators import started_iterator

            return started_iterator(op, f"{self._name}/{op.name}")
        node = op.node_def
        node.attr.pop("_class", None)
        self._claim(node)
        with tf.device(op.device):
            return tf.compat.v1.get_default_graph().create_op(op.type, [], attrs=dict(node.attr)).outputs[0]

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
                tensor = tf.constant(value, tf.string) if value.dtype == object else tf.constant(value)
            if self._fitting[index] is None or value.shape != self._fitting[index]:
                if not spec.shape.is_compatible_with(value.shape):
                    wanted = f"'{self.fed[index].name}', which has shape {spec.shape}"
                    raise ValueError(f"Cannot feed a value of shape {value.shape} for {wanted}.")
                self._fitting[index] = value.shape
            tensors.append(tensor)
        return tensors


def element(graph: tf.Graph, part: Any) -> Any:
    """The tensor or operation that is meant, perhaps by the name that TensorFlow 1 gave it."""
    for old, new in _RENAMED.items() if isinstance(part, str) else ():
        if re.search(old, part):
            with contextlib.suppress(KeyError):
                return graph.as_graph_element(part)
            part = re.sub(old, new, part)
    return graph.as_graph_element(part)


def spec_of(tensor: tf.Tensor) -> tf.TensorSpec:
    if tensor.op.type == "VarHandleOp":
        return tf.TensorSpec(tensor.op.get_attr("shape"), tensor.op.get_attr("dtype"))
    return tf.TensorSpec(tensor.shape, tensor.dtype.base_dtype)


def _close(queue: tf.Tensor) -> None:
    with eagerly(), contextlib.suppress(tf.errors.NotFoundError):
        tf.raw_ops.QueueCloseV2(handle=queue, cancel_pending_enqueues=True)


def _destroy(handle: tf.Tensor) -> None:
    with eagerly():
        tf.raw_ops.DestroyResourceOp(resource=handle, ignore_lookup_error=True)
