"""Calls a `tf.function` with little overhead, and keeps it working under `tf.config.run_functions_eagerly(True)`."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from ..state.variables import active_store
from .additions import summaries_need_a_writer
from .feeds import like


class direct:
    """Converts and checks the arguments as a feed did, and calls the concrete function, which saves a look-up."""

    def __init__(self, function: Any) -> None:
        self.function, self.python_function = function, function.python_function
        self.input_signature = function.input_signature or ()
        self.concrete: Any = None
        self._tracer = store.tracer() if (store := active_store()) else None
        # For each argument, the shape of the last array that passed the check.
        self._fitting: dict[int, tuple[int, ...]] = {}

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is not None:
            vars(instance)[self.name] = type(self)(self.function.__get__(instance, owner))
        return self if instance is None else vars(instance)[self.name]

    @functools.cached_property
    def _in_place(self) -> Any:
        """Runs a function under the weight store's names as they were the first time."""
        return active_store().repeatable(lambda function, *args: function(*args))

    def _trace_in_store(self) -> Any:
        trace = functools.partial(self._in_place, self.function.get_concrete_function)
        return self._tracer(trace) if self._tracer else trace()

    def get_concrete_function(self) -> Any:
        if self.concrete is None:
            with summaries_need_a_writer():
                self.concrete = self._trace_in_store() if active_store() else self.function.get_concrete_function()
        return self.concrete

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) < len(self.input_signature):
            later = self._parameters[len(args) :]
            args += tuple(kwargs.pop(p.name) if p.default is p.empty else kwargs.pop(p.name, p.default) for p in later)
        if kwargs:
            raise TypeError(f"The step takes no argument {', '.join(kwargs)}.")
        tensors = [like(spec, value) for spec, value in zip(self.input_signature, args, strict=True)]
        for index, (spec, value) in enumerate(zip(self.input_signature, args, strict=True)):
            is_array = type(value) is np.ndarray and type(spec) is tf.TensorSpec
            if not is_array or self._fitting.get(index) != value.shape:
                _check_shapes(spec, tensors[index])
                self._fitting.update({index: value.shape} if is_array else {})
        if tf.config.functions_run_eagerly() and tf.executing_eagerly():
            return self._step_through(tensors)
        return self.get_concrete_function()(*tensors)

    @functools.cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        return [p for p in inspect.signature(self.python_function).parameters.values() if p.name != "self"]

    def _step_through(self, tensors: list[Any]) -> Any:
        """`tf.gradients` needs a trace, so a tape stands in for it meanwhile."""

        def gradients(ys: Any, xs: Any, grad_ys: Any = None, **_: Any) -> Any:
            sources = tf.nest.flatten(xs)
            return tape.gradient(tf.nest.flatten(ys), sources, grad_ys if grad_ys is None else tf.nest.flatten(grad_ys))

        store = active_store()
        symbolic, tf.gradients = tf.gradients, gradients
        try:
            with tf.GradientTape(persistent=True) as tape:
                tape.watch([t for t in tf.nest.flatten(tensors) if isinstance(t, tf.Tensor) and t.dtype.is_floating])
                if store:
                    with store.collecting():
                        return self._in_place(self.function, *tensors)
                return self.function(*tensors)
        finally:
            tf.gradients = symbolic


def _check_shapes(specs: Any, tensors: Any) -> None:
    """A concrete function takes a tensor of any shape, and may broadcast it."""
    for spec, tensor in zip(tf.nest.flatten(specs), tf.nest.flatten(tensors), strict=False):
        if type(spec) is tf.TensorSpec and not spec.shape.is_compatible_with(tensor.shape):
            raise ValueError(f"The step takes a value of shape {spec.shape}, but got one of shape {tensor.shape}.")


class always_traced(direct):
    """For a step that has to see the program's names as they were when it was traced."""

    def _step_through(self, tensors: list[Any]) -> Any:
        return self.get_concrete_function()(*tensors)


def step(*specs: Any, pinned: bool = False, jit_compile: bool | None = None) -> Callable[[Any], Any]:
    """Makes a function or method a `tf.function` that takes arguments of these specs, and is called `direct`ly.

    In place of its specs, a method may have a function that gets the list of them from its object.
    A `pinned` step is `always_traced`.
    """

    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def run(*args: Any, **kwargs: Any) -> Any:
            if store := active_store():
                with store.collecting():
                    return function(*args, **kwargs)
            return function(*args, **kwargs)

        def compiled(callee: Any, signature: Any) -> direct:
            traced = tf.function(callee, input_signature=signature, autograph=False, jit_compile=jit_compile)
            return (always_traced if pinned else direct)(traced)

        def of_object(owner: Any) -> direct:
            return compiled(run.__get__(owner), specs[0](owner) if specs and callable(specs[0]) else specs)

        is_method = "." in function.__qualname__.rpartition("<locals>.")[2]
        return functools.cached_property(of_object) if is_method else compiled(run, specs)

    return decorate
