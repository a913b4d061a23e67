"""`max(labels) + 1` on the bytes of a bundled data set. numpy 1 widened the sum, and a `uint8` is no valid size."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.plan import EditPlan

_WITH_BYTE_LABELS = re.compile(r"datasets\.(?:(?:fashion_)?mnist|cifar100?)\.load_data$")


def migrate(plan: EditPlan) -> None:
    source = plan.source
    for total in source.nodes(ast.BinOp):
        is_count = isinstance(total.op, ast.Add) and literal(total.right) == 1
        if is_count and isinstance(total.left, ast.Call) and _are_labels(source, _largest_of(source, total.left)):
            plan.replace(total.left, "int({0})", total.left)


def _largest_of(source: Source, call: ast.Call) -> ast.expr | None:
    match call:
        case ast.Call(args=[values], keywords=[]) if (
            ast.unparse(call.func) == "max" or source.callee(call) == "numpy.max"
        ):
            return values
        case ast.Call(func=ast.Attribute(value=values, attr="max"), args=[], keywords=[]):
            return values
    return None


def _are_labels(source: Source, node: ast.AST | None) -> bool:
    match source.definition(node):
        case ast.Attribute(attr="labels", value=ast.Attribute(value=sets)):
            loader = source.definition(sets)
            is_plain = isinstance(loader, ast.Call) and "one_hot=True" not in ast.unparse(loader)
            return is_plain and source.callee(loader).endswith(".read_data_sets")
        case ast.Name() as name if len(stores := source.stores(name.id, name)) == 1:
            match source.statement_of(stores[0]):
                case ast.Assign(value=ast.Call(func=ast.Attribute(value=module, attr=method) as function)):
                    loader_name = source.name_of(function) or f"{source.name_of(source.definition(module))}.{method}"
                    return bool(_WITH_BYTE_LABELS.search(loader_name))
    return False
