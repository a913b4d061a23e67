"""Executes statements."""

import ast
from collections.abc import Sequence
from functools import partial

from tfmigrate.analysis.python.names import dotted, words_in
from tfmigrate.analysis.tensorflow.domain import actions, containers, importing
from tfmigrate.analysis.tensorflow.domain.correlation import question_of
from tfmigrate.analysis.tensorflow.domain.heap import Changes
from tfmigrate.analysis.tensorflow.domain.joins import join
from tfmigrate.analysis.tensorflow.domain.machine import DeadEnd, Exits, Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Arguments,
    Bound,
    Cell,
    Class,
    Const,
    Container,
    Either,
    Frame,
    Function,
    Host,
    Instance,
    Items,
    Kind,
    Library,
    Module,
    Node,
    Read,
    State,
    Value,
    Visit,
    flatten,
    known,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.interpreter import expressions, operators
from tfmigrate.analysis.tensorflow.models import tf_contexts
from tfmigrate.core.blocked import Blocked

# The analysis of one entry point stops after this many steps, where it would otherwise seem to hang.
BUDGET = 400_000
_EXITS = ("sys.exit", "exit", "quit")
# Decorators that change nothing which the interpreter follows.
_TRANSPARENT = ("tensorflow.contrib.framework.add_arg_scope", "tensorflow.contrib.slim.add_arg_scope", "typing.")


def execute(m: Machine, body: Sequence[ast.stmt]) -> None:
    parent: Visit | None = getattr(m, "visit", None)
    frame, turn = m.frame, m.turn
    try:
        for index, statement in enumerate(body):
            if choice := _choice_of_models(m, statement):
                m.visit, m.turn = parent or m.visit, turn
                m.either([partial(_assuming, m, choice, option, body[index:]) for option in _options_in(choice)])
                return
            m.clock += 1
            if m.spent > BUDGET:
                raise Blocked(frame.path, statement.lineno, "TFM309", "the program is too large to follow")
            if m.last_step is not None and m.spent > m.last_step:
                cause = "the program was followed no further than this, since other lines block it"
                raise Blocked(frame.path, statement.lineno, "TFM309", cause, "Change those lines, and rewrite again.")
            m.visit = visit = _visit(m, statement, frame, parent, turn)
            m.turn = ()
            try:
                _execute(m, statement)
            finally:
                m.clock += 1
                visit.ends.append(m.clock)
    finally:
        m.turn = turn
        if parent:
            m.visit = parent


def _options_in(cell: Cell) -> tuple[Value, ...]:
    return options(cell.state.content) if cell.state else ()


def _choice_of_models(m: Machine, statement: ast.stmt) -> Cell | None:
    """A name that the statement uses, and that may hold one of several objects with placeholders of their own."""
    if len(m.models) < 2 or isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return None
    holders: list[Frame | Instance] = [
        *m.frame.enclosing,
        *([m.frame.receiver] if isinstance(m.frame.receiver, Instance) else []),
    ]
    named = words_in(statement)
    if isinstance(statement, ast.Assign) and all(isinstance(target, ast.Name) for target in statement.targets):
        named = words_in(statement.value)  # what the targets held is of no use to it
    shared = (holder.cells for holder in holders if not named.isdisjoint(holder.cells))
    for cell in (cell for cells in shared for name, cell in cells.items() if name in named):
        if len(found := _options_in(cell)) > 1 and sum(option in m.models for option in found) > 1:
            return None if m.forks.will_decide(cell, statement) else cell
    return None


def _assuming(m: Machine, cell: Cell, option: Value, body: Sequence[ast.stmt]) -> None:
    if option == NONE or not cell.state:
        raise DeadEnd
    outer = m.case, m.turn
    m.case, m.turn = {**m.case, cell: option}, (*m.turn, id(option))
    m.heap.set(cell, State(option, cell.state.writers))
    try:
        m.execute(body)
    finally:
        m.case, m.turn = outer


