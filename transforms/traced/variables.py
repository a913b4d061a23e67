"""Mends, or refuses, what relied on reference variables and old control flow. A record has neither."""

import ast
import re
from collections.abc import Iterator, Mapping
from functools import partial

import libcst as cst

from tfmigrate.core.blocked import Blocked
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.editor import Editor
from tfmigrate.transforms.editing.fresh_names import label
from tfmigrate.transforms.traced.index import Index, Origin

_MAKERS = re.compile(
    r"(.*\.)?(Variable|get_variable|get_local_variable|\w*global_step|(model_)?variable|assign(_\w+)?)$"
)
_SCATTERS = re.compile(r"(.*\.)?(batch_)?scatter_(nd_)?(update|add|sub|mul|div|min|max)$")
# What is put into a collection, and what takes it out again.
_COLLECTED = {r"summary\.(scalar|histogram|image|audio|text)$": "merge_all", r"add_to_collections?$": "get_collection"}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_MIXINS = {"_apply_dense": "OwnDenseUpdate", "_apply_sparse": "OwnSparseUpdate"}
_LOOPS = ("while_loop", "scan", "map_fn", "foldl", "foldr", "nn.raw_rnn")
_LOOKUPS = re.compile(r"(nn\.embedding_lookup|gather)$")
# Given a dense gradient, these move rows that a sparse one left alone.
_MINDS_SPARSITY = re.compile(r"train\.(Momentum|RMSProp|Adadelta|Ftrl|Proximal\w+)Optimizer|.*Lazy\w+Optimizer")


def mend_variables(index: Index, editors: Mapping[str, Editor], trace: str) -> None:
    for statement in index.nodes(ast.AugAssign):
        if type(statement.op) in _OPERATORS and _may_be_variable(index, statement.target):
            editor = editors[index.path(statement)]
            editor.edit(statement, partial(_spelled_out, editor, statement))
    for call in index.nodes(ast.Call):
        if _SCATTERS.match(index.tf_callee(call)) and call.args and _may_be_update(index, call.args[0], call):
            editors[index.path(call)].replace(call.func, f"{trace}.after_update({{0}})", call.func)
        elif isinstance(call.func, ast.Attribute) and not index.targets(call.func):
            if call.func.attr == "initialized_value":
                editors[index.path(call)].replace(call, f"{trace}.initialized_value({{0}})", call.func.value)
            elif call.func.attr == "set_shape" and _is_variable(index, call.func.value):
                raise index.blocked(call, "the shape of a variable is set after it is made")
    for call, variable, value in _assignments_from_outside(index):
        editors[index.path(call)].replace(call, f"{trace}.{label(call)}({{0}}, {{1}})", variable, value)
    for kind in index.nodes(ast.ClassDef):
        if mixins := [f"{trace}.{_MIXINS[method.name]}" for method in _old_updates(kind)]:
            editors[index.path(kind)].edit(kind, partial(_with_bases, mixins))


def _assignments_from_outside(index: Index) -> Iterator[tuple[ast.Call, ast.expr, ast.expr]]:
    """Those that may be made under the default record, to a variable of a graph that the program made itself."""
    calls = list(index.nodes(ast.Call))
    for call in calls if any(index.tf_callee(call) == "Graph" for call in calls) else ():
        if label(call) not in ("assign", "assign_add", "assign_sub") or call.keywords or index.targets(call.func):
            continue
        given = call.args if index.library(call.func) else [getattr(call.func, "value", call.func), *call.args]
        blocks = (outer for outer in index.source(call).ancestors(call) if isinstance(outer, ast.With))
        contexts = [item.context_expr for block in blocks for item in block.items]
        is_inside = any(re.search(r"Session\(|graph\W*\.as_default", ast.unparse(each), re.I) for each in contexts)
        is_plain = len(given) == 2 and not any(isinstance(part, ast.Starred) for part in given)
        if is_plain and not is_inside:
            variable, value = given
            if index.origin(variable) is not Origin.FOREIGN and index.origin(value) is not Origin.GRAPH:
                yield call, variable, value


def _is_variable(index: Index, node: ast.expr) -> bool:
    values = index.values(node)
    return bool(values) and all(_MAKERS.match(index.tf_callee(value)) for value in values)


def _may_be_update(index: Index, node: ast.expr, scatter: ast.Call) -> bool:
    calls = (value for value in (node, *index.values(node)) if isinstance(value, ast.Call) and value is not scatter)
    return any(label(call).startswith("assign") or _SCATTERS.match(label(call)) for call in calls)


