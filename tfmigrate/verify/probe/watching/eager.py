"""Watches a TensorFlow 2 program: its variables, the calls of its `tf.function`s and the values that it reads."""

from __future__ import annotations

import functools
import importlib
import importlib.machinery
import itertools
import sys
from typing import Any, Callable, NamedTuple

import tensorflow as tf

from ..records.places import Places, frames, support_module
from ..steadying import ordering
from ..steadying.subgraph import WRITER
from . import traced

_ASSIGNMENTS = {
    "assign",
    "assign_add",
    "assign_sub",
    "scatter_add",
    "scatter_sub",
    "scatter_update",
    "scatter_nd_update",
}
_CONVERSIONS = ("numpy", "__array__", "__float__", "__int__", "__format__", "__bool__")


class Call(NamedTuple):
    function: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    path: str | None
    qualname: str
    place: str | None


def _module(name: str) -> Any:
    return importlib.import_module("tensorflow.python." + name)


def _wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    """`around` gets the real function, then the arguments."""
    real = getattr(owner, name)
    setattr(owner, name, functools.wraps(real)(lambda *args, **kwargs: around(real, *args, **kwargs)))


class Eager:
    """Tells `follower` what happens outside any trace."""

    def __init__(self, places: Places, follower: Any) -> None:
        self.places, self.follower = places, follower
        self._keras = importlib.import_module("keras")
        self._order = itertools.count()
        self._layers: dict[int, dict[str, Any]] = {}
        self._weights: dict[int, dict[str, Any]] = {}
        self._index: dict[int, int] = {}
        self._unlifted: dict[int, dict[str, Any] | None] = {}
        # Keeps variables and layers alive, so that their ids stay theirs.
        self._kept: list[Any] = []

    def install(self) -> None:
        functions, variables = (
            _module("eager.polymorphic_function.polymorphic_function"),
            _module("ops.resource_variable_ops"),
        )
        _wrap(variables.ResourceVariable, "__init__", self._create)
        _wrap(functions.UnliftedInitializerVariable, "__init__", self._create_in_trace)
        _wrap(functions.Function, "_initialize_uninitialized_variables", self._initialize_lifted)
        _wrap(functions.Function, "__init__", self._define)
        _wrap(functions.Function, "__call__", self._call)
        _wrap(functions.Function, "get_concrete_function", self._trace)
        _wrap(_module("eager.polymorphic_function.concrete_function").ConcreteFunction, "__call__", self._call)
        _wrap(_module("framework.ops")._EagerTensorBase, "_numpy", self._read)
        _wrap(_module("eager.context"), "set_global_seed", self._reseed)
        _wrap(tf.GradientTape, "__enter__", self._start_gradient)
        _wrap(self._keras.layers.Layer, "__init__", self._create_layer)
        _wrap(self._keras.Variable, "__init__", self._create_weight)
        _wrap(_module("autograph.impl.api"), "_convert_actual", self._convert)
        _wrap(self._keras.optimizers.Optimizer, "apply", self._apply)
        _wrap(importlib.machinery.SourceFileLoader, "exec_module", self._load)
        for owner in (variables.BaseResourceVariable, variables.ResourceVariable):
            for name in _ASSIGNMENTS.intersection(vars(owner)):
                _wrap(owner, name, self._assign)
        for name in filter(WRITER.match, dir(tf.raw_ops)):
            _wrap(tf.raw_ops, name, self._assign)

    def _at_top(self) -> bool:
        return bool(not self.follower.busy and tf.executing_eagerly() and self.follower.threads.is_watched())

    def _load(self, real: Any, loader: Any, module: Any) -> None:
        """Watches the rewrite's support code, where it does what TensorFlow 1 did inside."""
        real(loader, module)
        name = support_module(loader.path)
        if name == "calls" and hasattr(module, "direct"):
            # It converts a step's arguments, which has to wait until samples are in place.
            module.direct.tfmigrate_origin = property(lambda step: step.function)
            _wrap(module.direct, "__call__", self._call)
        elif name == "feeds" and hasattr(module, "like"):
            _wrap(module, "like", self._convert_feed)
        elif name == "initial_values" and hasattr(module, "evaluate"):
            _wrap(module, "evaluate", self._evaluate)
        elif name == "weight_store" and hasattr(getattr(module, "WeightStore", None), "initialize"):
            _wrap(module.WeightStore, "initialize", self._initialize)
        elif name in ("trace", "trace_store") and hasattr(module, "Store"):
            traced.install(module, self.follower.sessions)
        elif name == "input_queues" and hasattr(module, "input_producer"):
            module.input_producer = ordering.unshuffled(module.input_producer, self.follower.shuffles.note)

    def _initialize(self, real: Any, store: Any, variables: Any = None) -> None:
        """A variable is drawn when it is made, so the old side's first run of the initializer is over by now."""
        listed = [*store.all(), *store.space.optimizers] if variables is None else list(variables)
        real(store, [each for each in listed if not self.follower.has_just_started(self._index.get(id(each)))])

    def _evaluate(self, real: Any, tensor: Any) -> Any:
        self.follower.draws.initializing += 1
        try:
            return real(tensor)
        finally:
            self.follower.draws.initializing -= 1

    def _convert_feed(self, real: Any, model: Any, values: Any) -> Any:
        if not isinstance(model, (list, tuple)):
            values = self.follower.finder.sample(values, self.follower.position(), model)
        return real(model, values)

    def _create_layer(self, real: Any, layer: Any, *args: Any, **kwargs: Any) -> None:
        self._kept.append(layer)
        self._layers[id(layer)] = {**self._origin(), "order": next(self._order)}
        real(layer, *args, **kwargs)

    def _create_weight(self, real: Any, weight: Any, *args: Any, **kwargs: Any) -> None:
        """Keras may put off making the variable inside until its layer's `build` has returned."""
        self._kept.append(weight)
        self._weights[id(weight)] = self._with_layer({**self._origin(), "order": next(self._order)})
        real(weight, *args, **kwargs)

    def _convert(self, real: Any, *args: Any) -> Any:
        converted = real(*args)
        for line, origin in converted.ag_source_map.items():
            self.places.generated[line.filename, line.lineno] = origin.loc.filename, origin.loc.lineno
        return converted

    def _origin(self) -> dict[str, Any]:
        stack = self.places.here()
        owners = (frame.f_locals.get("self") for frame in frames() if self.places.path_of(frame.f_code.co_filename))
        classes = {kind.__name__ for owner in owners if owner is not None for kind in type(owner).__mro__}
        return {"stack": stack, "labels": self.places.labels(stack), "classes": sorted(classes)}

    def _describe(self) -> dict[str, Any] | None:
        """Who is making a variable, from the running frames. None for Keras's own counters and seeds."""
        keras, info = self._keras, {**self._origin(), "role": "weight", "primary": None, "order": next(self._order)}
        in_optimizer = False
        for frame in frames():
            owner = frame.f_locals.get("self")
            if self.places.path_of(frame.f_code.co_filename) and not isinstance(owner, keras.optimizers.Optimizer):
                break
            if isinstance(
                owner, (keras.random.SeedGenerator, keras.metrics.Metric, tf.random.Generator, tf.train.Checkpoint)
            ):
                return None
            if isinstance(owner, keras.Variable) and "name" not in info:
                info.update(self._weights.get(id(owner), {}), name=owner.path)
            if isinstance(owner, keras.optimizers.Optimizer):
                in_optimizer = True
                primary = frame.f_locals.get("reference_variable", frame.f_locals.get("owner"))
                index = self._index.get(id(primary.value if isinstance(primary, keras.Variable) else primary))
                if index is not None:
                    return {**info, "role": "slot", "primary": index}
        return None if in_optimizer else info if "name" in info else self._with_layer(info)

    def _with_layer(self, info: dict[str, Any]) -> dict[str, Any]:
        """A layer makes its weights on first use, but they belong to the line that made the layer."""
        for frame in frames():
            layer = self._layers.get(id(frame.f_locals.get("self")))
            if layer is not None and frame.f_code.co_name == "build":
                own = info["labels"][:1] if self.places.path_of(frame.f_code.co_filename) else []
                return {**info, **layer, "labels": own + layer["labels"], "classes": info["classes"] + layer["classes"]}
        return info

    def _announce(self, variable: Any, info: dict[str, Any] | None) -> None:
        if info is None:
            self.follower.on_bookkeeping(variable)
        else:
            self._kept.append(variable)
            info = {"name": variable.name.rpartition(":")[0], "exact": "name" not in info, **info}
            index = self.follower.on_variable(variable, info)
            if index is not None:
                self._index[id(variable)] = index

    def _create(self, real: Any, variable: Any, *args: Any, **kwargs: Any) -> None:
        real(variable, *args, **kwargs)
        # A traced program's variables are watched in its record.
        files = (support_module(frame.f_code.co_filename) for frame in frames())
        if not variable._in_graph_mode and kwargs.get("handle") is None and {"trace", "trace_store"}.isdisjoint(files):
            self._announce(variable, self._describe())

    def _create_in_trace(self, real: Any, variable: Any, initial_value: Any = None, **kwargs: Any) -> None:
        """Gives the variable its value now, where `tf.function` would wait for the end of the trace."""
        if not tf.compat.v1.executing_eagerly_outside_functions():
            real(variable, initial_value, **kwargs)
            return
        value = None
        if callable(initial_value):
            try:
                with tf.init_scope():
                    value = tf.convert_to_tensor(initial_value(), kwargs.get("dtype"))
            except (TypeError, ValueError):
                value = None
        real(variable, initial_value if value is None else value, **kwargs)
        info = self._describe()
        if value is not None and not tf.is_symbolic_tensor(value):
            with tf.init_scope():
                tf.raw_ops.AssignVariableOp(resource=variable.handle, value=value)
            self._announce(variable, info)
        else:
            self._unlifted[id(variable)] = info

    def _initialize_lifted(self, real: Any, function: Any, initializers: Any) -> None:
        real(function, initializers)
        for variable, _ in initializers or ():
            if id(variable) in self._unlifted:
                self._announce(variable, self._unlifted.pop(id(variable)))

    def _define(self, real: Any, function: Any, *args: Any, **kwargs: Any) -> None:
        # XLA cannot call back for a random draw.
        real(function, *args, **({**kwargs, "jit_compile": None} if "jit_compile" in kwargs else kwargs))

    def _trace(self, real: Any, function: Any, *args: Any, **kwargs: Any) -> Any:
        concrete = real(function, *args, **kwargs)
        concrete.tfmigrate_origin = function
        return concrete

    def _call(self, *everything: Any, **kwargs: Any) -> Any:
        real, function, *args = everything
        if not self._at_top():
            return real(function, *args, **kwargs)
        called, function = function, getattr(function, "tfmigrate_origin", function)
        source = _source_of(getattr(function, "python_function", None))
        code = getattr(source, "__code__", None)
        internal = source.__module__ if code else sys._getframe(2).f_globals.get("__name__", "")
        if (internal or "").startswith("tensorflow."):
            self.follower.dirty = True
            return real(called, *args, **kwargs)
        path = self.places.path_of(code.co_filename) if code else None
        place = f"{path}:{code.co_firstlineno}" if code and path else None
        call = Call(function, tuple(args), kwargs, path, getattr(source, "__qualname__", ""), place)
        return self.follower.on_call(call, functools.partial(real, called))

    def _read(self, real: Any, tensor: Any) -> Any:
        value = real(tensor)
        if self._at_top() and self._is_read_by_program():
            self.follower.on_read(value)
        return value

    def _is_read_by_program(self) -> bool:
        """Libraries also read tensors, for ends of their own."""
        frame: Any = sys._getframe(3)
        while frame.f_code.co_name in _CONVERSIONS or frame.f_globals.get("__name__", "").startswith("numpy."):
            frame = frame.f_back
        filename = frame.f_code.co_filename
        return bool(self.places.path_of(filename) or support_module(filename) == "feeds")

    def _reseed(self, real: Any, seed: Any) -> None:
        self.follower.noise.era += 1
        real(seed)

    def _start_gradient(self, real: Any, tape: Any) -> Any:
        if self._at_top():
            self.follower.settle_if_dirty()
        return real(tape)

    def _apply(self, real: Any, *args: Any, **kwargs: Any) -> Any:
        result = real(*args, **kwargs)
        if self._at_top():
            self.follower.on_update()
        return result

    def _assign(self, real: Any, *args: Any, **kwargs: Any) -> Any:
        if self._at_top():
            self.follower.dirty = True
            self.follower.activity += 1
        return real(*args, **kwargs)


def _source_of(function: Any) -> Any:
    """The function as it was written, under any decorators and bindings."""
    for name in ("__original_wrapped__", "__func__", "__wrapped__", "func"):
        inner = getattr(function, name, None)
        if inner is not None:
            return _source_of(inner)
    return function