def _visit(m: Machine, statement: ast.stmt, frame: Frame, parent: Visit | None, turn: tuple[int, ...]) -> Visit:
    memo = parent.memo if parent else {}
    key = (statement, frame, turn)
    if key not in memo:
        visit = memo[key] = Visit(statement, frame, parent, m.clock, m.trace)
        visit.case = m.case
        (parent.inner if parent and parent.frame is frame else frame.body).append(visit)
        m.trace.visits.append(visit)
    found: Visit = memo[key]
    return found


def _execute(m: Machine, statement: ast.stmt) -> None:
    match statement:
        case ast.Expr():
            m.evaluate(statement.value)
            if isinstance(statement.value, ast.Call) and dotted(statement.value.func) in _EXITS:
                raise DeadEnd
        case ast.Assign():
            value = m.evaluate(statement.value)
            for target in statement.targets:
                assign(m, target, value)
        case ast.AnnAssign() if statement.value:
            assign(m, statement.target, m.evaluate(statement.value))
        case ast.AugAssign():
            _augment(m, statement)
        case ast.Return() if m.returns:
            m.returns[-1].values.append(m.evaluate(statement.value) if statement.value else NONE)
            raise m.leave(m.returns[-1])
        case ast.If():
            _if(m, statement)
        case ast.For() | ast.AsyncFor() | ast.While():
            _loop(m, statement)
        case ast.Break() | ast.Continue():
            raise m.leave((m.breaks if isinstance(statement, ast.Break) else m.continues)[-1])
        case ast.With() | ast.AsyncWith():
            _with(m, statement)
        case ast.Try() | ast.TryStar():
            _try(m, statement)
        case ast.Raise():
            if statement.exc:
                m.evaluate(statement.exc)
            raise DeadEnd
        case ast.Assert():
            m.evaluate(statement.test)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            _bind_decorated(m, statement, expressions.define(m, statement))
        case ast.ClassDef():
            _class(m, statement)
        case ast.Import() | ast.ImportFrom():
            _import(m, statement)
        case ast.Global():
            m.frame.shared_names.update(dict.fromkeys(statement.names, m.frame.module))
        case ast.Nonlocal():
            outer = list(m.frame.enclosing)[1:]
            for name in statement.names:
                m.frame.shared_names[name] = next((f for f in outer if name in f.cells), outer[0])
        case ast.Delete():
            for target in statement.targets:
                m.mutate(m.evaluate(target.value if isinstance(target, ast.Subscript) else target))
                if not isinstance(target, ast.Subscript):
                    assign(m, target, HOST)
        case ast.Match():
            m.escape([m.evaluate(statement.subject)], "a `match`", statement)
            m.either([lambda: None, *(partial(m.execute, case.body) for case in statement.cases)])


def _bind(m: Machine, name: str, value: Value, target: ast.AST) -> None:
    m.write(m.frame.shared_names.get(name, m.frame).cells[name], value, target)


