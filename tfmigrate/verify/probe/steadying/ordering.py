"""Puts the examples of input queues and the turns of loops in order, which shuffling and threads leave to chance."""

from __future__ import annotations

import functools
import importlib
import inspect
from typing import Any, Callable, Collection

import tensorflow as tf

from .draws import UNPINNED
from .subgraph import reachable


def install(note_shuffle: Callable[[], None]) -> None:
    _order_queues(note_shuffle)
    # Turns that overlap ask for their random draws in any order.
    _one_turn_at_a_time(importlib.import_module("tensorflow.python.ops.control_flow_ops").WhileContext, "__init__")
    _one_turn_at_a_time(importlib.import_module("tensorflow.python.ops.while_v2"), "while_loop")


def _one_turn_at_a_time(owner: Any, name: str) -> None:
    loop = getattr(owner, name)
    setattr(owner, name, _with_arguments(loop, lambda given: loop(**{**given, "parallel_iterations": 1})))


def _order_queues(note_shuffle: Callable[[], None]) -> None:
    inputs: Any = importlib.import_module("tensorflow.python.training.input")
    batch = inputs._batch
    inputs.input_producer = unshuffled(inputs.input_producer, note_shuffle)
    inputs._batch = _with_arguments(batch, lambda given: batch(**{**given, "num_threads": 1}))

    def in_order(given: dict[str, Any]) -> Any:
        note_shuffle()
        return inputs._batch(**{name: given[name] for name in given if name not in ("min_after_dequeue", "seed")})

    inputs._shuffle_batch = _with_arguments(inputs._shuffle_batch, in_order)
    if tf.__version__.startswith("1."):  # the queue behind `numpy_input_fn`
        feeding: Any = importlib.import_module("tensorflow_estimator.python.estimator.inputs.queues.feeding_functions")
        feeding._enqueue_data = unshuffled(feeding._enqueue_data, note_shuffle)


def unshuffled(producer: Any, note_shuffle: Callable[[], None]) -> Any:
    def produce(given: dict[str, Any]) -> Any:
        if given["shuffle"]:
            note_shuffle()
        return producer(**{**given, "shuffle": False})

    return _with_arguments(producer, produce)


def _with_arguments(function: Any, run: Callable[[dict[str, Any]], Any]) -> Any:
    """Takes the arguments of `function`, and gives `run` the named ones, with their defaults."""
    signature = inspect.signature(function)
    names = [name for name, parameter in signature.parameters.items() if "VAR" not in parameter.kind.name]

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return run({name: bound.arguments[name] for name in names})

    return call


def unpinned(graph: Any, ops: Collection[Any], draws: Collection[Any]) -> list[str]:
    """What is left to chance in the threads that fill the queues that `ops` read."""
    runners = {runner.queue.queue_ref.op: runner for runner in graph.get_collection("queue_runners")}

    def parents(op: Any) -> list[Any]:
        filling = runners[op].enqueue_ops if op in runners else ()
        return [
            *(tensor.op for tensor in op.inputs),
            *op.control_inputs,
            *(getattr(each, "op", each) for each in filling),
        ]

    behind = reachable((op for op in runners if op in ops), parents)
    found = ["random draws ahead of a queue"] * any(op in draws for op in behind)
    found += ["order of a queue's threads"] * any(len(runners[op].enqueue_ops) > 1 for op in runners if op in behind)
    return found + sorted({op.type for op in behind} & UNPINNED)
