"""What pandas 2 and 3 removed from frames and series, or made read-only."""

import ast
import re

import libcst as cst

from tfmigrate.analysis.tensorflow.names.source import Source, package_of
from tfmigrate.core.findings import Status
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.blocks import Line, Statement
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.moved_names import report_gone
from tfmigrate.transforms.libraries.origins import last_name, name_of, origins_of

_HELPERS = f"{SUPPORT}.old_pandas"
_FILLS = {"ffill": "ffill", "pad": "ffill", "bfill": "bfill", "backfill": "bfill"}
# The parameters of each method, and how many of them may still be positional.
_KEYWORD_ONLY = {
    "all": (("axis",), 0),
    "any": (("axis",), 0),
    "drop": (("labels", "axis"), 1),
    "dropna": (("axis", "how"), 0),
    "reset_index": (("level", "drop"), 1),
    "to_csv": (("path_or_buf", "sep"), 1),
    "pivot": (("index", "columns", "values"), 0),
    "sort_values": (("by", "axis", "ascending"), 1),
}
_IN_PLACE = ("bfill", "clip", "ffill", "fillna", "interpolate", "mask", "replace", "where")
_OVER_ALL_AXES = tuple(f"numpy.{name}" for name in ("amax", "amin", "max", "mean", "min"))
_SUMMARIES = ("count", "describe", "max", "mean", "median", "min", "nunique", "std", "sum", "value_counts", "var")
_NO_FRAMES = ("values", "to_numpy", "as_matrix", "tolist", "to_list", "to_dict", "unique", "shape", "str", "dtype")
_OBJECT_TEST = re.compile(r"dtypes? [=!]= (?:\S*object\b|'O')")
_TEXT_TEST = re.compile(r"[=!]= '")
_TEXT_OPTION = "future.infer_string"
_GONE = {
    "convert_objects": "Use `infer_objects`, or `pandas.to_numeric`.",
    "lookup": "Index `to_numpy()` with the positions from `get_indexer`.",
    "mad": "Use `(table - table.mean()).abs().mean()`.",
    "reindex_axis": "Use `reindex` with `axis`.",
    "sortlevel": "Use `sort_index`.",
}
WORDS = (".ix[", ".sort(")
_INDEXERS = ("loc", "iloc", "at", "iat", "ix")


def migrate(plan: EditPlan) -> None:
    source = plan.source
    for node in source.nodes(ast.Attribute):
        if node.attr == "ix" and _is_indexer(source, node):
            plan.replace(node, "{0}({1})", plan.spell(f"{_HELPERS}.ix", node), node.value)
    for call in source.method_calls("sort"):
        if isinstance(call.func, ast.Attribute) and call.func not in source.references and _sorts_rows(call):
            plan.rename_attribute(call.func, "sort_values")
            if "columns" in Arguments(call):
                plan.arguments(call).rename("columns", "by")
    if not source.uses("pandas"):
        return
    if plan.assume_tf1:
        _keep_object_columns(plan)
    for call in source.nodes(ast.Call):
        if isinstance(call.func, ast.Attribute) and call.func not in source.references:
            _method(plan, call, call.func)
    for node in source.nodes(ast.Attribute):
        if node.attr == "values" and plan.assume_tf1 and _is_kept(source, node) and _is_frame(source, node.value):
            plan.replace(node, "{0}({1})", plan.spell(f"{_HELPERS}.writable", node), node)
    for use in source.references.values() if plan.assume_tf1 else ():
        if use.call and _reduces_a_table(source, use.call):
            plan.replace(
                use.call, "{0}({1}, {2})", plan.spell(f"{_HELPERS}.by_column", use), use.node, use.call.args[0]
            )
    for target in source.nodes(ast.Subscript) if plan.assume_tf1 else ():
        if isinstance(target.ctx, ast.Store):
            _assignment(plan, target)
        elif _adds_an_axis(target) and _is_frame(source, target.value):
            plan.replace(target.value, "{0}({1})", plan.spell(f"{_HELPERS}.unlabelled", target), target.value)
        elif _is_place_in_a_row(source, target):
            plan.replace(target.value, "{0}({1})", plan.spell(f"{_HELPERS}.ix", target), target.value)
        elif _is_place_in_a_summary(source, target):
            plan.replace(target.value, "{0}({1})", plan.spell(f"{_HELPERS}.by_place", target), target.value)


