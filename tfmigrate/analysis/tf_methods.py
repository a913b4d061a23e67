"""Attributes and methods of graph values: above all, running them."""

import ast

from tfmigrate.analysis import (
    python_calls,
    tf_calls,
    tf_contexts,
    tf_distributions,
    tf_input,
    tf_loops,
    tf_names,
    tf_state,
)
from tfmigrate.analysis.containers import part_of, sequence
from tfmigrate.analysis.machine import Arguments, Machine
from tfmigrate.analysis.names import is_run
from tfmigrate.analysis.trace import Feed, Run
from tfmigrate.analysis.values import (
    HOST,
    NONE,
    Bound,
    Container,
    Either,
    Entries,
    Function,
    Host,
    Instance,
    Items,
    Kind,
    Method,
    Node,
    Value,
    const,
    flatten,
    join,
    known,
    members,
    nodes_in,
    options,
)

_STATIC_FACTS = frozenset({"shape", "dtype", "get_shape", "state_size", "output_size", "trainable", "device"})
_VARIABLE_NAME = frozenset[object]({"variable name"})
_ASSIGNING = frozenset({"assign", "assign_add", "assign_sub", "scatter_update", "scatter_add", "scatter_sub"})


def attribute(m: Machine, node: Node, name: str, expr: ast.AST) -> Value:
    if node.kind is Kind.CONFIG:
        return node
    if node.kind is Kind.LOOP:
        return tf_loops.attribute(m, node, name, expr)
    if name == "graph":
        graph = node.facts.get("graph") or node.graph
        return graph if isinstance(graph, Node) else HOST
    if name == "graph_def" or node.kind in (Kind.SCOPE, Kind.SAVER):
        m.event("needs_store", expr) if node.kind is Kind.SCOPE else None
        return node.facts.get("graph", HOST) if name == "graph_def" else HOST
    if name in _STATIC_FACTS:
        m.event("inspect", expr, [node], name)
        return Host(frozenset({"shape"}))
    if name == "name":
        m.event("name", expr, [node])
        return Host(_VARIABLE_NAME) if node.kind is Kind.VARIABLE else HOST
    if name == "op" and node.kind in (Kind.VARIABLE, Kind.EFFECT, Kind.TENSOR, Kind.INPUT):
        m.event("op", expr, [node])
        return node
    if name in ("init", "initializer") and node.op == "table":
        return m.node(Kind.INITIALIZER, "tables_initializer", expr)
    if name == "initializer" and node.facts.get("position"):
        return tf_input.restart(m, node, node.facts.get("sources", []), expr)
    if name in ("output_types", "output_shapes") and node.op == "dataset":
        m.event("dataset_layout", expr, [node], name)
        return HOST
    if name in ("output_types", "output_shapes") and node.facts.get("position"):
        return HOST
    if name == "initializer" and node.kind is Kind.VARIABLE:
        initializer = m.node(Kind.INITIALIZER, "variable_initializer", expr, [node])
        initializer.live = False
        return initializer
    if node.kind is Kind.LAYER and name.endswith(("variables", "weights")):
        m.event("needs_store", expr)
        return sequence(m, expr, (), join(tf_state.apply_layer_object(m, node, expr)))
    if name in _ASSIGNING or name in ("run", "eval", "minimize"):
        return Method(node, name)
    is_sparse_part = name in ("indices", "values", "dense_shape")
    if node.kind in (Kind.TENSOR, Kind.INPUT) and (node.nested or is_sparse_part or "distributions" in node.op):
        return part_of(m, node, expr, name)
    m.block("TFM308", f"the attribute `{name}` of a graph value is not handled", expr)
    return HOST


