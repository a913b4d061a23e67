"""Variables, layers and collections."""

import ast
import re

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.actions import Selection
from tfmigrate.analysis.tensorflow.domain.containers import sequence
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    NONE,
    Arguments,
    Container,
    Kind,
    Library,
    Node,
    Value,
    flatten,
    known,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.models import tf_contexts
from tfmigrate.analysis.tensorflow.models.tf_contexts import UNKNOWN, state, text
from tfmigrate.analysis.tensorflow.names import groups


def _may_be_in_a_template(m: Machine) -> bool:
    return not state(m).templates.isdisjoint([None, *m.stack])


def _create(m: Machine, op: str, name: str, args: Arguments, trainable: Value | None, expr: ast.AST) -> Node:
    starts = [node for node in nodes_in(*args.all()) if op in ("Variable", "get_variable")]
    variable = m.node(Kind.VARIABLE, op, expr, starts)
    is_known = variable.facts.name in ("", name) and not _may_be_in_a_template(m)
    variable.facts.name = name if is_known else UNKNOWN
    variable.facts.trainable = known(trainable, None) if trainable and trainable != NONE else True
    state(m).variables[variable] = None
    m.event(actions.CREATE, expr, [variable])
    if "collections" in args.keywords:
        m.event(actions.NEEDS_STORE, expr)
        for key in collection_keys(args.keywords["collections"], "variables"):
            state(m).collections.setdefault(key, {})[variable] = None
    variable.facts.regularized = any("regularizer" in key and value != NONE for key, value in args.keywords.items())
    defaults = (key for c in m.contexts if c.op == "arg_scope" for key in c.facts.arguments.keywords)
    if any("regularizer" in key for key in defaults) or any(context.facts.regularizes for context in m.contexts):
        variable.facts.regularized = True
        m.event(actions.NEEDS_STORE, expr)
    return variable


def _shared(m: Machine, op: str, name: str, args: Arguments, expr: ast.AST) -> Node:
    """The variable or layer of this name: an existing one where reuse allows it."""
    reuse = tf_contexts.reusing(m) or tf_contexts.may_be_true(args.keywords.get("reuse"))
    by_name = state(m).by_name
    if reuse and name in by_name:
        m.event(actions.REUSE, expr, [by_name[name]])
        return by_name[name]
    variable = by_name[name] = _create(m, op, name, args, args.keywords.get("trainable"), expr)
    if reuse and UNKNOWN in name:
        m.event(actions.NEEDS_STORE, expr)
    return variable


def new_variable(m: Machine, args: Arguments, expr: ast.AST) -> Node:
    given = args.get(5, "name")
    name = tf_contexts.unique_op_name(m, "Variable" if given in (None, NONE) else text(given))
    variable = _create(m, "Variable", name, args, args.get(1, "trainable"), expr)
    variable.facts.by_name_scope = True
    variable.facts.numbered_after_an_op = (tf_contexts.name_prefix(m) + text(given)).lower() in state(m).named_ops
    return variable


def get_variable(m: Machine, args: Arguments, expr: ast.AST) -> Node:
    return _shared(m, "get_variable", tf_contexts.variable_prefix(m) + text(args.get(0, "name")), args, expr)


def global_step(m: Machine, expr: ast.AST, is_made_here: bool = False) -> Node:
    """Without a store, only the line that makes it can hand it out."""
    by_name = state(m).by_name
    if "global_step" in by_name or not is_made_here or tf_contexts.variable_prefix(m):
        m.event(actions.NEEDS_STORE, expr)
    if "global_step" not in by_name:
        by_name["global_step"] = _create(m, "global_step", "global_step", Arguments(), None, expr)
        by_name["global_step"].facts.trainable = False
    return by_name["global_step"]