def _reduces_a_table(source: Source, call: ast.expr) -> bool:
    """numpy's `max` of a frame gave one value for each column, and now gives one for all."""
    if (
        not isinstance(call, ast.Call)
        or source.callee(call) not in _OVER_ALL_AXES
        or len(call.args) != 1
        or call.keywords
    ):
        return False
    origins = origins_of(source).of(call.args[0])
    is_column = all(isinstance(each, ast.Subscript) and isinstance(literal(each.slice), str) for each in origins)
    return not is_column and _is_frame(source, call.args[0])


def _is_place_in_a_summary(source: Source, item: ast.Subscript) -> bool:
    """A row, and a series with a value for each column, have the columns' names for labels."""
    if not re.fullmatch(r"-?\d+", ast.unparse(item.slice)):
        return False
    for origin in origins_of(source).of(item.value):
        is_row = isinstance(origin, ast.Subscript) and name_of(origin.value) in ("iloc", "loc")
        if (
            _reduces_a_table(source, origin)
            or (is_row or last_name(origin) in _SUMMARIES)
            and _is_frame(source, origin)
        ):
            return True
    return False


def _adds_an_axis(item: ast.Subscript) -> bool:
    parts = item.slice.elts if isinstance(item.slice, ast.Tuple) else ()
    return any(literal(part) is None or name_of(part) == "newaxis" for part in parts)


def _sorts_rows(call: ast.Call) -> bool:
    """Only a frame's `sort` took columns together with one of these keywords."""
    keywords = {keyword.arg for keyword in call.keywords}
    has_options = not keywords.isdisjoint({"ascending", "inplace"}) and keywords <= {"ascending", "inplace", "columns"}
    return has_options and len(call.args) + ("columns" in keywords) == 1


def _is_indexer(source: Source, node: ast.Attribute) -> bool:
    """A file that is handed a frame need not import pandas."""
    is_own = any(other.attr == "ix" and not isinstance(other.ctx, ast.Load) for other in source.nodes(ast.Attribute))
    user = source.parents[node]
    is_indexed = isinstance(user, ast.Subscript) and user.value is node
    is_likely = source.uses("pandas") or isinstance(getattr(user, "slice", None), ast.Tuple | ast.Slice)
    return is_indexed and is_likely and not is_own and node not in source.references and name_of(node.value) != "self"


def _is_place_in_a_row(source: Source, item: ast.Subscript) -> bool:
    """`row[0]` was the first field, whatever its label."""
    if not isinstance(item.value, ast.Name) or not re.fullmatch(r"-?\d+", ast.unparse(item.slice)):
        return False
    match origins_of(source).of(item.value):
        case [ast.Subscript(value=ast.Subscript(value=rows), slice=ast.Constant(value=1))]:
            return last_name(rows) == "iterrows"
    return False


def _keep_object_columns(plan: EditPlan) -> None:
    """Text now has a type of its own, which fails a test for `object` and takes no number."""
    source = plan.source
    tests = [node for node in source.nodes(ast.Compare) if _OBJECT_TEST.search(ast.unparse(node))]
    stores = [n for n in source.nodes(ast.Assign) if name_of(getattr(n.targets[0], "value", None)) == "loc"]
    recodes = [store for store in stores if _TEXT_TEST.search(ast.unparse(store.targets[0]))]
    is_set = any(constant.value == _TEXT_OPTION for constant in source.nodes(ast.Constant))
    imports = (b.statement for b in source.bindings if b.target == "pandas" and b.statement in source.tree.body)
    if (tests or recodes) and not is_set and (statement := next(imports, None)):
        plan.define(f'{plan.spell("pandas.set_option", statement)}("{_TEXT_OPTION}", False)', after=statement)


