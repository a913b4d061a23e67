"""Matplotlib's old settings, attributes and ways to make 3D axes."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Reference, package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.changed_keywords import PLOTTERS
from tfmigrate.transforms.libraries.origins import last_name

PREAMBLES = ("pgf.preamble", "text.latex.preamble")
_ARTISTS = ("artists", "collections", "images", "lines", "patches", "texts")
_ATTRIBUTES = {"w_xaxis": "xaxis", "w_yaxis": "yaxis", "w_zaxis": "zaxis", "legendHandles": "legend_handles"}
_ATTRIBUTES |= {"get_axis_bgcolor": "get_facecolor", "set_axis_bgcolor": "set_facecolor"}


def migrate(plan: EditPlan) -> None:
    _preambles(plan)
    if not plan.source.uses(*PLOTTERS, "mpl_toolkits"):
        return
    for reference in plan.source.references.values():
        if reference.call and package_of(reference.spelled) in (*PLOTTERS, "mpl_toolkits"):
            _function(plan, reference, reference.call)
    for call in plan.source.method_calls("gca"):
        if "projection" in Arguments(call) and isinstance(call.func, ast.Attribute):
            _current_axes(plan, call, ast.unparse(call.func.value))
    for call in plan.source.method_calls("remove", "tostring_rgb", "set_adjustable"):
        _method(plan, call)
    for node in plan.source.nodes(ast.Attribute):
        _attribute(plan, node)


def _preambles(plan: EditPlan) -> None:
    """Their lines were a list."""
    settings = [pair for node in plan.source.nodes(ast.Dict) for pair in zip(node.keys, node.values, strict=True)]
    settings += [(getattr(node.targets[0], "slice", None), node.value) for node in plan.source.nodes(ast.Assign)]
    for key, value in settings:
        if isinstance(value, ast.List | ast.Tuple) and literal(key) in PREAMBLES:
            plan.replace(value, '"\\n".join({0:atom})', value)


def _function(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    name = reference.spelled
    if name.endswith((".style.use", ".style.context")):
        for style in (node for argument in call.args for node in getattr(argument, "elts", [argument])):
            if str(literal(style)).startswith("seaborn") and "v0_8" not in str(literal(style)):
                plan.replace(style, ast.unparse(style).replace("seaborn", "seaborn-v0_8", 1))
    elif name.endswith(".hold") and all(literal(argument) for argument in call.args):
        plan.remove_call(reference)  # Axes now always keep what is drawn.
    elif name.endswith(".subplot") and len(call.args) == 1 and isinstance(literal(call.args[0]), str):
        plan.replace(call.args[0], "int({0})", call.args[0])
    elif name == "matplotlib.pyplot.gca" and "projection" in Arguments(call):
        _current_axes(plan, call, f"{plan.spell('matplotlib.pyplot.gcf', reference)}()")
    elif name.endswith(".Axes3D") and plan.assume_tf1 and last_name(plan.source.parents[call]) != "add_axes":
        match call:
            case ast.Call(args=[ast.Name(id=figure)], keywords=[]):  # they added themselves to it
                plan.replace(call, "{0}.add_axes({1})", figure, call)


def _method(plan: EditPlan, call: ast.Call) -> None:
    match call:
        case ast.Call(func=ast.Attribute(value=ast.Attribute(value=axes, attr=kind), attr="remove"), args=[artist]) if (
            kind in _ARTISTS and "ax" in ast.unparse(axes)
        ):
            plan.replace(call, "{0:atom}.remove()", artist)
        case ast.Call(func=ast.Attribute(value=canvas, attr="tostring_rgb")):
            plan.replace(
                call, "{0}({1:atom}.buffer_rgba())[..., :3].tobytes()", plan.spell("numpy.asarray", call), canvas
            )
        case ast.Call(args=[ast.Constant(value="box-forced") as way]):
            plan.replace(way, '"box"')


def _current_axes(plan: EditPlan, call: ast.Call, figure: str) -> None:
    """It made such axes, unless the current ones were of that projection."""
    projection = ast.unparse(Arguments(call).get("projection") or call)
    template = "{0}.gca() if {0}.axes and {0}.gca().name == {1} else {2}"
    plan.replace(call.func, f"{figure}.add_subplot")
    if not _is_new(plan, call):
        plan.replace(call, template, figure, projection, call)


def _is_new(plan: EditPlan, call: ast.Call) -> bool:
    """Whether the figure is made in this very expression, or in the statement before."""
    if "figure(" in ast.unparse(call.func):
        return True
    statement = plan.source.statement_of(call)
    block = getattr(plan.source.parents[statement], "body", [])
    before = block[: block.index(statement)][-1:] if statement in block else []
    makers = (getattr(earlier, "value", None) for earlier in before)
    return any(isinstance(maker, ast.Call) and last_name(maker) == "figure" and not maker.args for maker in makers)


def _attribute(plan: EditPlan, node: ast.Attribute) -> None:
    if node.attr in _ATTRIBUTES and isinstance(node.ctx, ast.Load):
        plan.rename_attribute(node, _ATTRIBUTES[node.attr])
    elif node.attr == "set_window_title" and getattr(node.value, "attr", "") == "canvas":
        plan.replace(node.value, "{0}.manager", node.value)
    elif node.attr == "label" and isinstance(node.value, ast.Name):
        loops = (plan.source.parents[store] for store in plan.source.stores(node.value.id, node))
        if any(last_name(getattr(loop, "iter", None)) in ("get_major_ticks", "get_minor_ticks") for loop in loops):
            plan.rename_attribute(node, "label1")