def layer_weights(m: Machine, op: str, args: Arguments, expr: ast.AST) -> Node:
    """One node for all the variables of a layer, under the name that is their prefix."""
    given = args.keywords.get("name") or args.keywords.get("scope") or NONE
    prefix = tf_contexts.variable_prefix(m)
    if isinstance(given, Node):
        name = (given.facts.variable_prefix or UNKNOWN).rstrip("/")
    elif given != NONE:
        name = prefix + text(given)
    elif tf_contexts.may_be_true(args.keywords.get("reuse")):
        name = prefix + op.rpartition(".")[2]
    else:
        name = tf_contexts.numbered_scope(m, prefix + op.rpartition(".")[2])
    weights = _shared(m, op, name, args, expr)
    weights.facts.numbered = NONE in options(given) and not tf_contexts.may_be_true(args.keywords.get("reuse"))
    return weights


def apply_layer_object(m: Machine, layer: Node, expr: ast.AST) -> list[Node]:
    """The variables of a cell or layer object, and of those that it wraps. The first use creates them."""
    parts = [node for node in layer.upstream() if node.kind is Kind.LAYER]
    if tf_contexts.reusing(m) and any(part.facts.is_made_again for part in parts):
        m.event(actions.NEEDS_STORE, expr)
    for part in (part for part in parts if not part.facts.weights):
        part.facts.weights = _shared_weights(m, part, expr) or _new_weights(m, part, expr)
    return [part.facts.weights for part in parts if part.facts.weights]


def _shared_weights(m: Machine, part: Node, expr: ast.AST) -> Node | None:
    """Under reuse, the same lines in the same scope come to the same names. Other lines may or may not."""
    if not tf_contexts.reusing(m) and not part.facts.reuse:
        return None
    prefix = tf_contexts.variable_prefix(m)
    earlier = state(m).layers.get(prefix, {})
    found = earlier.get((part.expr, expr))
    others = (one for one in earlier.values() if one.visit is not m.visit and not one.visit.excludes(m.visit))
    given = (keyword for call in (part.expr, expr) for keyword in getattr(call, "keywords", ()))
    is_named = any(k.arg in ("name", "scope", None) and not isinstance(k.value, ast.Constant) for k in given)
    if UNKNOWN in prefix or not prefix or part.facts.reuse or is_named or (not found and any(True for _ in others)):
        m.event(actions.NEEDS_STORE, expr)
        return None
    if found:
        m.event(actions.REUSE, expr, [found])
    return found


def _new_weights(m: Machine, part: Node, expr: ast.AST) -> Node:
    made, prefix = m.node(Kind.VARIABLE, part.op, expr, part=part), tf_contexts.variable_prefix(m)
    name = UNKNOWN if _may_be_in_a_template(m) else prefix + UNKNOWN
    made.facts.name, made.facts.layer, made.facts.trainable = name, part, True
    state(m).variables[made] = None
    state(m).layers.setdefault(prefix, {})[part.expr, expr] = made
    m.event(actions.CREATE, expr, [made])
    return made


def collection_key(value: Value | None) -> str:
    if isinstance(value, Library):
        constant = value.name.rpartition(".")[2]
        return groups.COLLECTION_KEYS.get(constant, constant.lower())
    return text(value)


def collection_keys(listed: Value, default: str) -> list[str]:
    parts = (part for part in flatten(listed) if not isinstance(part, Container))
    return [default if part == NONE else collection_key(part) for part in parts]


def collect(m: Machine, key: str, nodes: list[Node], expr: ast.AST) -> None:
    state(m).collections.setdefault(key, {}).update(dict.fromkeys(nodes))
    m.event(actions.COLLECT, expr, nodes, detail=key)


def may_match(name: str, scope: str) -> bool:
    """As `get_collection`, which matches its scope as a regular expression at the start of a name."""
    head = name.partition(UNKNOWN)[0]
    if UNKNOWN in scope or re.escape(scope) != scope.replace("-", r"\-"):
        return True
    return head.startswith(scope) or (head != name and scope.startswith(head)) or scope.startswith(name + "/")


