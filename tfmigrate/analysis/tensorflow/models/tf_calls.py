"""What each TensorFlow 1 function makes."""

import ast
from functools import partial

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.containers import items_of, sequence
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Arguments,
    Bound,
    Container,
    Entries,
    Function,
    Host,
    Instance,
    Kind,
    Library,
    Node,
    Value,
    const,
    flatten,
    known,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.models import (
    python_calls,
    python_models,
    tf_clustering,
    tf_contexts,
    tf_distributions,
    tf_input,
    tf_keras,
    tf_loops,
    tf_ops,
    tf_scipy,
    tf_serving,
    tf_state,
)
from tfmigrate.analysis.tensorflow.names import groups, support_names

# The state of these support modules has models of its own.
_OWN_HANDLING = ("optimizers.", "weight_store.", "averages.", "lookup.")
_STATEFUL = frozenset(
    name
    for name in support_names.STATEFUL_NAMES
    if not support_names.LIBRARY_NAMES.get(name, "").startswith(_OWN_HANDLING)
)
_SUMMARIES = frozenset(
    f"summary.{kind}" for kind in ("scalar", "histogram", "image", "text", "audio", "tensor_summary")
)


def call(m: Machine, full_name: str, args: Arguments, expr: ast.AST) -> Value:
    name = full_name.removeprefix("tensorflow.")
    if name == "nn.activation" and len(args.all()) > 1:
        m.block("TFM308", "`getattr` picks a member of `tf.nn`, whose arguments have changed", expr)
    if full_name in groups.KERAS_SESSION_SETTERS:
        m.event(actions.KERAS_SESSION, expr, nodes_in(*args.all()))
        return NONE
    if name.endswith(groups.ENTERING_EAGER_MODE):
        m.event(actions.EAGER, expr)
    if name in groups.LEAVING_EAGER_MODE:
        m.event(actions.GRAPH_MODE, expr)
    if name == "app.run":
        return python_models.run_main(m, args, expr) or HOST
    if name.endswith("set_random_seed"):
        if not tf_loops.is_traced(m.visit):
            m.event(actions.SEED, expr)
    elif tf_ops.has_own_seed(name, args) and not groups.HOST_CALLS.match(name):
        m.event(actions.OP_SEED, expr)
    if groups.UNSUPPORTED.match(name) or (name == "train.Scaffold" and args.all()):
        m.event(actions.UNSUPPORTED, expr, detail=name)
        python_calls.call_back(m, args, expr)
        return m.host(expr)
    for group in (
        tf_keras.call,
        tf_input.call,
        tf_loops.call,
        tf_serving.call,
        tf_scipy.call,
        tf_clustering.call,
        _running,
        _scoping,
        _state,
        _collections,
        _effects,
        _host,
    ):
        if result := group(m, name, args, expr):
            return result
    if not tf_ops.is_known(name):
        m.block("TFM308", f"`tf.{name}` is not known to do nothing but compute", expr)
    return tensor_op(m, name, args, expr)


