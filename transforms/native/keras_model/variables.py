"""`tf.Variable` and `tf.get_variable` become `keras.Variable`, which is not quite a drop-in."""

import ast
import re

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import (
    Const,
    Container,
    Function,
    Kind,
    Library,
    Node,
    nodes_in,
    upstream,
)
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.editing.program_files import File, Files
from tfmigrate.transforms.native.keras_model.holders import NeedsStore
from tfmigrate.transforms.native.slicing.inputs import Inputs

# These convert their arguments to tensors before they look at them, or are ours.
_TAKES_KERAS_VARIABLES = re.compile(
    r"(math\.)?(matmul|add|subtract|multiply|square|abs|exp|log|sqrt|tanh|sigmoid|reduce_(sum|mean)|transpose|reshape)$"
    r"|(gather|gradients|clip_by_value|assign(_add|_sub)?)$|train\.|summary\."
    r"|nn\.(conv[123]d|conv2d_transpose|bias_add|embedding_lookup|nce_loss|l2_loss|softmax|relu)$"
)
# These go through a list of variables. Other ops pack it into one tensor, which fails on Keras's.
_TAKES_LISTS = re.compile(r"(gradients|compute_gradients|concat|(math\.)?add_n|(clip_by_)?global_norm)$")
_MAY_LOSE_RANK = re.compile(r"py_func|numpy_function|squeeze|cond$|case$|while_loop|TensorArray|decode_|parse_tensor")
_HOLDING = (ast.Assign, ast.Return, ast.List, ast.Tuple, ast.Dict, ast.Expr, ast.ListComp, ast.DictComp, ast.IfExp)
# The TensorFlow 1 initializer that gives what an op did, and the op's parameters.
_STARTS = {
    "zeros": ("", ("shape",)),
    "ones": ("", ("shape",)),
    "constant": ("constant_initializer", ("value", "", "shape")),
    "random_normal": ("random_normal_initializer", ("shape", "mean", "stddev")),
    "truncated_normal": ("truncated_normal_initializer", ("shape", "mean", "stddev")),
    "random_uniform": ("random_uniform_initializer", ("shape", "minval", "maxval")),
}
_SAME_ATTRIBUTES = ("assign", "assign_add", "assign_sub", "eval", "load", "initializer", "name", "op")


def rewrite_constructors(facts: ProgramIndex, files: Files) -> None:
    for node in {node.expr: node for node in facts.of_kind(Kind.VARIABLE) if node.op.endswith("ariable")}.values():
        file, call = files[node.visit.frame.path], node.expr
        if (
            not isinstance(call, ast.Call)
            or not facts.callee(call)
            or any(isinstance(a, ast.Starred) for a in call.args)
        ):
            raise NeedsStore
        (_variable if node.op == "Variable" else _get_variable)(facts, file, call)
    for call, node in {node.expr: node for node in facts.of_kind(Kind.VARIABLE) if node.op == "global_step"}.items():
        file = files[node.visit.frame.path]
        assert isinstance(call, ast.Call)
        file.replace(call, f'{file.keras}.Variable(0, dtype="int64", trainable=False, name="global_step")')


def _unfit_name(name: ast.expr | None) -> bool:
    return not (isinstance(name, ast.Constant) and isinstance(name.value, str) and "/" not in name.value)


def _variable(facts: ProgramIndex, file: File, call: ast.Call) -> None:
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    start = argument(call, 0, "initial_value")
    if start is None or len(call.args) > 2 or keywords.keys() - {"initial_value", "name", "trainable", "dtype"}:
        raise NeedsStore
    # Keras would call a function with a shape, and would share another variable's storage.
    if any(isinstance(value, Function) for value in facts.values(start)) or any(
        n.kind is Kind.VARIABLE for n in facts.nodes_at(start)
    ):
        raise NeedsStore
    # A second positional argument is `trainable`, though people often pass a type or a name, which count as true.
    second = call.args[1:]
    flags = [value for value in second if isinstance(value, ast.Constant) and isinstance(value.value, bool)]
    if any(not isinstance(value, ast.Constant | ast.Attribute) for value in second):
        raise NeedsStore
    unfit = [keywords["name"]] if "name" in keywords and _unfit_name(keywords["name"]) else []
    file.replace(call.func, f"{file.keras}.Variable")
    file.change_arguments(
        call, drop=[*second, *unfit], add=[f"trainable={file.code(v)}" for v in flags], positional=[start]
    )


