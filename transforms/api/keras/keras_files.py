"""Keras 3 goes by a file's extension, and refuses to write under the names that Keras 2 took."""

import ast
import re
from functools import partial
from typing import Any

import libcst as cst

from tfmigrate.core.findings import Status
from tfmigrate.transforms.api.keras.keras_values import keras_path, kind_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan

_WEIGHTS, _MODEL = ".weights.h5", ".keras"
_OLD_EXTENSION = re.compile(r"\.(h5|hdf5|ckpt)$")


def migrate(plan: EditPlan) -> None:
    source = plan.source
    written = [(call, _WEIGHTS) for call in source.method_calls("save_weights") if _is_on_model(plan, call, True)]
    written += [(call, _MODEL) for call in source.method_calls("save") if _is_on_model(plan, call, False)]
    for call in source.nodes(ast.Call):
        if keras_path(source, call.func) == "callbacks.ModelCheckpoint":
            weights_only = literal(Arguments(call).get("save_weights_only")) is True
            written.append((call, _WEIGHTS if weights_only else _MODEL))
    renamed: dict[ast.Constant, str] = {}
    for call, extension in written:
        ending = _ending(plan, call)
        if ending is None:
            advice = f"Make sure that the name ends in `{extension}`."
            plan.report(call, "TFM412", "Keras 3 writes this file only under certain extensions", advice)
        elif name := _new_name(plan, call, str(ending.value), extension):
            renamed |= dict.fromkeys([ending, *_readers(plan, ending)], name)
    for constant, name in renamed.items():
        plan.edit(constant, partial(_with_text, name))


def _with_text(text: str, old: Any) -> cst.SimpleString:
    quote = old.quote if isinstance(old, cst.SimpleString) and old.quote[0] not in text else None
    return cst.SimpleString(quote + repr(text)[1:-1] + quote if quote else repr(text), old.lpar, old.rpar)


def _is_on_model(plan: EditPlan, call: ast.Call, if_unknown: bool) -> bool:
    assert isinstance(call.func, ast.Attribute)
    kind = kind_of(plan.source, call.func.value)
    return kind == "model" or (if_unknown and not kind and "model" in ast.unparse(call.func.value).lower())


def _ending(plan: EditPlan, call: ast.Call) -> ast.Constant | None:
    """The string that the call's file name is sure to end with."""
    path = plan.source.definition(Arguments(call, ("filepath",)).get("filepath"))
    while not isinstance(path, ast.Constant):
        if isinstance(path, ast.BinOp):
            path = path.left if isinstance(path.op, ast.Mod) else path.right
        elif isinstance(path, ast.Call) and plan.source.callee(path) == "os.path.join" and path.args:
            path = path.args[-1]
        elif isinstance(path, ast.Call) and isinstance(path.func, ast.Attribute) and path.func.attr == "format":
            path = path.func.value
        else:
            return None
    return path if isinstance(path.value, str) and not re.search(r"(%s|}|/)$", path.value) else None


def _new_name(plan: EditPlan, call: ast.Call, old: str, extension: str) -> str | None:
    if old.endswith((_WEIGHTS,) if extension == _WEIGHTS else (_MODEL, ".h5")):
        return None
    saves_model = getattr(call.func, "attr", "") == "save"
    if "save_format" in Arguments(call) or (saves_model and not _OLD_EXTENSION.search(old)):
        advice = "Use `model.export(path)` for a SavedModel to serve, or a name that ends in `.keras` to load it again."
        plan.report(call, "TFM411", "Keras 3 saves no SavedModel or checkpoint this way", advice, Status.COMPAT)
        return None
    new = _OLD_EXTENSION.sub("", old) + extension
    advice = "Other files and tools that read it need the new name."
    plan.report(call, "TFM412", f"Keras 3 cannot write `{old}`, so it is now `{new}`", advice)
    return new


def _readers(plan: EditPlan, written: ast.Constant) -> list[ast.Constant]:
    """The other strings that name the same file. A bare extension, or a name without one, may mean anything."""
    source = plan.source
    same = [c for c in source.nodes(ast.Constant) if c.value == written.value]
    if re.search(r"\w\.\w+$", str(written.value)):
        return [constant for constant in same if not isinstance(source.parents[constant], ast.JoinedStr)]
    loads = [call for call in source.nodes(ast.Call) if ast.unparse(call.func).endswith(("load_weights", "load_model"))]
    return [ending for call in loads if (ending := _ending(plan, call)) and ending in same]
