"""Functions that kept their name and arguments, even in `compat.v1`, and give something else than in TF 1.15."""

import ast

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.source import Reference, Source, package_of
from tfmigrate.analysis.tensorflow.names.spellings import spellings
from tfmigrate.transforms.editing.arguments import Arguments
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

CHANGED = {
    "image.non_max_suppression": "old_ops.non_max_suppression",
    "image.per_image_standardization": "old_ops.per_image_standardization",
    "linalg.cholesky": "old_ops.cholesky",
    "linspace": "old_ops.linspace",
    "nn.atrous_conv2d_transpose": "old_ops.atrous_conv2d_transpose",
    "nn.conv2d_transpose": "old_ops.conv2d_transpose",
}
_TAKE_A_SHAPE = ("TensorShape", "constant", "get_variable", "ones", "placeholder", "placeholder_with_default", "zeros")
_GIVE_FLOATS = ("numpy.ceil", "numpy.floor", "numpy.round", "numpy.sqrt", "math.pow", "math.sqrt")
_CATCH_A_MISSING_FOLDER = ("tensorflow.errors.NotFoundError", "tensorflow.errors.OpError", "tensorflow.OpError")


def keep_result(plan: EditPlan, reference: Reference) -> bool:
    """False if the name is not one of them. Code for TF2 has long had the new results, also through `compat.v1`."""
    name = next((name for name in spellings(relative(reference.name)) if name in CHANGED), None)
    if not name or not plan.assume_tf1 or (name == "linspace" and _has_constant_ends(reference)):
        return False
    if name.endswith("_transpose") and _has_open_batch(plan.source, reference):
        return False
    plan.respell(reference, f"{SUPPORT}.{CHANGED[name]}")
    return True


def _has_constant_ends(reference: Reference) -> bool:
    arguments = Arguments(reference.call, ("start", "stop")) if reference.call else None
    ends = [arguments.get("start"), arguments.get("stop")] if arguments else [None]
    return all(end and not any(isinstance(node, ast.Name) for node in ast.walk(end)) for end in ends)


def _has_open_batch(source: Source, reference: Reference) -> bool:
    """Whether `output_shape` starts with a size that only a run knows."""
    shape = reference.call and Arguments(reference.call, ("value", "filter", "output_shape")).get("output_shape")

    def is_open(node: ast.AST, depth: int = 4) -> bool:
        match node:
            case ast.Call() if relative(source.callee(node) or "") == "shape":
                return True
            case ast.Call(_, [first, *_]) | ast.List([first, *_]) | ast.Tuple([first, *_]) | ast.Subscript(first):
                return is_open(first, depth)
            case ast.Name() if depth and (values := source.values_of(node)):
                return all(is_open(value, depth - 1) for value in values)
        return False

    return bool(shape and is_open(shape))


def keep_errors_of_restore(plan: EditPlan) -> None:
    """Where the program catches the error that a missing folder gave."""
    source = plan.source
    for call in source.method_calls("restore") if plan.assume_tf1 else ():
        handlers = (handler for a in source.ancestors(call) if isinstance(a, ast.Try) for handler in a.handlers)
        caught = {source.name_of(node) for handler in handlers if handler.type for node in ast.walk(handler.type)}
        path = Arguments(call, ("sess", "save_path")).get("save_path")
        if path and not caught.isdisjoint(_CATCH_A_MISSING_FOLDER):
            plan.replace(path, "{0}({1})", plan.spell(f"{SUPPORT}.old_ops.in_a_folder", call), path)


def keep_sizes(plan: EditPlan) -> None:
    """Where a shape may hold a float or a text, which TF1 read as a whole number."""
    source = plan.source
    shapes = [Arguments(call, ("shape",)).get("shape") for call in source.method_calls("set_shape")]
    for use in source.references.values():
        if use.call and (name := relative(use.name)) in _TAKE_A_SHAPE and package_of(use.name) == "tensorflow":
            shapes.append(Arguments(use.call, catalog.tf1_parameters(name)).get("shape", "dims"))
    for shape in shapes if plan.assume_tf1 else ():
        if shape and _may_not_be_whole(source, shape, set()):
            plan.replace(shape, "{0}({1})", plan.spell(f"{SUPPORT}.old_ops.sizes", shape), shape)


def _may_not_be_whole(source: Source, node: ast.AST, seen: set[ast.AST]) -> bool:
    if node in seen:
        return False
    seen.add(node)
    match node:
        case ast.BinOp(op=ast.Div()) | ast.Constant(float()) | ast.Subscript(slice=ast.Constant(str())):
            return True
        case ast.Call():
            return source.callee(node) in _GIVE_FLOATS
        case ast.Name() | ast.Attribute():
            return any(_may_not_be_whole(source, value, seen) for value in source.values_of(node))
        case ast.List() | ast.Tuple() | ast.BinOp() | ast.Starred():
            return any(_may_not_be_whole(source, part, seen) for part in ast.iter_child_nodes(node))
    return False