def _get_variable(facts: ProgramIndex, file: File, call: ast.Call) -> None:
    names = ["name", "shape", "dtype", "initializer"]
    given = {
        name: value
        for index, name in enumerate([*names, "trainable"])
        if (value := argument(call, index if name in names else None, name))
    }
    if len(given) + bool(argument(call, None, "regularizer")) < len(call.args) + len(call.keywords):
        raise NeedsStore
    start = given.pop("initializer", None)
    values = facts.values(start)
    described = bool(values) and all(
        isinstance(value, Library) and value.name.endswith(".instance") for value in values
    )
    if _unfit_name(given.get("name")):
        file.gone.add(given.pop("name", call.func))
    if start is None and ast.unparse(given.get("dtype", ast.Name("float32"))).endswith("float32"):
        first: ast.expr | str = f"{file.keras}.initializers.GlorotUniform()"
    elif start and (described or (facts.is_only(start, Kind.TENSOR) and "shape" not in given)):
        first = start
    else:
        raise NeedsStore
    if "shape" in given and not isinstance(given["shape"], ast.List | ast.Tuple):
        sizes = facts.values(given["shape"])
        if not sizes or not all(hasattr(size, "content") for size in sizes):
            raise NeedsStore
    ordered = sorted(given, key=lambda name: name == "name")
    template = "".join(f", {name}={{{index + 1}}}" for index, name in enumerate(ordered))
    file.replace(call, f"{file.keras}.Variable({{0}}{template})", first, *(given[name] for name in ordered))


def add_weights(facts: ProgramIndex, file: File, code: set[ast.AST]) -> list[ast.Call]:
    """For variables with a regularizer, and for `build`, which Keras may run where no tensor has a value."""
    for node in (node for node in facts.of_kind(Kind.VARIABLE) if node.op.endswith("ariable")):
        if any(outer.frame.call in code for outer in node.visit.ancestors()):
            raise NeedsStore
    calls = [node for node in code if isinstance(node, ast.Call) and facts.callee(node) in ("Variable", "get_variable")]
    for call in calls:
        is_named = facts.callee(call) == "get_variable"
        start = argument(call, 3, "initializer") if is_named else argument(call, 0, "initial_value")
        shape = argument(call, 1, "shape") if is_named else None
        initializer, holes = ("{1}", [start]) if start else ('"glorot_uniform"', [])
        if shape is None:
            shape, initializer, holes = _as_initializer(facts, file, start)
        dtype = argument(call, 2 if is_named else None, "dtype")
        if (dtype and not ast.unparse(dtype).endswith("float32")) or len(call.args) > (4 if is_named else 1):
            raise NeedsStore
        others = [keyword for keyword in call.keywords if keyword.arg in ("regularizer", "trainable")]
        rest = "".join(f", {keyword.arg}={{{len(holes) + 1 + index}}}" for index, keyword in enumerate(others))
        file.by_node[call].changes.clear()
        template = f"self.add_weight(shape={{0}}, initializer={initializer}{rest})"
        file.replace(call, template, shape, *holes, *(keyword.value for keyword in others))
    return calls


def _as_initializer(facts: ProgramIndex, file: File, start: ast.expr | None) -> tuple[ast.expr, str, list[ast.expr]]:
    """The shape of a starting value, and code with its holes for an initializer that draws it."""
    op = facts.callee(start) if start else ""
    if not isinstance(start, ast.Call) or op not in _STARTS:
        raise NeedsStore
    initializer, parameters = _STARTS[op]
    given = {name: value for index, name in enumerate(parameters) if (value := argument(start, index, name))}
    typed = [k for k in start.keywords if k.arg == "dtype" and ast.unparse(k.value).endswith("float32")]
    is_float = typed or op != "constant" or isinstance(getattr(given.get("value"), "value", None), float)
    if len(given) + len(typed) < len(start.args) + len(start.keywords) or "shape" not in given or not is_float:
        raise NeedsStore
    if op == "constant" and not isinstance(given["value"], ast.Constant):
        raise NeedsStore
    shape, settings = given.pop("shape"), ", ".join(f"{name}={{{index + 1}}}" for index, name in enumerate(given))
    return shape, f'"{op}"' if not initializer else f"{file.tf}.{initializer}({settings})", list(given.values())