def _may_be_variable(index: Index, node: ast.AST, depth: int = 3) -> bool:
    """`variable += x` gave a new tensor, and now raises."""
    if _MAKERS.match(index.tf_callee(node)):
        return True
    found: list[ast.AST] = []
    match node:
        case ast.Name() | ast.Attribute():
            found = [value for value in index.values(node) if not isinstance(getattr(value, "ctx", 0), ast.Store)]
        case ast.Call(callee):
            returns = (inner for function in index.functions(callee) for inner in walk(function))
            found = [inner.value for inner in returns if isinstance(inner, ast.Return) and inner.value]
        case ast.Subscript(whole, _, ast.Load()):
            found = [part for value in index.values(whole) for part in getattr(value, "values", ())]
    return bool(depth) and any(_may_be_variable(index, value, depth - 1) for value in found)


def _spelled_out(editor: Editor, statement: ast.AugAssign, old: cst.AugAssign) -> cst.Assign:
    operand = editor.code(statement.value)
    is_atom = isinstance(statement.value, ast.Name | ast.Attribute | ast.Call | ast.Constant | ast.Subscript)
    value = f"{editor.code(statement.target)} {_OPERATORS[type(statement.op)]} {operand if is_atom else f'({operand})'}"
    return cst.Assign([cst.AssignTarget(old.target)], cst.parse_expression(value), old.semicolon)


def _old_updates(kind: ast.ClassDef) -> list[ast.FunctionDef]:
    methods = {method.name: method for method in kind.body if isinstance(method, ast.FunctionDef)}
    return [methods[name] for name in _MIXINS if name in methods and f"_resource{name}" not in methods]


def _with_bases(mixins: list[str], old: cst.ClassDef) -> cst.ClassDef:
    return old.with_changes(bases=[*(cst.Arg(cst.parse_expression(name)) for name in mixins), *old.bases])


def unmendable(index: Index) -> Iterator[Blocked]:
    for keyword in index.nodes(ast.keyword):
        if keyword.arg == "validate_shape" and literal(keyword.value) is False:
            yield index.blocked(keyword, "a variable may change its shape")
    for node in (*index.nodes(ast.Constant), *index.nodes(ast.Attribute)):
        word = getattr(node, "attr", None) or str(literal(node))
        if re.fullmatch(r"VariableV2|_ref|(float|int)\d+_ref", word) and not index.owner_of(vars(node)["value"]):
            yield index.blocked(node, f"`{word}` belongs to reference variables")
    for method in (method for kind in index.nodes(ast.ClassDef) for method in _old_updates(kind)):
        for call in (node for code in (method, *index.reached(method)) for node in walk(code)):
            is_kernel = re.search(r"(training_ops\.\w*|\.(Sparse)?)[aA]pply", index.tf_callee(call))
            is_inherited = isinstance(call, ast.Call) and label(call) in _MIXINS and not index.targets(call.func)
            if is_kernel or is_inherited:
                yield index.blocked(call, "this update works only on reference variables")
    yield from _in_control_flow(index)


def _in_control_flow(index: Index) -> Iterator[Blocked]:
    names = {index.tf_name(node) for source in index.files.values() for node in source.references}
    minds_sparsity = any(map(_MINDS_SPARSITY.match, names))
    runs_updates = "GraphKeys.UPDATE_OPS" in names
    collected = [pattern for pattern, reader in _COLLECTED.items() if any(name.endswith(reader) for name in names)]
    for call in index.nodes(ast.Call):
        name = index.tf_callee(call)
        for inner in _calls_in_branches(index, call) if name in ("cond", "case") else ():
            if any(re.match(pattern, index.tf_callee(inner)) for pattern in collected):
                yield index.blocked(inner, "what a branch puts into a collection cannot be used outside it")
        if name in _LOOPS and minds_sparsity:
            for inner in _calls_in_branches(index, call):
                if _LOOKUPS.match(index.tf_callee(inner)) and inner.args and _may_be_variable(index, inner.args[0]):
                    yield index.blocked(inner, "a lookup in a loop no longer has a sparse gradient")
        elif name in ("cond", "case") and runs_updates:
            for inner in _calls_in_branches(index, call):
                is_in_place = any(k.arg == "updates_collections" and literal(k.value) is None for k in inner.keywords)
                if (
                    re.search(r"(?<!nn\.)(?<!fused_)batch_norm(alization)?$", index.tf_callee(inner))
                    and not is_in_place
                ):
                    yield index.blocked(inner, "updates that are made in a branch cannot be run from outside it")


def _calls_in_branches(index: Index, call: ast.Call) -> Iterator[ast.Call]:
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    inner = [node for value in given for node in walk(value) if isinstance(node, ast.Lambda)]
    named = [value for value in given if isinstance(value, ast.Name | ast.Attribute)]
    code = (*inner, *index.reached(*inner, *named))
    return (node for part in code for node in walk(part) if isinstance(node, ast.Call))