def read_collection(m: Machine, key: str, scope: Value | None, expr: ast.AST) -> Value:
    graph = state(m)
    prefix = "" if scope in (None, NONE) else text(scope)
    if key in groups.COLLECTION_KEYS.values():
        wanted = [v for v in graph.variables if key != "trainable_variables" or v.facts.trainable is not False]
        # Nobody asks for an empty list, so a scope that matches nothing means that some name was misjudged.
        found = [variable for variable in wanted if may_match(variable.facts.name, prefix)] or wanted
        m.event(actions.SELECT, expr, found, detail=Selection(key, prefix, list(graph.variables), list(graph.updates)))
        listed = sequence(m, expr, (), join(found) if found else None)
        listed.made_by.memo["selection", listed] = key
        return listed
    keys = list(graph.collections) if key == UNKNOWN else [key, UNKNOWN]
    found = [node for name in keys for node in graph.collections.get(name, ())]
    found = [node for node in found if may_match(node.facts.scope or UNKNOWN, prefix)]
    if found and all(node.kind is Kind.VARIABLE for node in found) and key != "regularization_losses":
        m.event(actions.SELECT, expr, found, detail=Selection(key, prefix, list(graph.variables), list(graph.updates)))
        return sequence(m, expr, (), join(found))
    m.event(actions.GATHER, expr, found, detail=key)
    if key == "update_ops":
        updates = m.node(Kind.EFFECT, "update_ops", expr, found)
        updates.facts.valueless = True
        return sequence(m, expr, (), updates)
    if key == "regularization_losses":
        return sequence(m, expr, (), m.node(Kind.TENSOR, "regularization", expr, [*found, *graph.variables]))
    return sequence(m, expr, (), join(found) if found else None)


def variables_by_name(m: Machine, expr: ast.expr) -> Value | None:
    """`[v for v in tf.trainable_variables() if v.name.startswith("a")]`, or `"a" in v.name`, if the names are known."""
    if not isinstance(expr, ast.ListComp) or len(expr.generators) > 1 or len(expr.generators[0].ifs) != 1:
        return None
    clause = expr.generators[0]
    subject = f"{ast.unparse(clause.target)}.name"
    match clause.ifs[0]:
        case ast.Call(func=func, args=[ast.Constant(value=str() as word)]) if (
            ast.unparse(func) == f"{subject}.startswith"
        ):
            anywhere = False
        case ast.Call(func=func, args=[ast.Attribute(value=ast.Name() as owner, attr="name")]) if (
            ast.unparse(func) == f"{subject}.startswith"
        ):
            scope = m.evaluate(owner)
            word, anywhere = scope.facts.variable_prefix.rstrip("/") if isinstance(scope, Node) else "", False
            if not word or UNKNOWN in word:
                return None
        case ast.Compare(left=ast.Constant(value=str() as word), ops=[ast.In()], comparators=[right]) if (
            ast.unparse(right) == subject
        ):
            anywhere = True
        case _:
            return None
    listed = m.evaluate(clause.iter) if ast.unparse(expr.elt) == ast.unparse(clause.target) else None
    key = isinstance(listed, Container) and listed.made_by.memo.get(("selection", listed))
    verdicts = {v: _is_called(v, word, anywhere) for v in nodes_in(listed)} if key and listed else {}
    if not any(verdicts.values()) or None in verdicts.values():
        return None
    found = [variable for variable, verdict in verdicts.items() if verdict]
    m.event(
        actions.SELECT,
        expr,
        found,
        detail=Selection(str(key), "" if anywhere else word, [*state(m).variables], [*state(m).updates]),
    )
    return sequence(m, expr, (), join(found) if found else None)


def _is_called(variable: Node, word: str, anywhere: bool) -> bool | None:
    name = variable.facts.name
    head = name.partition(UNKNOWN)[0]
    if word in head if anywhere else head.startswith(word):
        return True
    if not anywhere:
        return None if word.startswith(head) else False
    plain = variable.op.endswith("ariable")
    endings = (
        [":0"] if plain else ["/kernel:0", "/bias:0"] if variable.op.startswith(("layers.dense", "layers.conv")) else []
    )
    return False if endings and head == name and not any(word in name + ending for ending in endings) else None