def _is_frame(source: Source, node: ast.expr, depth: int = 0) -> bool:
    """Whether a frame, a series or an index may be the value."""
    for origin in origins_of(source).of(node) if depth < 12 else ():
        if package_of(source.callee(origin)) == "pandas" and last_name(origin) != "read_pickle":
            return True
        inner = getattr(origin, "func", None) or getattr(origin, "value", None) or getattr(origin, "left", None)
        is_left = getattr(origin, "attr", "") in _NO_FRAMES or origin in source.references
        if isinstance(inner, ast.expr) and not is_left and _is_frame(source, inner, depth + 1):
            return True
    return False


def _is_kept(source: Source, values: ast.expr) -> bool:
    """False where the array is only read on the spot."""
    match source.parents[values]:
        case ast.Subscript(value=whole) as part if whole is values:
            return not isinstance(part.ctx, ast.Load) or _is_kept(source, part)
        case ast.Attribute(attr="T") as view:
            return _is_kept(source, view)
        case ast.Attribute(attr="reshape" | "ravel" | "squeeze" | "transpose" | "sort"):
            return True
        case ast.Call(func=function) as call:
            is_reader = last_name(call) in ("array", "len", "list", "print", "set", "writable", "zip")
            return function is not values and not is_reader
        case ast.Attribute() | ast.BinOp() | ast.Compare() | ast.For() | ast.comprehension() | ast.Subscript():
            return False
    return not isinstance(getattr(values, "ctx", None), ast.Store | ast.Del)


def _method(plan: EditPlan, call: ast.Call, method: ast.Attribute) -> None:
    source, name, arguments = plan.source, method.attr, Arguments(call)
    is_used = not isinstance(source.parents[call], ast.Expr)
    in_place = name in _IN_PLACE and not is_used and literal(arguments.get("inplace")) is True
    if in_place and _column(source, method.value):
        _assign_result(plan, call, method)
    elif name == "append" and is_used and ("ignore_index" in arguments or _is_frame(source, method.value)):
        plan.method_to_function(call, plan.spell(f"{_HELPERS}.append", call))
    elif name == "as_matrix" and not call.args and not call.keywords and "Rotation" not in source.used_names:
        plan.replace(call, "{0}({1:atom}.values)", plan.spell(f"{_HELPERS}.writable", call), method.value)
    elif name == "to_numpy" and plan.assume_tf1 and _is_kept(source, call) and _is_frame(source, method.value):
        plan.replace(call, "{0}({1})", plan.spell(f"{_HELPERS}.writable", call), call)
    elif name == "iteritems" and not call.args:
        plan.rename_attribute(method, "items")
    elif name == "as_matrix" and (columns := Arguments(call, ("columns",)).get("columns")):
        plan.replace(call, "{0:atom}[{1}].to_numpy(copy=True)", method.value, columns)
    elif name == "get_value" and len(call.args) == 2 and _is_frame(source, method.value):
        plan.replace(call, "{0:atom}.at[{1}, {2}]", method.value, *call.args)
    elif name == "set_value" and len(call.args) == 3 and not is_used and _is_frame(source, method.value):
        table, row, column, value = (ast.unparse(part) for part in (method.value, *call.args))
        plan.edits.replace_statement(source.statement_of(call), f"{table}.at[{row}, {column}] = {value}")
    elif name in _GONE and _is_frame(source, method.value):
        report_gone(plan, call, f"The method `{name}`", _GONE[name])
    elif name == "to_csv" and "line_terminator" in arguments:
        plan.arguments(call).rename("line_terminator", "lineterminator")
    elif name == "replace" and name_of(method.value) == "str":
        pattern = literal(call.args[0]) if call.args else None
        is_pattern = isinstance(pattern, str) and len(pattern) > 1 and re.search(r"[][\\^$.|?*+(){}]", pattern)
        if plan.assume_tf1 and is_pattern and "regex" not in arguments:
            plan.arguments(call).add("regex", "True")
    elif _left_out_text(source, call, name) and plan.assume_tf1 and _is_frame(source, method.value):
        plan.arguments(call).add("numeric_only", "True")
    elif name == "applymap":
        plan.rename_attribute(method, "map")
    elif name == "fillna":
        _fill(plan, plan.arguments(call), method)
    elif name in _KEYWORD_ONLY and arguments.complete:
        parameters, positional = _KEYWORD_ONLY[name]
        if positional < len(call.args) <= len(parameters) and _is_frame(source, method.value):
            plan.arguments(call, parameters).pass_by_keyword(parameters[positional])
    elif name == "groupby" and plan.assume_tf1 and not isinstance(source.parents[call], ast.Attribute):
        match call.args:
            case [ast.List(elts=[ast.Constant() as key]) as keys]:  # its groups' keys were no tuples
                plan.replace(keys, "{0}", key)


