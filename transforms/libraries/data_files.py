"""What h5py, Pillow and imageio removed."""

import ast

import libcst as cst

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, name_of, origins_of

PACKAGES = ("h5py", "PIL", "imageio")
_WRITERS = tuple(f"imageio.{name}" for name in ("imsave", "imwrite", "mimsave", "mimwrite"))


def migrate(plan: EditPlan) -> None:
    source = plan.source
    if source.uses("h5py"):
        _hdf5(plan)
    for call in source.method_calls("getsize", "textsize", "multiline_textsize") if source.uses("PIL") else ():
        _text_size(plan, call)
    for reference in source.references.values() if source.uses("imageio") and plan.assume_tf1 else ():
        if reference.spelled in _WRITERS and reference.call:
            pictures = Arguments(reference.call, ("uri", "im")).get("im", "ims")
            is_film = ".mp4" in ast.unparse(reference.call)
            if pictures and not is_film and not all(_is_bytes(origin) for origin in origins_of(source).of(pictures)):
                writer = "mimwrite" if ".mim" in reference.spelled else "imwrite"
                plan.respell(reference, f"{SUPPORT}.old_imageio.{writer}")


def _is_bytes(picture: ast.expr) -> bool:
    return any(word in ast.unparse(picture) for word in ("uint8", "ubyte", "imread"))


def _hdf5(plan: EditPlan) -> None:
    source = plan.source
    for node in source.nodes(ast.Attribute):
        if node.attr == "value" and isinstance(node.ctx, ast.Load) and _is_stored(source, node.value):
            plan.replace(node, "{0:atom}[()]", node.value)
    # The mode was "a", and is now "r".
    writes = source.method_calls("create_dataset", "create_group", "require_dataset", "require_group")
    written = [call.func.value for call in writes if isinstance(call.func, ast.Attribute)]
    written += [node.value for node in source.nodes(ast.Subscript) if not isinstance(node.ctx, ast.Load)]
    for call in dict.fromkeys(origin for value in written for origin in origins_of(source).of(value)):
        if isinstance(call, ast.Call) and source.callee(call) == "h5py.File":
            arguments = plan.arguments(call, ("name", "mode"))
            if arguments.complete and "mode" not in arguments:
                arguments.add("mode", '"a"')


def _is_stored(source: Source, node: ast.expr, depth: int = 0) -> bool:
    """Whether it is looked up in a file, or by a name in something that may be a group."""
    for origin in origins_of(source).of(node) if depth < 8 else ():
        if depth and source.callee(origin) == "h5py.File":
            return True
        match origin:
            case (
                ast.Subscript(value=group, slice=key)
                | ast.Call(func=ast.Attribute(value=group, attr="get"), args=[key])
            ):
                is_named = isinstance(literal(key), str) and name_of(group).lower() != "flags"
                if origin in source.parents and (is_named or _is_stored(source, group, depth + 1)):
                    return True
    return False


def _text_size(plan: EditPlan, call: ast.Call) -> None:
    assert isinstance(call.func, ast.Attribute)
    if last_name(call) == "getsize":
        plan.rename_attribute(call.func, "getbbox")
    else:
        plan.rename_attribute(call.func, call.func.attr.replace("size", "bbox"))
        plan.edit(call, lambda old: old.with_changes(args=[cst.Arg(cst.parse_expression("(0, 0)")), *old.args]))
    plan.replace(call, "{0}[2:]", call)