def assign(m: Machine, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name():
            _bind(m, target.id, value, target)
        case ast.Tuple() | ast.List() if any(isinstance(part, ast.Starred) for part in target.elts):
            item = containers.element(containers.items_of(m, value, target))
            for part in target.elts:
                assign(m, part, item)
        case ast.Tuple() | ast.List():
            for part, item in zip(target.elts, containers.unpacked(m, value, len(target.elts), target), strict=True):
                assign(m, part, item)
        case ast.Starred():
            assign(m, target.value, containers.sequence(m, target, (), value))
        case ast.Attribute() | ast.Subscript():
            owners = [owner for owner in options(m.evaluate(target.value)) if owner != NONE]
            index = expressions.dict_key(m, target.slice) if isinstance(target, ast.Subscript) else HOST
            m.either([partial(_store, m, owner, target, index, value) for owner in owners] or [lambda: None])


def _store(m: Machine, owner: Value, target: ast.Attribute | ast.Subscript, index: Value, value: Value) -> None:
    frame = owner.frame if isinstance(owner, Module | Class) else None
    cells = owner.cells if isinstance(owner, Instance) else frame.cells if frame else None
    if isinstance(target, ast.Attribute) and cells is not None:
        m.write(cells[target.attr], value, target)
    elif isinstance(owner, Container):
        containers.set_item(m, owner, index, value, target)
    elif isinstance(owner, Node) and owner.kind is Kind.CONFIG:
        m.event(actions.CONFIGURE, target, [owner], detail=value)
    elif isinstance(target, ast.Subscript) and (listed := containers.as_own_list(m, owner, target.value)):
        containers.set_item(m, listed, index, value, target)
    elif isinstance(owner, Node):
        m.block(
            "TFM301",
            "an attribute is set on a graph value",
            target,
            advice="Keep the extra value in a dictionary or a name of its own.",
        )
    elif _is_shape_list(owner, target) and nodes_in(value):
        assign(m, target.value, containers.sequence(m, target, (), join([owner, value])))
    else:
        m.escape([index, value], "an object that the analysis does not know", target)
        m.mutate(owner)
        if not isinstance(owner, Host):
            m.impure(target, "a change to a library's state")


def _is_shape_list(owner: Value, target: ast.Attribute | ast.Subscript) -> bool:
    """`shape[0] = tf.shape(x)[0]`, where `shape` came from `as_list()`."""
    named = isinstance(target, ast.Subscript) and isinstance(target.value, ast.Name)
    return named and isinstance(owner, Host) and "shape" in owner.roots


def _augment(m: Machine, statement: ast.AugAssign) -> None:
    old, change = m.evaluate(statement.target), m.evaluate(statement.value)
    lists = [o for o in options(old) if isinstance(o, Container) and isinstance(o.content, Items)]
    tensor = isinstance(change, Node) and not change.nested
    if lists and isinstance(statement.op, ast.Add) and not tensor:
        extend = Arguments([change])
        m.either([partial(containers.call_method, m, owner, "extend", extend, statement) for owner in lists])
        assign(m, statement.target, old)
        return
    if not nodes_in(old, change):
        m.mutate(old)
    assign(m, statement.target, operators.binary(m, statement.op, old, change, statement))


def _if(m: Machine, statement: ast.If) -> None:
    verdict = operators.truth(m, tested := m.evaluate(statement.test), statement)
    visit = m.visit
    if isinstance(tested, Const) and any(map(_is_no_setting, visit.reads)):
        visit.memo["ruled_out"] = statement.orelse if tested.value else statement.body

    def branch(taken: bool) -> None:
        visit.taken.add(taken)
        if asked:
            m.forks.assume(asked, taken)
        _narrow(m, statement.test, taken)
        _narrow_replaced(m, statement, taken)
        body = statement.body if taken else statement.orelse
        with counts.branch(ends=bool(body) and isinstance(body[-1], ast.Raise)):
            m.execute(body)
        if asked:
            paths[taken] = m.heap.changes(mark)

    asked, mark = question_of(statement.test, visit) if verdict is None else None, m.heap.mark()
    paths: dict[bool, Changes] = {}
    with tf_contexts.Counts(m) as counts:
        m.either([partial(branch, taken) for taken in ((True, False) if verdict is None else (verdict,))])
    if asked and len(paths) == 2:
        m.forks.note(visit, asked, m.heap.originals(mark), paths)


def _is_no_setting(read: Read) -> bool:
    """A Session, or a parameter that its call spells out or leaves to its default."""
    caller = read.visit.frame.caller
    if any(node.kind is Kind.SESSION for node in read.nodes):
        return True
    if not caller or read.writers != {caller} or len({other.cell for other in read.visit.reads}) > 1:
        return False
    return isinstance(known(read.value), bool) and read.value not in caller.values.values()


def _narrow(m: Machine, test: ast.expr, taken: bool) -> None:
    """After `if x is not None`, x is not None."""
    subject = test
    if isinstance(test, ast.Compare) and getattr(test.comparators[0], "value", 0) is None:
        subject, taken = test.left, taken == isinstance(test.ops[0], ast.IsNot | ast.NotEq)
    elif not taken:
        return
    reads = [read for read in m.visit.reads if read.expr is subject]
    state = reads[-1].cell.state if reads else None
    if state and isinstance(state.content, Either) and NONE in state.content.options:
        kept = join(option for option in state.content.options if option != NONE) if taken else NONE
        m.heap.set(reads[-1].cell, State(kept, state.writers, state.maybe_unset))


def _narrow_replaced(m: Machine, statement: ast.If, taken: bool) -> None:
    """`if x is not None: x = ...` leaves nothing of an unknown `x` but None."""
    match statement.test:
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]):
            other = statement.orelse if taken else statement.body
            targets = (target for one in other if isinstance(one, ast.Assign) for target in one.targets)
            replaced = any(dotted(part) == name for target in targets for part in getattr(target, "elts", [target]))
            cell = m.frame.cells.bound(name)
            if replaced and taken == isinstance(op, ast.Is) and cell and cell.state and m.frame.function:
                state = cell.state
                if isinstance(state.content, Host) and not m.visit.is_outsiders and _mentions_tensors(m, other):
                    m.heap.set(cell, State(NONE, state.writers, state.maybe_unset))