def _left_out_text(source: Source, call: ast.Call, name: str) -> bool:
    """These passed over columns of text, and now raise."""
    receiver = getattr(call.func, "value", None)
    is_of_a_table = last_name(receiver) == "groupby" or (
        isinstance(receiver, ast.Name) and last_name(source.parents[call]) == "fillna"
    )
    is_summary = name in ("corr", "cov") or (name in ("mean", "median", "std") and is_of_a_table)
    return is_summary and not call.args and not call.keywords


def _fill(plan: EditPlan, arguments: Arguments, method: ast.Attribute) -> None:
    if method.attr == "fillna" and (fill := _FILLS.get(str(literal(arguments.get("method"))))):
        arguments.drop("method")
        plan.rename_attribute(method, fill)


def _column(source: Source, node: ast.expr) -> ast.Subscript | None:
    """`frame["a"]`, where that is no item of a dictionary. Changes to it no longer reach the frame."""
    if not isinstance(node, ast.Subscript) or getattr(node.value, "attr", "") in _INDEXERS:
        return None
    origins = origins_of(source).of(node.value)
    is_container = any(isinstance(origin, ast.Dict | ast.List | ast.DictComp | ast.ListComp) for origin in origins)
    return node if not is_container and _is_frame(source, node.value) else None


def _assign_result(plan: EditPlan, call: ast.Call, method: ast.Attribute) -> None:
    def assigned(line: Statement) -> list[Line]:
        assert isinstance(line, cst.SimpleStatementLine) and isinstance(line.body[0], cst.Expr)
        target = cst.AssignTarget(cst.ensure_type(cst.parse_expression(ast.unparse(method.value)), cst.Subscript))
        return [line.with_changes(body=[cst.Assign([target], line.body[0].value)])]

    arguments = plan.arguments(call)
    arguments.drop("inplace")
    _fill(plan, arguments, method)
    plan.edit_statement(plan.source.statement_of(call), assigned)


def _assignment(plan: EditPlan, target: ast.Subscript) -> None:
    through_indexer = isinstance(target.value, ast.Attribute) and target.value.attr in _INDEXERS
    column = _column(plan.source, getattr(target.value, "value", target) if through_indexer else target.value)
    if not column or not isinstance(literal(column.slice), str):
        return
    is_mask = any(isinstance(node, ast.Compare) for node in ast.walk(target.slice))
    if getattr(target.value, "attr", "") == "loc" or is_mask and not through_indexer:
        plan.replace(target, "{0:atom}.loc[{1}, {2}]", column.value, target.slice, column.slice)
    else:
        cause = "In pandas 3, a change to a column that was taken from a frame does not reach the frame"
        plan.report(target, "TFM401", cause, "Assign to `frame.loc[row, column]`.", Status.MANUAL)
