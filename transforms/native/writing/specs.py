"""Writes a `TensorSpec` where each placeholder was made."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import Const, Host, Node, Value, flatten
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.slicing.inputs import Input, Inputs, default_of

_LITERAL_TYPES = {float: "float32", int: "int32", bool: "bool", str: "string"}
_GIVES_FLOAT = ("float", "np.ceil", "np.floor", "np.rint", "np.sqrt", "math.sqrt", "math.pow")


def write_specs(inputs: Inputs) -> None:
    placeholders = {node.expr: (node, one) for node, one in inputs.of.items() if one.is_placeholder}
    for node, one in placeholders.values():
        call, file = node.expr, inputs.files[node.visit.frame.path]
        if not isinstance(call, ast.Call) or any(isinstance(arg, ast.Starred) for arg in call.args):
            raise node.visit.blocked(
                "TFM303",
                "this placeholder is made indirectly",
                call,
                advice="Call `tf.placeholder` itself, with its arguments spelled out.",
            )
        shape = "[]" if one.is_scalar else _shape(inputs.facts, file, node, call)
        dtype = _write_default(inputs, one, file) if one.has_default else _dtype(file, node, call)
        kind = f"{file.tf}.{'SparseTensorSpec' if 'sparse' in node.op else 'TensorSpec'}"
        file.replace(call, f"{kind}({shape}, {dtype})")


def _shape(facts: ProgramIndex, file: File, node: Node, call: ast.Call) -> str:
    shape = argument(call, 1, "shape")
    if shape is None:
        return "None"
    values = [shape] if isinstance(shape, ast.Constant) else facts.values(shape)
    is_size = values and all(isinstance(getattr(value, "value", None), int) for value in values)
    code = f"[{file.code(shape)}]" if is_size else file.code(shape)
    # What a file of settings holds may be text.
    keyed = (size for size in getattr(shape, "elts", ()) if isinstance(getattr(size, "slice", None), ast.Constant))
    is_looked_up = any(_is_setting(facts, size) for size in keyed)
    if "sparse" in node.op or is_looked_up or any(map(_may_not_be_int, facts.values(shape))):
        return f"{file.imports.support('feeds.static_shape')}({code})"
    return code


def _is_setting(facts: ProgramIndex, size: ast.Subscript) -> bool:
    is_named = isinstance(getattr(size.slice, "value", None), str)
    return is_named and any(isinstance(value, Host) for value in facts.values(size))


def _may_not_be_int(value: Value, seen: frozenset[object] = frozenset()) -> bool:
    """TensorFlow 1 took 4.0 and "4" for a size."""
    if isinstance(value, Const):
        return value.type in (float, str)
    if not isinstance(value, Host):
        return any(_may_not_be_int(p, seen) for p in flatten(value) if isinstance(p, Const | Host))
    for visit, expr in (root for root in value.roots - seen if isinstance(root, tuple)):
        if isinstance(getattr(expr, "op", None), ast.Div) or _gives_float(expr):
            return True
        operands = (visit.values.get(side) for side in (expr.left, expr.right)) if isinstance(expr, ast.BinOp) else ()
        if any(operand and _may_not_be_int(operand, seen | value.roots) for operand in operands):
            return True
    return False


def _gives_float(expr: ast.AST) -> bool:
    return isinstance(expr, ast.Call) and ast.unparse(expr.func) in _GIVES_FLOAT


def _dtype(file: File, node: Node, call: ast.Call) -> str:
    dtype = argument(call, 0, "dtype")
    if dtype is None:
        raise node.visit.blocked(
            "TFM303", "the type of this placeholder is not known", call, advice="Pass `dtype` by position or by name."
        )
    return f"{file.tf}.float32" if getattr(dtype, "value", "") == "float" else file.code(dtype)


def _write_default(inputs: Inputs, one: Input, file: File) -> str:
    """Keeps the default beside the spec, and returns code for its type."""
    value = default_of(one.node)
    if isinstance(value, ast.Constant) and type(value.value) in _LITERAL_TYPES:
        return f"{file.tf}.{_LITERAL_TYPES[type(value.value)]}"
    if not one.write or one.write.cell not in inputs.renamed or value is None:
        raise one.node.visit.blocked(
            "TFM303",
            "this default has no name to keep it under",
            one.node.expr,
            advice="Assign the placeholder to a name, in a statement of its own.",
        )
    holder = f"{ast.unparse(one.write.target)}_default"  # type: ignore[arg-type]
    file.insert_before(one.write.visit.statement, f"{holder} = {file.tf}.convert_to_tensor({file.code(value)})")
    return f"{holder}.dtype"
