"""The methods of optimizers: TensorFlow's, the project's own, and those that a caller passes in."""

import ast

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.containers import sequence
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Arguments,
    Bound,
    Instance,
    Kind,
    Node,
    Value,
    nodes_in,
    options,
    upstream,
)
from tfmigrate.analysis.tensorflow.models import tf_contexts, tf_state

METHODS = ("minimize", "compute_gradients", "apply_gradients")
_HOOKS = ("_apply_", "_resource_apply_")


def given(m: Machine, expr: ast.AST, instance: Instance | None = None) -> Node:
    """An optimizer that no `tf.train` call made."""
    m.event(actions.NEEDS_STORE, expr)
    optimizer = m.node(Kind.OPTIMIZER, "given", getattr(expr, "func", expr), part=instance)
    optimizer.facts.applications = ()
    return optimizer


def method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name not in METHODS:
        return None
    operands = nodes_in(*args.all())
    if name == "apply_gradients":
        variables = [n for n in nodes_in(args.get(0, "grads_and_vars") or HOST) if n.kind is Kind.VARIABLE]
    else:
        listed = args.get(2 if name == "minimize" else 1, "var_list") or NONE
        trainable = [v for v in tf_contexts.state(m).variables if v.facts.trainable is not False]
        variables = nodes_in(listed) + trainable * (NONE in options(listed))
    if name == "compute_gradients":
        gradient = m.node(Kind.TENSOR, name, expr, operands)
        gradient.varies_per_run = True
        gradient.facts.optimizer = node
        gradient.facts.variables = variables
        gradient.facts.loss = nodes_in(args.get(0, "loss") or HOST)
        return sequence(m, expr, (), sequence(m, (expr, "pair"), [gradient, join(variables)]))
    hyperparameters = nodes_in(*node.facts.arguments.all())
    effect = m.node(Kind.EFFECT, name, expr, [*operands, *hyperparameters], node)
    step = nodes_in(args.get(1, "global_step") or HOST)
    behind = upstream(nodes_in(args.get(0, "loss") or HOST)) if name == "minimize" else None
    trained = [variable for variable in variables if behind is None or variable in behind]
    effect.facts.optimizer = node
    effect.facts.variables = variables
    effect.facts.changes = (trained or variables) + step
    effect.facts.valueless = True
    effect.facts.loss = nodes_in(args.get(0, "loss") or HOST)
    effect.facts.scope = tf_contexts.variable_prefix(m)
    effect.facts.name_scope = tf_contexts.name_prefix(m)
    node.facts.applications = list(dict.fromkeys([*node.facts.applications, effect]))
    m.event(actions.OPTIMIZE, expr, [effect])
    tf_contexts.state(m).updates[effect] = None
    return effect


def own_method(m: Machine, instance: Instance, name: str, args: Arguments, expr: ast.AST) -> Value:
    """Its hooks move each variable when the update is applied. Only `_prepare` reads what it was made with."""
    result = method(m, given(m, expr, instance), name, args, expr)
    assert result
    if isinstance(result, Node):
        if isinstance(prepare := m.attribute(instance, "_prepare", expr), Bound):
            m.call(prepare, Arguments(), expr)
        settings = m.attributes_read(instance, expr)
        slots = tf_state.layer_weights(m, "optimizer_state", Arguments(), expr)
        slots.facts.trainable = False
        slots.facts.by_name_scope = True
        result.inputs.update(dict.fromkeys([*settings, slots]))
        result.facts.deferred = True
    return result


def is_kernel_in_hook(m: Machine, node: Node, expr: ast.AST) -> bool:
    """`training_ops.apply_*(...).op` in an optimizer's `_apply_*`, which runs when the update is applied."""
    in_hook = any(getattr(outer.frame.scope, "name", "").startswith(_HOOKS) for outer in m.visit.ancestors())
    return in_hook and ".training_ops." in node.op and node.expr is getattr(expr, "value", None)
