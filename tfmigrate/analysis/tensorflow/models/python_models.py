"""What some builtins and library functions give, where graph values or functions may pass through them."""

import ast
import posixpath
from collections.abc import Callable
from functools import partial

from tfmigrate.analysis.tensorflow.domain import actions, importing, sizes
from tfmigrate.analysis.tensorflow.domain.containers import (
    concatenated,
    element,
    items_of,
    sequence,
    updated,
    with_entry,
)
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Arguments,
    Bound,
    Class,
    Const,
    Container,
    Entries,
    Frame,
    Function,
    Host,
    Instance,
    Items,
    Kind,
    Library,
    Module,
    Node,
    RecordType,
    Super,
    Value,
    const,
    flatten,
    known,
    library_bases_of,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.models import reflection

Model = Callable[[Machine, Arguments, ast.AST], Value | None]
# By dotted name. A model that gives None leaves the call to the rules for unknown functions.
MODELS: dict[str, Model] = {}


def _models(*names: str) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        MODELS.update({name if "." in name else f"builtins.{name}": model for name in names})
        return model

    return register


@_models("list", "tuple", "iter")
def _list(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    source = args.get(0, "")
    if isinstance(source, Host) and (marks := sizes.measures(source)):
        return sizes.marked(m.host(expr), marks)
    return None if isinstance(source, Host) else m.container(items_of(m, source, expr) if source else Items(), expr)


@_models("sorted", "reversed", "set", "frozenset", "collections.deque", "filter")
def _rearranged(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    source = args.positional[-1] if args.positional else HOST
    if isinstance(source, Host):
        return None
    item = element(items_of(m, source, expr))
    if nodes_in(item) and isinstance(expr, ast.Call) and ast.unparse(expr.func).endswith("set"):
        m.event(actions.EQUALITY, expr, nodes_in(item))
    for key in filter(None, [*args.positional[:-1], args.keywords.get("key")]):
        m.call(key, Arguments([item]), expr) if key != NONE else None
    return sequence(m, expr, (), item)


@_models("dict", "collections.OrderedDict")
def _dict(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    entries = Entries()
    for source in (*args.positional, *args.unknown):
        entries = updated(m, entries, source, expr)
    for name, value in args.keywords.items():
        entries = with_entry(entries, const(name), value)
    return m.container(entries, expr)


@_models("builtins.dict.fromkeys")
def _from_keys(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    keys, entries = items_of(m, args.get(0, "") or HOST, expr), Entries()
    for key in filter(None, (*keys.known, keys.rest)):
        entries = with_entry(entries, key, args.get(1, "") or NONE)
    return m.container(entries, expr)


@_models("collections.defaultdict")
def _default_dict(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    factory = args.get(0, "")
    if factory not in (Library("builtins.list"), Library("builtins.dict")):
        return None
    member = m.container(Items() if factory == Library("builtins.list") else Entries(), (expr, "member"))
    return m.container(Entries(rest=(HOST, member)), expr)


@_models("zip")
def _zip(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    if args.unknown:  # zip(*rows) turns rows into columns
        row = items_of(m, join(args.unknown), expr)
        transposed = [sequence(m, (expr, index), (), item) for index, item in enumerate(row.known)]
        return sequence(m, expr, transposed, row.rest and sequence(m, (expr, None), (), row.rest))
    columns = [items_of(m, value, expr) for value in args.positional]
    if columns and all(column.rest is None for column in columns):
        rows = zip(*(column.known for column in columns), strict=False)
        return sequence(m, expr, [sequence(m, (expr, index), row) for index, row in enumerate(rows)])
    return sequence(m, expr, (), sequence(m, (expr, None), map(element, columns)))


@_models("enumerate")
def _enumerate(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    items = items_of(m, args.get(0, "iterable") or HOST, expr)
    plain = len(args.all()) == 1
    pairs = [sequence(m, (expr, i), [const(i) if plain else HOST, item]) for i, item in enumerate(items.known)]
    return sequence(m, expr, pairs, items.rest and sequence(m, (expr, None), [HOST, items.rest]))


@_models("map")
def _map(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    function, *sources = args.positional or [HOST]
    results: list[Value] = []
    turn = Arguments([element(items_of(m, source, expr)) for source in sources])
    m.repeat(lambda: results.append(m.call(function, turn, expr)))
    return sequence(m, expr, (), join(results))


@_models("sum", "abs", "pow")
def _arithmetic(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    if operands := nodes_in(*args.all()):
        return m.node(Kind.TENSOR, "operator", expr, operands)
    return None


@_models("operator.add", "operator.sub", "operator.mul", "operator.neg")
def _operator(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    """A list of tensors is left out, since it would be joined or repeated."""
    operands = (option for value in args.all() for option in options(value))
    single = all(isinstance(one, Const | Host) or (isinstance(one, Node) and not one.nested) for one in operands)
    computed = all(node.kind in (Kind.TENSOR, Kind.INPUT, Kind.VARIABLE) for node in nodes_in(*args.all()))
    return _arithmetic(m, args, expr) if single and computed and not sizes.measures(*args.all()) else None


@_models("functools.reduce", "reduce")
def _reduce(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    if len(args.positional) < 2:
        return None
    item = element(items_of(m, args.positional[1], expr))
    results = [item, *args.positional[2:]]
    m.repeat(lambda: results.append(m.call(args.positional[0], Arguments([join(results), item]), expr)))
    return join(results)


@_models("itertools.chain")
def _chain(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    items = Items()
    for source in (*args.positional, *args.unknown):
        more = items_of(m, source, expr)
        items = concatenated(items, Items((), element(more)) if source in args.unknown else more)
    return m.container(items, expr)


@_models("numpy.shape")
def _shape(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    subject = args.get(0, "a")
    return m.attribute(subject, "shape", expr) if isinstance(subject, Node) and not subject.nested else None


@_models("len")
def _len(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    subject = args.get(0, "")
    if isinstance(subject, Container) and isinstance(subject.content, Items) and subject.content.rest is None:
        return const(len(subject.content.known))
    return None


@_models("str")
def _str(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    subject = args.get(0, "")
    return const(str(subject.value)) if isinstance(subject, Const) else None


@_models("getattr")
def _getattr(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    subject, name = args.get(0, "") or HOST, known(args.get(1, ""))
    if isinstance(name, str):
        found = m.attribute(subject, name, expr)
        return join([found, args.get(2, "")]) if isinstance(found, Host) else found
    if isinstance(subject, Host):
        return subject
    if all(isinstance(option, Module) and option.frame for option in options(subject)):
        return join(defined_in(m, option.frame, expr) for option in options(subject))  # type: ignore[attr-defined]
    if isinstance(subject, Library) and not subject.name.startswith("tensorflow"):
        return HOST
    if subject == Library("tensorflow.nn"):
        return Library("tensorflow.nn.activation")
    if subject == Library("tensorflow.train"):
        m.block("TFM308", "`getattr` picks a member of `tf.train`, whose names have changed", expr)
        return HOST
    m.block("TFM301", "`getattr` with a computed name may reach a graph value", expr)
    return HOST


def defined_in(m: Machine, module: Frame, expr: ast.AST) -> Value:
    """What a computed name may pick from a module: one of its classes or, if it has none, of its functions."""
    held = [cell.state.content for cell in module.cells.values() if cell.state]
    if any(nodes_in(value) for value in held):
        m.block("TFM301", "a computed name may reach a graph value", expr)
    own = [v for v in held if isinstance(v, Class) and v.frame.path in m.modules.with_tensorflow]
    bases = {base for cls in own for base in cls.lineage()[1:]}
    functions = (value for value in held if isinstance(value, Function) and value.closure is module)
    return join([cls for cls in own if cls not in bases] or functions)


@_models("importlib.import_module", "__import__")
def _import_by_name(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    found = m.modules.named_by(m.frame.path, expr, known(args.get(0, "name")))
    if not found:
        return None
    return m.either([partial(importing.load, m, path, posixpath.basename(path).removesuffix(".py")) for path in found])


@_models("setattr")
def _setattr(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    subject, name = args.get(0, ""), known(args.get(1, ""))
    if isinstance(subject, Instance) and isinstance(name, str):
        m.write(subject.cells[name], args.get(2, "") or HOST, expr)
        return NONE
    m.mutate(subject or HOST)
    return None


@_models("hasattr")
def _hasattr(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    subject, name = args.get(0, ""), known(args.get(1, ""))
    if isinstance(subject, Instance) and isinstance(name, str):
        m.event(actions.PROBE, expr, detail=subject.cells[name])
        state, inherited = subject.cells[name].state, subject.cls.lineage() if subject.cls else []
        plain = subject.cls and not subject.cls.library_bases() and not any(name in c.frame.cells for c in inherited)
        if plain and not (state and state.maybe_unset) and name.startswith("_"):
            return const(bool(state))
    return HOST


@_models("globals", "locals", "vars", "eval", "exec")
def _namespace(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    """The event names the namespace that is looked into."""
    subject = args.get(0, "")
    if _only_describes_a_distribution(m):
        return HOST
    if reflection.only_parses(m, expr):
        return m.host(expr)
    if not isinstance(expr, ast.Call) or ast.unparse(expr.func) != "vars" or subject is None:
        m.event(actions.REFLECT, expr, detail=list(m.frame.enclosing))
    elif isinstance(subject, Instance):
        m.event(actions.REFLECT, expr, detail=[subject])
    m.impure(expr, "reflection")
    if "eval" in ast.unparse(expr):
        return m.unknown(expr, "what `eval` gives")
    # A change to the dictionary of an object is one to the object.
    owners = (one.roots if isinstance(one, Host) else {one} for one in options(subject or HOST))
    return Host(m.host(expr).roots.union(*owners))


def _only_describes_a_distribution(m: Machine) -> bool:
    """`parameters = locals()`, which goes to the base class and nowhere else."""
    owner, statement = m.frame.receiver, m.visit.statement
    bases = library_bases_of(owner)
    if not any(base.endswith(".Distribution") for base in bases) or not isinstance(statement, ast.Assign):
        return False
    name, nodes = ast.unparse(statement.targets[0]), list(ast.walk(m.frame.scope))
    passed = {node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "parameters"}
    uses = {node for node in nodes if isinstance(node, ast.Name) and node.id == name} - {statement.targets[0]}
    return ast.unparse(statement.value) in ("locals()", "dict(locals())") and bool(uses) and uses <= passed


@_models("super")
def _super(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    method = next((frame for frame in m.frame.enclosing if frame.function and frame.function.owner), None)
    after = args.get(0, "") or (method and method.function and method.function.owner)
    receiver = args.get(1, "") or (method and method.receiver)
    return Super(after, receiver) if isinstance(after, Class) and isinstance(receiver, Value) else None


@_models("collections.namedtuple")
def _namedtuple(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    fields = args.get(1, "field_names") or HOST
    if isinstance(text := known(fields), str):
        return RecordType(tuple(text.replace(",", " ").split()))
    items = items_of(m, fields, expr)
    return None if items.rest else RecordType(tuple(str(known(item)) for item in items.known))


@_models("types.SimpleNamespace")
def _simple_namespace(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    made = m.once(expr, lambda: Instance(None, m.visit))
    for name, value in args.keywords.items():
        m.write(made.cells[name], value, expr)
    return made


@_models("functools.partial")
def _partial(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    if not args.positional:
        return None
    return Bound(args.positional[0], tuple(args.positional[1:]), tuple(args.keywords.items()))


@_models("functools.wraps", "six.wraps")
def _wraps(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    return Library("builtins.identity")


@_models("identity", "copy.copy")
def _identity(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    subject = args.get(0, "")
    if isinstance(subject, Container):
        return m.container(subject.content, expr)
    return subject if isinstance(subject, Function | Class | Bound | Node) else None


@_models("asyncio.run")
def _await(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    return args.get(0, "main")


@_models("absl.app.run")
def run_main(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    main = args.get(0, "main")
    if (main is None or main == NONE) and (cell := m.trace.modules[m.trace.entry].cells.bound("main")):
        main = m.read(cell, expr)
    return m.call(main or HOST, Arguments([m.host(expr)]), expr)


@_models("fire.Fire")
def _fire(m: Machine, args: Arguments, expr: ast.AST) -> Value | None:
    """It calls a function once, with what the command line says."""
    if len(args.all()) != 1 or not isinstance(function := args.all()[0], Function):
        return None
    m.escape([m.call(function, Arguments(unknown=[HOST]), expr)], "`fire.Fire`", expr)
    m.impure(expr, "fire.Fire")
    return m.host(expr)


@_models("isinstance")
def _isinstance(m: Machine, args: Arguments, expr: ast.AST) -> Value:
    subject, types = args.get(0, "") or HOST, flatten(args.get(1, "") or HOST)
    names = [part.name for part in types if isinstance(part, Library)]
    plain = len(names) == sum(not isinstance(part, Container) for part in types)
    tensors = all(isinstance(option, Node) and not option.nested for option in options(subject))
    return (
        const(False) if plain and tensors and all(name.startswith(("builtins.", "numpy.")) for name in names) else HOST
    )