def call(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value:
    handlers = {
        Kind.SESSION: _session_method,
        Kind.LOOP: _loop_method,
        Kind.GRAPH: _graph_method,
        Kind.SCOPE: _scope_method,
        Kind.OPTIMIZER: _optimizer_method,
        Kind.AVERAGER: _averager_method,
        Kind.SAVER: _saver_method,
        Kind.LAYER: _layer_method,
    }
    handler = handlers.get(node.kind, _tensor_method)
    if result := tf_input.method(m, node, name, args, expr) or handler(m, node, name, args, expr):
        return result
    m.block("TFM308", f"the method `{name}` of a graph value is not handled", expr)
    return HOST


def call_on_host(m: Machine, receiver: Value, name: str, args: Arguments, expr: ast.AST) -> Value:
    """A Session may come from a caller outside the project; what it is asked to run gives it away."""
    if name == "run" and (nodes_in(args.get(0, "fetches") or HOST) or is_run(expr)):
        return _run(m, None, args.get(0, "fetches") or HOST, args.get(1, "feed_dict"), expr, on_session=True)
    if name in ("minimize", "compute_gradients", "apply_gradients") and nodes_in(*args.all()):
        # An optimizer from a caller outside the project.
        optimizer = m.node(Kind.OPTIMIZER, "given", getattr(expr, "func", expr))
        optimizer.facts.update(arguments=Arguments(), applications={})
        m.event("needs_store", expr)
        return _optimizer_method(m, optimizer, name, args, expr) or HOST
    if not name and nodes_in(*args.all()) and m.visit.is_outsiders:
        # Such as an activation, from a caller outside the project.
        return tf_calls.tensor_op(m, "given", args, expr)
    if name in ("add_graph", "add_run_metadata"):
        m.event("graph_summary", expr)
        return NONE
    return python_calls.call_unknown(m, receiver, name, args, expr)


def call_inherited(m: Machine, instance: Instance, name: str, args: Arguments, expr: ast.AST) -> Value:
    """A method that a project class gets from a library class."""
    bases = instance.cls.library_bases() if instance.cls else []
    if not any(base.startswith("tensorflow.") for base in bases):
        return NONE if name == "__init__" else python_calls.call_unknown(m, HOST, name, args, expr)
    if any("TestCase" in base for base in bases):
        if name in ("test_session", "cached_session", "session"):
            return tf_calls.call(m, "tensorflow.Session", Arguments(keywords=args.keywords), expr)
        if name == "evaluate":
            return _run(m, tf_calls.default_session(m), args.get(0, "tensors") or HOST, None, expr, on_session=True)
        return python_calls.call_unknown(m, HOST, name, args, expr)
    if tf_distributions.is_own(instance) and name != "__init__":
        return tf_distributions.method(m, instance, name, args, expr)
    if any(base.endswith(".Optimizer") for base in bases) and name in (
        "minimize",
        "compute_gradients",
        "apply_gradients",
    ):
        return _own_optimizer_method(m, instance, name, args, expr)
    if name in ("add_variable", "add_weight"):
        if name == "add_variable" and any(base.startswith("tensorflow.keras.") for base in bases):
            m.event("keras_variable", expr)
        m.event("needs_store", expr)
        return tf_state.layer_weights(m, name, args, expr)
    if name in ("__call__", "apply"):
        if not instance.cells.bound("built") and not isinstance(build := m.attribute(instance, "build", expr), Host):
            m.event("needs_store", expr)
            m.call(build, Arguments([Host(frozenset({"shape"}))]), expr)
        return m.call(m.attribute(instance, "call", expr), args, expr)
    if name == "zero_state":
        return _zero_state(m, args, expr)
    return NONE if name in ("__init__", "build") else python_calls.call_unknown(m, HOST, name, args, expr)


def _zero_state(m: Machine, args: Arguments, expr: ast.AST) -> Node:
    state = m.node(Kind.TENSOR, "zero_state", expr, nodes_in(*args.all()))
    state.nested = True
    return state


def _as_default(m: Machine, node: Node, expr: ast.AST) -> Node:
    manager = m.node(Kind.SCOPE, "as_default", expr, part=node)
    manager.facts["makes_default"] = node
    return manager


def _session_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "run":
        return _run(m, node, args.get(0, "fetches") or HOST, args.get(1, "feed_dict"), expr, on_session=True)
    if name == "close":
        m.event("close", expr, [node])
        return NONE
    return _as_default(m, node, expr) if name == "as_default" else None


def _loop_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    return (_session_method if name == "run" else tf_loops.method)(m, node, name, args, expr)


def _graph_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "device":
        m.event("graph_device", expr)
        return tf_contexts.open_other(m, name, args, expr)
    if name in ("get_tensor_by_name", "get_operation_by_name"):
        return tf_contexts.by_name(m, node, args.get(0, "name"), expr)
    if name == "finalize":
        m.event("close", expr, [node])
        return NONE
    return _as_default(m, node, expr) if name == "as_default" else None


def _scope_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "reuse_variables":
        tf_contexts.start_reusing(m, node)
        m.event("start_reuse", expr, [node])
        return NONE
    m.event("needs_store", expr)
    return NONE if name.startswith("set_") else None


def _saver_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name not in ("save", "restore"):
        return tf_calls.graph_file(m, expr) if name == "export_meta_graph" else None
    sessions = nodes_in(args.get(0, "sess") or HOST)
    m.event(name, expr, node.facts["variables"], sessions[0] if sessions else None)
    m.impure(expr, name)
    return m.host(expr)


def _layer_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "zero_state":
        state = _zero_state(m, args, expr)
        state.live |= node.live
        return state
    return (
        tf_calls.tensor_op(m, f"{node.op}.__call__", args, expr, node)
        if name in ("__call__", "apply", "call")
        else None
    )


def _averager_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "apply":
        shadows = node.facts["shadows"] = tf_state.layer_weights(m, node.op, Arguments(), expr)
        shadows.facts["trainable"] = False
        effect = m.node(Kind.EFFECT, "moving_average", expr, [*node.inputs, shadows, *nodes_in(*args.all())])
        effect.facts.update(valueless=True, deferred=True, changes=[shadows])
        return effect
    shadow = node.facts.get("shadows", HOST)
    if name == "variables_to_restore":
        return m.container(Entries(rest=(HOST, join([shadow, *tf_contexts.state(m).variables]))), expr)
    return {"average": shadow, "average_name": HOST}.get(name)


def _optimizer_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "variables":
        return _optimizer_state(m, node, expr)
    if name not in ("minimize", "compute_gradients", "apply_gradients"):
        return None
    given = nodes_in(*args.all())
    if name == "apply_gradients":
        variables = [n for n in nodes_in(args.get(0, "grads_and_vars") or HOST) if n.kind is Kind.VARIABLE]
    else:
        listed = args.get(2 if name == "minimize" else 1, "var_list") or NONE
        trainable = [v for v in tf_contexts.state(m).variables if v.facts["trainable"] is not False]
        variables = nodes_in(listed) + trainable * (NONE in options(listed))
    if name == "compute_gradients":
        gradient = m.node(Kind.TENSOR, name, expr, given)
        gradient.live = True
        gradient.facts.update(optimizer=node, variables=variables, loss=nodes_in(args.get(0, "loss") or HOST))
        return sequence(m, expr, (), sequence(m, (expr, "pair"), [gradient, join(variables)]))
    hyperparameters = nodes_in(*node.facts["arguments"].all())
    effect = m.node(Kind.EFFECT, name, expr, [*given, *hyperparameters], node)
    step = nodes_in(args.get(1, "global_step") or HOST)
    effect.facts.update(optimizer=node, variables=variables, changes=variables + step, valueless=True)
    effect.facts.update(loss=nodes_in(args.get(0, "loss") or HOST), scope=tf_contexts.variable_prefix(m))
    effect.facts["name_scope"] = tf_contexts.name_prefix(m)
    node.facts["applications"][effect] = None
    m.event("optimize", expr, [effect])
    tf_contexts.note_name(m, effect, args.keywords.get("name"))
    return effect


def _own_optimizer_method(m: Machine, instance: Instance, name: str, args: Arguments, expr: ast.AST) -> Value:
    """Its hooks move each variable when the update is applied. Only `_prepare` reads what it was made with."""
    m.event("needs_store", expr)
    optimizer = m.node(Kind.OPTIMIZER, "given", getattr(expr, "func", expr), part=instance)
    optimizer.facts.update(arguments=Arguments(), applications={})
    result = _optimizer_method(m, optimizer, name, args, expr)
    assert result
    if isinstance(result, Node):
        if isinstance(prepare := m.attribute(instance, "_prepare", expr), Bound):
            m.call(prepare, Arguments(), expr)
        settings = m.attributes_read(instance, expr)
        slots = tf_state.layer_weights(m, "optimizer_state", Arguments(), expr)
        slots.facts.update(trainable=False, by_name_scope=True)
        result.inputs.update(dict.fromkeys([*settings, slots]))
        result.facts["deferred"] = True
    return result


def _optimizer_state(m: Machine, optimizer: Node, expr: ast.AST) -> Value:
    slots = m.node(Kind.VARIABLE, "optimizer_state", expr, part=optimizer)
    slots.facts.update(name=tf_contexts.UNKNOWN, trainable=False)
    for effect in optimizer.facts["applications"]:
        effect.facts["changes"].append(slots)
    m.event("needs_store", expr)
    m.event("optimizer_state", expr, [slots])
    return sequence(m, expr, (), slots)


def _tensor_method(m: Machine, node: Node, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name in ("eval", "run"):
        first = 0 if node.kind is Kind.VARIABLE else 1
        sessions = nodes_in(args.get(first, "session") or HOST)
        feed = None if node.kind is Kind.VARIABLE else args.get(0, "feed_dict")
        return _run(m, sessions[0] if sessions else tf_calls.default_session(m), node, feed, expr, on_session=False)
    if name == "get_shape":
        return attribute(m, node, name, expr)
    if name == "set_shape":
        m.event("set_shape", expr, [node])
        return NONE
    if node.kind is Kind.VARIABLE:
        m.event("variable_method", expr, [node], name)
        if name in _ASSIGNING:
            return tf_calls.assignment(m, f"method.{name}", node, args, expr)
        if name == "load":
            m.event("load", expr, [node])
            m.impure(expr, name)
            return NONE
        return m.node(Kind.TENSOR, name, expr, [node]) if name in ("initialized_value", "read_value", "value") else None
    if node.op == "part" and name == "assign":
        return tf_calls.assignment(m, "method.assign", node, args, expr)
    if node.kind in (Kind.TENSOR, Kind.INPUT) and name not in _ASSIGNING:
        result = tf_calls.tensor_op(m, f"{node.op}.{name}", args, expr, node)
        if isinstance(result, Node):
            result.live |= name.startswith("sample")
            result.nested = bool(tf_names.NESTED_OPS.match(name)) or node.op == "TensorArray"
        if name in ("append", "extend", "insert", "pop", "reverse"):
            m.block("TFM308", "a list that TensorFlow returned is changed in place", expr)
        return result
    return None


def _run(
    m: Machine, session: Node | None, fetches: Value, feed: Value | None, expr: ast.AST, on_session: bool
) -> Value:
    if not isinstance(expr, ast.Call) or not isinstance(expr.func, ast.Attribute) or _has_stars(expr):
        m.block("TFM302", "a Session is run indirectly", expr)
        return HOST
    keywords = {keyword.arg: keyword.value for keyword in expr.keywords}
    given = [*([] if on_session else [expr.func.value]), *expr.args]
    fetch_expr = given[0] if given else keywords["fetches"]
    feed_expr = None if feed is None else given[1] if len(given) > 1 else keywords.get("feed_dict")
    for part in (*getattr(fetch_expr, "elts", [fetch_expr]), *getattr(feed_expr, "keys", ())):
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            tf_contexts.by_name(m, session.facts.get("graph", m.graph) if session else m.graph, const(part.value), part)
    if isinstance(fetches, Container) and {getattr(p, "roots", None) for p in _fetched_parts(fetches)} == {
        _VARIABLE_NAME
    }:
        m.event("variable_names", fetch_expr)
    if missing := _unset_attribute(m, fetch_expr, feed_expr):
        m.event("broken_run", expr, detail=missing)
        return HOST
    # With no feed, what a caller outside the project can ask for is a variable.
    given_whole = (
        all(isinstance(option, Host) or option == NONE for option in options(fetches))
        and feed is None
        and m.visit.is_outsiders
    )
    given_whole &= any(read.expr is fetch_expr and read.writers == {m.frame.caller} for read in m.visit.reads)
    if any(isinstance(part, Host | Instance | Function) for part in _fetched_parts(fetches)) and not given_whole:
        m.block("TFM302", "what this run fetches is not known", expr)
    if any(isinstance(known(part), str) for part in _fetched_parts(fetches)):
        m.block("TFM302", "this run fetches a tensor by its name", expr)
    certain = _always_in(fetches)
    maybe = dict.fromkeys(node for node in nodes_in(fetches) if node not in certain)
    run = Run(expr, m.visit, session, fetch_expr, feed_expr, certain, maybe, _feed(m, feed or NONE, expr))
    run.is_served = "serving" in (m.frame.caller.memo if m.frame.caller else ()) and isinstance(
        m.frame.scope, ast.Lambda
    )
    for key in getattr(feed_expr, "keys", ()):
        variables = options(m.visit.values.get(key, HOST))
        if all(isinstance(option, Node) and option.kind is Kind.VARIABLE for option in variables):
            run.held.append(key)
            for variable in nodes_in(*variables):
                run.feed.certain.pop(variable, None), run.feed.maybe.pop(variable, None)
    earlier = m.visit.runs.setdefault((expr, m.turn), run)
    if earlier is not run:
        earlier.certain, earlier.maybe = _merged(earlier.certain, earlier.maybe, run.certain, run.maybe)
        earlier.feed = Feed(
            *_merged(earlier.feed.certain, earlier.feed.maybe, run.feed.certain, run.feed.maybe), run.feed.is_open
        )
    m.event("run", expr, run.fetched, earlier)
    m.impure(expr, "a run")
    return m.host(expr)


def _unset_attribute(m: Machine, fetch: ast.expr, feed: ast.expr | None) -> str | None:
    """One that is fetched or fed, and that this object does not have."""
    parts = [*getattr(fetch, "elts", [fetch]), *getattr(feed, "keys", ())]
    unset = (part for part in parts if isinstance(m.visit.values.get(part), Host))
    return next(filter(None, (m.visit.memo.get(("unset", part)) for part in unset)), None)


def _has_stars(call: ast.Call) -> bool:
    return any(isinstance(arg, ast.Starred) for arg in call.args) or any(not keyword.arg for keyword in call.keywords)


def _merged(certain: dict, maybe: dict, other_certain: dict, other_maybe: dict) -> tuple[dict, dict]:  # type: ignore[type-arg]
    both = {key: value for key, value in certain.items() if key in other_certain}
    everything = {**certain, **maybe, **other_certain, **other_maybe}
    return both, {key: value for key, value in everything.items() if key not in both}


def _fetched_parts(value: Value) -> list[Value]:
    """The leaves of a fetch structure; the keys of a dictionary are only labels."""
    if isinstance(value, Either):
        return [part for option in value.options for part in _fetched_parts(option)]
    if not isinstance(value, Container):
        return [value]
    content = value.content
    inner = list(members(content))[slice(None) if isinstance(content, Items) else slice(1, None, 2)]
    return [part for item in inner if value not in flatten(item) for part in _fetched_parts(item)]


def _always_in(value: Value) -> dict[Node, None]:
    if isinstance(value, Either):
        first, *others = map(_always_in, value.options)
        return {node: None for node in first if all(node in other for other in others)}
    if isinstance(value, Container):
        content = value.content
        sure = content.known if isinstance(content, Items) else [v for k, v in content.known if k not in content.maybe]
        return {node: None for item in sure for node in _always_in(item)}
    return {value: None} if isinstance(value, Node) else {}


def _feed(m: Machine, value: Value, expr: ast.AST) -> Feed:
    feeds = []
    for option in options(value):
        if isinstance(option, Host) and m.visit.is_outsiders:
            feeds.append(Feed({}, {}, is_open=True))
            continue
        content = option.content if isinstance(option, Container) else Entries()
        keys = [key for key, _ in content.known] if isinstance(content, Entries) else [HOST]
        listed = isinstance(option, Container) or option == NONE
        if not isinstance(content, Entries) or not listed or content.rest or not all(isinstance(k, Node) for k in keys):
            m.block("TFM303", "the keys of this feed are not known", expr)
            continue
        entries = {key: item for key, item in content.known if isinstance(key, Node)}
        sure = {key: item for key, item in entries.items() if key not in content.maybe}
        feeds.append(Feed(sure, {key: item for key, item in entries.items() if key not in sure}))
    merged = feeds[0] if feeds else Feed({}, {})
    for feed in feeds[1:]:
        merged = Feed(*_merged(merged.certain, merged.maybe, feed.certain, feed.maybe), merged.is_open or feed.is_open)
    return merged