def guard_uses(facts: ProgramIndex, files: Files, fetched: set[ast.AST]) -> None:
    """Where Keras's wrapper would behave differently, the code gets the `tf.Variable` inside it."""
    seen: set[ast.AST] = set()
    for visit in facts.visits:
        file = files[visit.frame.path]
        for expr in visit.values.keys() - seen:
            seen.add(expr)
            values = facts.values(expr)
            if _is_packed(facts, file, expr):
                raise NeedsStore
            if not any(isinstance(value, Node) and value.kind is Kind.VARIABLE for value in values):
                continue
            if _is_tested(file, expr):
                raise NeedsStore
            if expr in fetched:
                continue
            if not isinstance(getattr(expr, "ctx", ast.Load()), ast.Load) and isinstance(
                file.parents[expr], ast.AugAssign
            ):
                raise NeedsStore
            if not _is_safe(facts, file, expr):
                if not facts.is_only(expr, Kind.VARIABLE) or not isinstance(expr, ast.expr):
                    raise NeedsStore
                file.unwrapped_variables.add(expr)


def guard_lists(facts: ProgramIndex) -> None:
    """A list is spelled out from the model's members, so each must exist, and none is picked by its name."""
    for listing in facts.events(actions.SELECT):
        around = set(listing.visit.ancestors())
        if any(outer.is_choice and outer not in around for node in listing.nodes for outer in node.visit.ancestors()):
            raise NeedsStore
    for naming in facts.events(actions.NAME, actions.OP):
        is_filter = any(isinstance(node, ast.comprehension) for node in ast.walk(naming.visit.statement))
        if naming.nodes[0].kind is Kind.VARIABLE and (is_filter or any(n.facts.optimizer for n in naming.visit.made)):
            raise NeedsStore


def guard_assignments(inputs: Inputs) -> None:
    """A Keras variable refuses a value whose rank is not known while it is traced."""
    assignments = (node for node in inputs.facts.of_kind(Kind.EFFECT) if "assign" in node.op)
    for source in upstream(assignments):
        one = inputs.of.get(source)
        if (one and one.is_placeholder and not one.is_ranked) or _MAY_LOSE_RANK.search(source.op):
            raise NeedsStore


def _is_packed(facts: ProgramIndex, file: File, expr: ast.AST) -> bool:
    parent = file.parents.get(expr)
    user = file.parents[parent] if isinstance(parent, ast.keyword | ast.Starred) else parent
    ops = [node.op for node in facts.made_at.get(user or expr, ()) if node.kind is Kind.TENSOR]
    if all(map(_TAKES_LISTS.match, ops)) or isinstance(expr, ast.Slice):
        return False
    lists = (value for value in facts.values(expr) if isinstance(value, Container))
    return any(node.kind is Kind.VARIABLE for node in nodes_in(*lists))


def _is_tested(file: File, expr: ast.AST) -> bool:
    """Only the store's variables are always true, unequal to None, and instances of `tf.Variable`."""
    match parent := file.parents.get(expr):
        case ast.Call(func=ast.Name(id="isinstance" | "type")) | ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.Compare(ops=[ast.Eq() | ast.NotEq()]):
            return True
    return expr is getattr(parent, "test", None) or expr in getattr(parent, "ifs", ())


def _is_safe(facts: ProgramIndex, file: File, expr: ast.AST) -> bool:
    parent = file.parents.get(expr)
    parent = file.parents[parent] if isinstance(parent, ast.keyword) else parent
    if isinstance(parent, ast.Call):
        name = facts.callee(parent)
        return not name or bool(_TAKES_KERAS_VARIABLES.match(name))
    if isinstance(parent, ast.Attribute):
        return parent.attr in _SAME_ATTRIBUTES
    if isinstance(parent, ast.BinOp | ast.AugAssign):
        sides = (parent.left, parent.right) if isinstance(parent, ast.BinOp) else (parent.target, parent.value)
        other = sides[1] if sides[0] is expr else sides[0]
        values = [Const(other.value, type(other.value))] if isinstance(other, ast.Constant) else facts.values(other)
        fit = all(isinstance(value, Node) or getattr(value, "type", None) in (int, float) for value in values)
        return bool(values) and fit and isinstance(parent.op, ast.Add | ast.Sub | ast.Mult)
    return isinstance(parent, _HOLDING)