def _mentions_tensors(m: Machine, body: list[ast.stmt]) -> bool:
    cells = (m.frame.cells.bound(word) for statement in body for word in words_in(statement))
    return any(cell and cell.state and nodes_in(cell.state.content) for cell in cells)


def _loop(m: Machine, statement: ast.For | ast.AsyncFor | ast.While) -> None:
    def turn(item: Value) -> None:
        if isinstance(statement, ast.While):
            m.evaluate(statement.test)
        else:
            assign(m, statement.target, item)
        m.continues.append(skipped := Exits(m.heap.mark()))
        try:
            m.gather(skipped, lambda: m.execute(statement.body))
        finally:
            m.continues.pop()

    def whole() -> None:
        items = Items((), HOST)
        if not isinstance(statement, ast.While):
            items = containers.items_of(m, m.evaluate(statement.iter), statement.iter)
        # Only objects and graph values are worth telling apart.
        distinct = any(isinstance(part, Instance | Node | Function) for item in items.known for part in flatten(item))
        m.breaks.append(broken)
        try:
            expressions.each(m, items, turn, unroll=distinct)
        finally:
            m.breaks.pop()
        m.execute(statement.orelse)

    broken = Exits(m.heap.mark())
    m.gather(broken, whole)


def _with(m: Machine, statement: ast.With | ast.AsyncWith) -> None:
    depth, graph = len(m.contexts), m.graph
    try:
        for item in statement.items:
            manager = m.evaluate(item.context_expr)
            entered = join([_enter(m, option, item.context_expr) for option in options(manager)])
            if item.optional_vars:
                assign(m, item.optional_vars, entered)
        m.execute(statement.body)
    finally:
        tf_contexts.leave(m, depth, graph)


def _enter(m: Machine, manager: Value, expr: ast.expr) -> Value:
    if isinstance(manager, Node):
        return tf_contexts.enter(m, manager)
    m.impure(expr, "a context manager")
    if isinstance(manager, Instance):
        return m.call(m.attribute(manager, "__enter__", expr), Arguments(), expr)
    return manager


