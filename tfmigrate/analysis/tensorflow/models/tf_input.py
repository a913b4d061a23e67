"""Datasets, iterators, readers and queues: state that hands out new values at every run."""

import ast
import re
from collections.abc import Sequence

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    Arguments,
    Bound,
    Function,
    Kind,
    Node,
    Value,
    flatten,
    nodes_in,
)
from tfmigrate.analysis.tensorflow.models import tf_contexts

_SOURCES = re.compile(
    r"\w+Reader$|.*(FIFO|RandomShuffle)Queue$|train\.(string_input|range_input|input)_producer$|data\.Iterator\.from_structure$"
)
_BATCHING = re.compile(r"train\.(slice_input_producer|batch|shuffle_batch)$")
_TABLES = re.compile(r"(contrib\.)?lookup\.(\w*Table|\w*_table_from_\w+)$")
_ITERATING = ("make_one_shot_iterator", "make_initializable_iterator")
_TAKING = ("get_next", "read", "read_up_to", "dequeue", "dequeue_many", "dequeue_up_to")


def call(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if _SOURCES.match(name) or name.removeprefix("data.") in _ITERATING:
        return _position(m, name, nodes_in(*args.all()), expr)
    if _BATCHING.match(name):
        return _taken(m, name, [_position(m, name, [], expr), *nodes_in(*args.all())], expr)
    if _TABLES.match(name):
        m.event(actions.NEEDS_STORE, expr)
        return m.node(Kind.TENSOR, "table", expr, nodes_in(*args.all()))
    if name == "train.start_queue_runners":
        m.event(actions.THREADS, expr)
        return m.host(expr)
    if name == "data.Iterator.from_string_handle":
        chosen = m.node(Kind.TENSOR, name, expr, nodes_in(*args.all()))
        chosen.facts.position = chosen.varies_per_run = True
        m.event(actions.NEEDS_STORE, expr)
        return chosen
    if name.startswith("data.") and "Iterator" not in name:
        return _dataset(m, name, [], args, expr)
    return None


def method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if node.op == "dataset":
        return (
            _position(m, f"method.{name}", [node], expr)
            if name in _ITERATING
            else _dataset(m, name, [node], args, expr)
        )
    if node.facts.position and name in _TAKING:
        return _taken(m, name, [node, *nodes_in(*args.all())], expr)
    if node.op.endswith("Queue") and name in ("enqueue", "enqueue_many", "close"):
        effect = m.node(Kind.EFFECT, name, expr, [node, *nodes_in(*args.all())])
        effect.facts.deferred = effect.facts.valueless = True
        return effect
    if node.facts.position and name in ("string_handle", "size"):
        return m.node(Kind.TENSOR, name, expr, [node])
    if node.facts.position and name == "make_initializer":
        return restart(m, node, nodes_in(*args.all()), expr)
    return None


def restart(m: Machine, iterator: Node, sources: Sequence[Node], expr: ast.AST) -> Node:
    effect = m.node(Kind.EFFECT, "start_iterator", expr, [iterator, *sources])
    effect.facts.deferred = effect.facts.valueless = True
    return effect


def _position(m: Machine, op: str, sources: list[Node], expr: ast.AST) -> Node:
    position = m.node(Kind.VARIABLE, op, expr, part="position")
    if any(node.varies_per_run for node in sources):
        if not op.endswith("make_initializable_iterator"):
            m.block("TFM308", "this input pipeline is built from placeholders or variables", expr)
        position.facts.sources = [m.node(Kind.TENSOR, "source", expr, sources)]
    position.facts.name = tf_contexts.UNKNOWN
    position.facts.trainable = False
    position.facts.local = position.facts.position = position.facts.by_name_scope = True
    m.event(actions.NEEDS_STORE, expr)
    m.event(actions.CREATE, expr, [position])
    return position


def _taken(m: Machine, op: str, sources: list[Node], expr: ast.AST) -> Node:
    taken = m.node(Kind.TENSOR, op, expr, sources)
    taken.nested = taken.facts.consumes = True
    return taken


def _dataset(m: Machine, name: str, earlier: list[Node], args: Arguments, expr: ast.AST) -> Node:
    """What a dataset's functions compute belongs to the dataset, and to no step."""
    dataset = m.node(Kind.TENSOR, "dataset", expr, [*earlier, *nodes_in(*args.all())])
    element = m.node(Kind.TENSOR, "element", expr)
    element.nested = True
    dataset.facts.draws = any(word in name.lower() for word in ("shuffle", "list_files", "random", "sample"))
    first = len(m.trace.visits)
    for function in (part for value in args.all() for part in flatten(value) if isinstance(part, Function | Bound)):
        m.call(function, Arguments(unknown=[element if earlier else HOST]), expr)
    for node in (node for visit in m.trace.visits[first:] for node in visit.made):
        dataset.varies_per_run |= any(source.kind in (Kind.INPUT, Kind.VARIABLE) for source in node.inputs)
        dataset.facts.draws |= bool(node.facts.draws)
        node.varies_per_run = False
    return dataset
