"""`contrib.factorization.KMeans`: an object that holds its inputs, and makes its state when asked for its graph."""

import ast

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.containers import sequence
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    Arguments,
    Bound,
    Function,
    Kind,
    Node,
    Value,
    const,
    flatten,
    known,
    nodes_in,
)
from tfmigrate.analysis.tensorflow.models import tf_contexts, tf_state


def call(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if not (name.startswith("contrib.factorization.") and name.endswith(".KMeans")):
        return None
    start = flatten(args.get(2, "initial_clusters") or HOST)
    if any(isinstance(one, Function | Bound) or known(one) == "kmc2" for one in start):
        m.block("TFM308", "this way to choose the first centers is not handled", expr)
    if known(args.get(5, "mini_batch_steps_per_iteration") or const(1)) != 1:
        m.block("TFM308", "centers that are copied every few steps are not handled", expr)
    if any(node.varies_per_run for node in nodes_in(args.get(1, "num_clusters") or HOST, *start)):
        m.block("TFM308", "the first centers, or their number, are known only in a run", expr)
    if (in_batches := known(args.get(4, "use_mini_batch") or const(False))) is None:
        m.block("TFM308", "`use_mini_batch` decides what the training op gives, and is not known", expr)
    model = m.node(Kind.TENSOR, "kmeans", expr, nodes_in(*args.all()))
    model.varies_per_run, model.facts.in_batches = True, bool(in_batches)
    return model


def method(m: Machine, model: Node, name: str, expr: ast.AST) -> Value | None:
    if model.op != "kmeans" or name != "training_graph":
        return None
    state = tf_state.layer_weights(m, "kmeans", Arguments(), expr)
    state.facts.name = tf_contexts.UNKNOWN
    state.facts.by_name_scope = True
    m.event(actions.NEEDS_STORE, expr)
    results = [m.node(Kind.TENSOR, name, expr, [model, state], part) for part in range(4)]
    for result in results[:3]:
        result.nested = result.facts.flat = True
    updates = [m.node(Kind.EFFECT, f"{part}_centers", expr, [model, state], part) for part in ("choose", "move")]
    for update in updates:
        update.facts.changes = [state]
        update.facts.deferred = True
    updates[0].facts.valueless, updates[1].facts.valueless = True, model.facts.in_batches
    return sequence(m, expr, [*results, *updates])