def _try(m: Machine, statement: ast.Try | ast.TryStar) -> None:
    """A handler starts from a state in which any part of the body may have run."""
    mark, visit = m.heap.mark(), m.visit
    try:
        m.execute(statement.body)
        finished = True
    except DeadEnd:
        finished = False
    body = m.heap.rewind(mark)

    def normally() -> None:
        m.heap.merge([body])
        if not finished:
            raise DeadEnd
        m.execute(statement.orelse)

    def handle(handler: ast.ExceptHandler) -> None:
        m.heap.merge([body, {}])
        if handler.type:
            m.evaluate(handler.type)
        if handler.name:
            _bind(m, handler.name, HOST, handler)
        m.execute(handler.body)

    # The first spelling of an import is taken to work; the fallbacks are for other versions.
    only_imports = all(isinstance(inner.statement, ast.Import | ast.ImportFrom) for inner in visit.inner[:1])
    handlers = [] if only_imports and len(statement.body) == 1 else statement.handlers
    m.either([normally, *(partial(handle, handler) for handler in handlers)])
    m.execute(statement.finalbody)


def _bind_decorated(m: Machine, statement: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, value: Value) -> None:
    for decorator in reversed(statement.decorator_list):
        if isinstance(decorator, ast.Attribute) and decorator.attr in ("setter", "deleter"):
            return
        callee = m.evaluate(decorator)
        if _is_followed(callee):
            value = m.call(callee, Arguments([value]), decorator)
        elif isinstance(callee, Library) and callee.name.startswith(_TRANSPARENT):
            continue
        elif isinstance(value, Function):
            value.wrapped_by = f"@{ast.unparse(getattr(decorator, 'func', decorator))}"
        else:
            value = m.unknown(decorator, f"what `@{ast.unparse(decorator)}` gives")
    _bind(m, statement.name, value, statement)


def _is_followed(decorator: Value) -> bool:
    if isinstance(decorator, Library):
        return decorator.name.startswith(
            ("builtins.", "abc.", "contextlib.contextmanager", "tensorflow.custom_gradient")
        )
    return all(isinstance(option, Function | Class | Instance | Bound) for option in options(decorator))


def _class(m: Machine, statement: ast.ClassDef) -> None:
    outer, bases = m.frame, [m.evaluate(base) for base in statement.bases]
    cls = m.once(statement, lambda: Class(statement, Frame(statement, outer.path, outer, m.visit), bases))
    m.frame = cls.frame
    try:
        m.execute(statement.body)
    finally:
        m.frame = outer
    for function in m.trace.functions:
        if function.closure is cls.frame:
            function.owner = cls
    _bind_decorated(m, statement, cls)


def _import(m: Machine, statement: ast.Import | ast.ImportFrom) -> None:
    path, entry = m.frame.path, m.trace.entry
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            root = alias.name.partition(".")[0]
            loaded = importing.load_chain(m, m.modules.chain(alias.name, 0, path, entry), alias.name)
            outside = expressions.library(m, alias.name if alias.asname else root)
            _bind(m, alias.asname or root, loaded[-1 if alias.asname else 0] if loaded else outside, statement)
        return
    name = statement.module or ""
    chain = m.modules.chain(name, statement.level, path, entry)
    if statement.level:
        package = str(known(m.frame.module.cells["__name__"].state.content)).split(".")  # type: ignore[union-attr]
        kept = len(package) - statement.level + path.endswith("__init__.py")
        name = ".".join(filter(None, [*package[:kept], name]))
    source: Value = importing.load_chain(m, chain, name)[-1] if chain else Library(name)
    for alias in statement.names:
        if alias.name != "*":
            _bind(m, alias.asname or alias.name, m.attribute(source, alias.name, alias), statement)
        elif isinstance(source, Module) and source.frame:
            m.frame.star_imports += source.frame.star_imports
            for key, cell in list(source.frame.cells.items()):
                if cell.state and not key.startswith("_"):
                    _bind(m, key, m.read(cell, alias), statement)
            for key in (key for key in m.modules.exported(source.path) if not source.frame.cells.bound(key)):
                _bind(m, key, m.attribute(source, key, alias), statement)
        else:
            m.frame.star_imports.append(name)