def _running(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name in ("Session", "InteractiveSession"):
        session, graph = m.node(Kind.SESSION, name, expr), args.get(1, "graph")
        session.facts.graph = graph if isinstance(graph, Node) else m.graph
        if args.get(0, "target") not in (None, NONE) and tf_contexts.text(args.get(0, "target")) != "":
            m.block("TFM308", "the Session connects to another process", expr)
        m.event(actions.OPEN, expr, [session])
        m.default_session = session if name == "InteractiveSession" else m.default_session
        return session
    if name in groups.DEBUGGERS:
        wrapped = args.get(0, "sess") or HOST
        if not all(getattr(option, "kind", None) is Kind.SESSION for option in options(wrapped)):
            m.block("TFM308", "the debugger wraps something other than a plain Session", expr)
        m.event(actions.DEBUGGER, expr, nodes_in(wrapped))
        return wrapped
    if name == "get_default_session":
        return default_session(m) or m.node(Kind.SESSION, name, expr)
    if name in ("ConfigProto", "GPUOptions", "GraphOptions", "OptimizerOptions", "RunOptions", "RunMetadata"):
        config = m.node(Kind.CONFIG, name, expr)
        m.event(actions.CONFIGURE, expr, [config], detail=args)
        return config
    if name in ("placeholder", "sparse_placeholder", "sparse.placeholder"):
        placeholder, shape = m.node(Kind.INPUT, name, expr), args.get(1, "shape")
        placeholder.nested = name != "placeholder"
        tf_contexts.take_op_name(m, name, Arguments(keywords={"name": args.get(2, "name") or NONE}))
        m.models.update(filter(None, (outer.frame.receiver for outer in m.visit.ancestors())))
        placeholder.facts.dtype = args.get(0, "dtype")
        placeholder.facts.ranked = isinstance(shape, Container) or _is_sum(shape)
        return placeholder
    if name == "placeholder_with_default":
        optional = m.node(Kind.TENSOR, name, expr, nodes_in(*args.all()))
        optional.varies_per_run = True
        return optional
    if name in groups.INITIALIZING_OPS:
        listed = nodes_in(*args.all())
        everything = [v for v in tf_contexts.state(m).variables if ("local" in name) == v.facts.local]
        initializer = m.node(Kind.INITIALIZER, name, expr, [] if "tables" in name else listed or everything)
        initializer.varies_per_run = False
        return initializer
    return None


def _is_sum(shape: Value | None) -> bool:
    """Such as `[None] + sizes`, which is some list."""
    roots = shape.roots if isinstance(shape, Host) else ()
    return any(isinstance(root, tuple) and isinstance(root[1], ast.BinOp) for root in roots)


def default_session(m: Machine) -> Node | None:
    return next((c for c in reversed(m.contexts) if c.kind in (Kind.SESSION, Kind.LOOP)), m.default_session)


def _scoping(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name in ("Graph", "reset_default_graph"):
        graph = tf_contexts.new_graph(m, expr)
        m.event(actions.GRAPH, expr, [graph])
        m.graph = m.graph if name == "Graph" else graph
        return graph if name == "Graph" else NONE
    if name == "get_default_graph":
        return m.graph
    if name == "variable_scope":
        return tf_contexts.open_variable_scope(m, args, expr)
    if name == "get_variable_scope":
        return tf_contexts.current_variable_scope(m, expr)
    if name == "op_scope":
        return tf_contexts.open_name_scope(m, Arguments(args.positional[1:], args.keywords), expr)
    if name == "name_scope":
        return tf_contexts.open_name_scope(m, args, expr)
    if name in ("device", "control_dependencies", "colocate_with", "init_scope") or name.endswith(".arg_scope"):
        if name.endswith(".arg_scope"):
            m.event(actions.NEEDS_STORE, expr)
        return tf_contexts.open_other(m, name.rpartition(".")[2], args, expr)
    if name == "make_template":
        m.event(actions.NEEDS_STORE, expr)
        m.impure(expr, name)
        wrapped = args.get(1, "func_") or HOST
        for option in options(wrapped):
            inner = option.function if isinstance(option, Bound) else option
            tf_contexts.state(m).templates.add(inner.node if isinstance(inner, Function) else None)
        return Bound(wrapped, (), tuple(args.keywords.items()))
    if name in ("custom_gradient", "contrib.framework.add_arg_scope", "contrib.slim.add_arg_scope"):
        if isinstance(function := args.get(0, "f"), Function) and name == "custom_gradient":
            function.flavour = "gradient"
        return function
    return None


def _state(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "Variable":
        return tf_state.new_variable(m, args, expr)
    if name == "get_variable":
        return tf_state.get_variable(m, args, expr)
    if name.endswith(("create_global_step", "get_global_step")):
        return tf_state.global_step(m, expr, "create" in name and not args.all())
    if name.endswith("Optimizer"):
        optimizer = m.node(Kind.OPTIMIZER, name, expr)
        optimizer.facts.arguments = args
        optimizer.facts.applications = ()
        return optimizer
    if name == "train.ExponentialMovingAverage":
        m.event(actions.NEEDS_STORE, expr)
        return m.node(Kind.AVERAGER, name, expr, nodes_in(*args.all()))
    if name == "train.Saver":
        saver, listed = m.node(Kind.SAVER, name, expr), args.get(0, "var_list") or NONE
        everything = list(tf_contexts.state(m).variables)
        saver.facts.variables = everything if listed == NONE else nodes_in(listed)
        saver.facts.listed = listed != NONE
        whole = (
            listed == NONE or m.visit.memo.get(("selection", listed)) == "variables" and nodes_in(listed) == everything
        )
        saver.facts.updates = list(tf_contexts.state(m).updates) if whole else []
        m.event(actions.SAVER, expr, [saver])
        return saver
    if groups.LAYER_CLASSES.match(name):
        layer = m.node(Kind.LAYER, name, expr, parts_in(m, args, expr))
        if getattr(layer.facts, "state", None) is not tf_contexts.state(m):  # a turn of a loop may have a new graph
            layer.facts.weights, layer.facts.state = None, tf_contexts.state(m)
        layer.facts.is_made_again = layer.facts.weights is not None
        layer.facts.reuse = tf_contexts.may_be_true(args.keywords.get("reuse"))
        layer.facts.callbacks = _callbacks(args)
        layer.varies_per_run = any(
            n.varies_per_run and n.kind is not Kind.LAYER for n in layer.upstream() if n is not layer
        )
        return layer
    return None


def _collections(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    short = name.rpartition(".")[2]
    if short in groups.VARIABLE_LISTS:
        if short != name:
            m.event(actions.NEEDS_STORE, expr)
        return tf_state.read_collection(m, groups.VARIABLE_LISTS[short], args.get(0, "scope"), expr)
    if name in ("get_collection", "get_collection_ref"):
        listed = tf_state.read_collection(m, tf_state.collection_key(args.get(0, "key")), args.get(1, "scope"), expr)
        if name == "get_collection_ref" and isinstance(listed, Container):
            m.event(actions.OWN_LIST, expr, detail=listed)
        return listed
    if name in ("add_to_collection", "losses.add_loss"):
        key = tf_state.collection_key(args.get(0, "name")) if name == "add_to_collection" else "losses"
        tf_state.collect(m, key, nodes_in(*args.all()), expr)
        m.event(actions.NEEDS_STORE, expr)
        return NONE
    if short in ("get_total_loss", "get_losses", "get_regularization_loss", "get_regularization_losses"):
        keys = ["losses"] * ("regular" not in short) + ["regularization_losses"] * (short != "get_losses")
        found = nodes_in(*(tf_state.read_collection(m, key, None, expr) for key in keys))
        total = m.node(Kind.TENSOR, name, expr, found)
        return sequence(m, (expr, "all"), (), total) if short.endswith("losses") else total
    if name == "summary.merge_all":
        key = tf_state.collection_key(args.get(0, "key") or const("summaries"))
        merged = m.node(Kind.TENSOR, name, expr, nodes_in(tf_state.read_collection(m, key, None, expr)))
        merged.varies_per_run = True
        return merged
    if name in _SUMMARIES:
        summary = m.node(Kind.TENSOR, name, expr, nodes_in(*args.all()))
        summary.varies_per_run = True
        summary.facts.scope = tf_contexts.unique_op_name(m, tf_contexts.tag_of(tf_contexts.text(args.get(0, "name"))))
        for key in tf_state.collection_keys(args.keywords.get("collections", NONE), "summaries"):
            tf_state.collect(m, key, [summary], expr)
        return summary
    return None


def _effects(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if groups.ASSIGNING_OPS.match(name):
        return assignment(m, name, args.get(0, "ref") or HOST, args, expr)
    if groups.STATIC_CHECKS.match(name):
        m.event(actions.INSPECT, expr, nodes_in(*args.all()), detail="dtype")
        return Host(frozenset({"shape"}))
    if name in ("group", "no_op") or groups.CHECKING_OPS.match(name):
        members = nodes_in(*args.all())
        initializing = members and all(node.kind is Kind.INITIALIZER for node in members)
        group = m.node(Kind.INITIALIZER if initializing else Kind.EFFECT, name, expr, members)
        is_settled = "assert" in name.lower() and not any(node.varies_per_run for node in group.inputs)
        group.facts.valueless, group.varies_per_run = True, not initializing and not is_settled
        return group
    if name.endswith(".with_dependencies"):
        joined = m.node(Kind.EFFECT, "with_dependencies", expr, nodes_in(*args.all()))
        joined.facts.deferred = joined.facts.joins = True
        return joined
    if name.endswith(".assign_moving_average"):
        update = assignment(m, "moving_average", args.get(0, "variable") or HOST, args, expr)
        update.facts.deferred = True
        if tf_contexts.may_be_true(args.get(3, "zero_debias") or HOST):
            update.inputs[tf_state.layer_weights(m, name, Arguments(), expr)] = None
        m.event(actions.NEEDS_STORE, expr)
        return update
    if name.startswith("metrics.") or ".streaming_" in name:
        state = tf_state.layer_weights(m, name, args, expr)
        state.facts.trainable = False
        state.facts.local = True
        update = m.node(Kind.EFFECT, name, expr, [state, *nodes_in(*args.all())])
        update.facts.changes = [state]
        update.facts.deferred = True
        m.event(actions.NEEDS_STORE, expr)
        return sequence(m, expr, [m.node(Kind.TENSOR, name, expr, [state]), update])
    return None


def assignment(m: Machine, op: str, target: Value, args: Arguments, expr: ast.AST) -> Node:
    effect = m.node(Kind.EFFECT, op, expr, nodes_in(target, *args.all()))
    sliced = (next(iter(node.inputs)) if node.op == "part" else node for node in nodes_in(target))
    effect.facts.changes = list(sliced)
    if not all(node.kind is Kind.VARIABLE for node in effect.facts.changes):
        m.block(
            "TFM306",
            "the target of this assignment is not a plain variable",
            expr,
            advice="Assign to the variable itself.",
        )
    return effect


def _host(m: Machine, name: str, args: Arguments, expr: ast.AST) -> Value | None:
    if name == "train.init_from_checkpoint" and not tf_loops.is_traced(m.visit):
        m.event(actions.UNSUPPORTED, expr, detail=name)
    if name == "train.init_from_checkpoint" or name.startswith(("__version__.", "VERSION.", "version.")):
        return m.host(expr)
    if name in ("train.write_graph", "io.write_graph"):
        return graph_file(m, expr)
    if name == "train.global_step":
        m.event(actions.READ_STEP, expr, nodes_in(args.get(1, "global_step_tensor") or HOST))
        m.impure(expr, "a run")
        return HOST
    if groups.DESCRIPTIONS.match(name):
        m.escape(args.all(), f"`tf.{name}`", expr)
        return Library(f"tensorflow.{name}.instance")
    if groups.HOST_CALLS.match(name) or name.startswith("contrib.tensorboard."):
        if name == "summary.FileWriter":
            m.event(actions.WRITER, expr)
        python_calls.show(m, [value for value in args.all() if name.startswith("logging.")], expr)
        m.impure(expr, python_calls.MESSAGE if name.startswith("logging.") else f"tf.{name}")
        return m.host(expr)
    return None


def graph_file(m: Machine, expr: ast.AST) -> Value:
    if not isinstance(m.visit.statement, ast.Expr) or m.visit.statement.value is not expr:
        m.block("TFM308", "the graph is written to a file, which is then used", expr)
    m.event(actions.GRAPH_FILE, expr)
    return NONE


def _callbacks(args: Arguments) -> list[Value]:
    parts = [part for value in args.all() for part in flatten(value) if not tf_distributions.is_own(part)]
    receivers = {part.args[0] for part in parts if isinstance(part, Bound) and part.args}
    return [part for part in parts if isinstance(part, Function | Bound | Instance) and part not in receivers]


def parts_in(m: Machine, args: Arguments, expr: ast.AST) -> list[Node]:
    """The graph values among the arguments, and among the defaults that open argument scopes supply."""
    defaults = [node for context in m.contexts if context.op == "arg_scope" for node in context.inputs]
    nodes = [*nodes_in(*args.all()), *defaults, *tf_distributions.parameters(m, args.all(), expr)]
    if any(node.kind in (Kind.SESSION, Kind.SAVER, Kind.OPTIMIZER, Kind.INITIALIZER) for node in nodes):
        m.block(
            "TFM301",
            "a Session, Saver, optimizer or initializer goes into an op",
            expr,
            advice="Give the op tensors only.",
        )
    return [node for node in nodes if node.kind not in (Kind.SCOPE, Kind.GRAPH)]


def tensor_op(m: Machine, name: str, args: Arguments, expr: ast.AST, receiver: Node | None = None) -> Value:
    inputs = [*([receiver] if receiver else []), *parts_in(m, args, expr)]
    full_name = f"tensorflow.{name}"
    layers = [node for node in inputs if node.kind is Kind.LAYER]
    callbacks = _callbacks(args)
    for layer in layers:
        inputs += tf_state.apply_layer_object(m, layer, expr)
        callbacks += [c for part in layer.upstream() for c in part.facts.callbacks]
    indirect = any(isinstance(v, Library) and v.name in _STATEFUL for v in args.all())
    if (full_name in _STATEFUL and not layers and not groups.RNN_DRIVERS.match(name)) or indirect:
        inputs.append(tf_state.layer_weights(m, name, args, expr))
    if name not in groups.PYTHON_CALLBACK_OPS:
        inputs += _call_back(m, name, callbacks, inputs, expr)
    if name == "cond" and (choice := _choice_of_updates(m, inputs, expr)):
        return choice
    node = m.node(Kind.TENSOR, name, expr, inputs)
    tf_contexts.take_op_name(m, name, args)
    node.facts.draws = tf_ops.draws(name.rpartition(".")[2] if receiver else name) or any(
        tf_ops.draws(part.op) for layer in layers for part in layer.upstream() if part.kind is Kind.LAYER
    )
    node.varies_per_run |= node.facts.draws or name in groups.PER_RUN_OPS or name in groups.TRACED_OPS
    node.facts.flat = bool(groups.LIST_OPS.match(name))
    node.nested = node.facts.flat or bool(groups.NESTED_OPS.match(name))
    if name in ("gradients", "hessians"):
        m.event(actions.DIFFERENTIATE, expr, nodes_in(args.get(1, "xs") or HOST), detail=node)
        node.varies_per_run = True
    _collect_outputs(m, full_name, node, args, expr)
    if groups.RNN_DRIVERS.match(name) or (layers and "Cell" in layers[0].op + "Cell" * ("Wrapper" in layers[0].op)):
        node.nested = True
        outputs = m.node(Kind.TENSOR, name, expr, [node], "outputs")
        own_cell = any(isinstance(callback, Instance) for callback in callbacks)
        outputs.nested = own_cell or not name.endswith((".dynamic_rnn", "__call__"))
        return sequence(m, expr, [outputs, node, node][: 3 if "static_bi" in name or "stack_bi" in name else 2])
    if name.endswith(("parse_example", "parse_single_example")):
        return m.container(Entries(rest=(HOST, node)), expr)
    if name == "clip_by_global_norm":
        return sequence(m, expr, [sequence(m, (expr, 0), (), node), m.node(Kind.TENSOR, name, expr, [node], "norm")])
    return node


def _choice_of_updates(m: Machine, inputs: list[Node], expr: ast.AST) -> Node | None:
    """A `cond` whose branches only describe an update, or do nothing."""
    results = m.visit.memo.get(("results", expr), [])
    described = [one for one in results if isinstance(one, Node) and one.facts.deferred]
    idle = [one for one in results if getattr(one, "op", "") == "no_op"]
    if not described or len(described) + len(idle) != 2 or not all(one.facts.valueless for one in described):
        return None
    choice = m.node(Kind.EFFECT, "choice", expr, inputs)
    changes = [variable for one in described for variable in one.facts.changes or ()]
    choice.facts.changes = changes
    choice.facts.deferred = choice.facts.joins = choice.facts.valueless = True
    return choice


def _collect_outputs(m: Machine, name: str, node: Node, args: Arguments, expr: ast.AST) -> None:
    """Batch norm leaves updates in a collection, and losses leave themselves."""
    scoped = [context.facts.arguments for context in m.contexts if context.op == "arg_scope"]
    passed = [value.name for given in (args, *scoped) for value in given.all() if isinstance(value, Library)]
    functions = [name, *(passed if name in _STATEFUL or name.endswith(("repeat", "stack")) else ())]
    for key in dict.fromkeys(key for function in functions for key in support_names.COLLECTS.get(function, ())):
        member = node
        if key == "update_ops":
            member = m.node(Kind.EFFECT, "moving_statistics", expr, [node])
            member.facts.changes = [n for n in node.inputs if n.kind is Kind.VARIABLE]
            member.facts.deferred = True
            if any(given.keywords.get("updates_collections") == NONE for given in (args, *scoped)) or any(
                "normalizer_params" in given.keywords for given in (args, *scoped)
            ):
                node.facts.updates_in_place = _updates_in_place(args, *scoped)
        member.facts.scope = tf_contexts.name_prefix(m) + tf_contexts.UNKNOWN
        tf_state.collect(m, key, [member], expr)


def _updates_in_place(*given: Arguments) -> bool:
    """Batch norm that may be training, and that leaves its updates in no collection."""
    settings = {key: value for arguments in reversed(given) for key, value in arguments.keywords.items()}
    if isinstance(content := getattr(settings.get("normalizer_params"), "content", None), Entries):
        settings.update({str(known(key)): value for key, value in content.known})
    return settings.get("updates_collections") == NONE and settings.get("is_training") != const(False)


def _call_back(m: Machine, name: str, callbacks: list[Value], inputs: list[Node], expr: ast.AST) -> list[Node]:
    """Control flow, activations and users' cells run while the graph is built, on tensors of the op's choosing."""
    results: list[Value] = []
    if not callbacks:
        return []
    given = m.node(Kind.TENSOR, "argument", expr, inputs)
    given.varies_per_run = given.nested = True

    def run(callback: Value) -> None:
        passed = Arguments() if name in ("cond", "case") else Arguments(unknown=[given])
        if isinstance(callback, Instance):
            m.event(actions.NEEDS_STORE, expr)
            passed = Arguments([given, given])
        results.append(m.call(callback, passed, expr))
        given.inputs.update(dict.fromkeys(nodes_in(results[-1]) if "loop" in name else ()))

    for callback in callbacks:
        run(callback) if name in ("cond", "case") else m.repeat(partial(run, callback))
    m.visit.memo["results", expr] = results
    return nodes_in(join(results), *(items_of(m, r, expr).rest or HOST for r in results if isinstance(r, Container)))
