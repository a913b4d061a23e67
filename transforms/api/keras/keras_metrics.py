"""Keras 2.2 logged a metric under a fixed name. Keras 3 logs it under the name that `compile` was given."""

import ast
import re
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan

# Keras 3 accepts the old log names as metrics too, so one edit serves every reader.
_LOGGED_AS = {
    "accuracy": "acc",
    "mae": "mean_absolute_error",
    "mape": "mean_absolute_percentage_error",
    "mse": "mean_squared_error",
    "msle": "mean_squared_logarithmic_error",
}


def migrate(plan: EditPlan) -> None:
    calls = plan.source.method_calls("compile")
    read = {key.removeprefix("val_") for key in _keys_read(plan.source)} if calls else set()
    for call in calls:
        metrics = Arguments(call).get("metrics")
        for metric in metrics.elts if isinstance(metrics, ast.List) else ():
            name = literal(metric)
            if isinstance(name, str) and name not in read and _LOGGED_AS.get(name) in read:
                plan.replace(metric, f'"{_LOGGED_AS[name]}"')


def _keys_read(source: Source) -> Iterator[str]:
    keys = [node.slice for node in source.nodes(ast.Subscript) if _is_log(source, node.value)]
    keys += [node.value for node in source.nodes(ast.keyword) if node.arg == "monitor"]
    for call in source.method_calls("get"):
        if isinstance(call.func, ast.Attribute) and _is_log(source, call.func.value):
            keys += call.args[:1]
    yield from (key for key in map(literal, keys) if isinstance(key, str))
    for constant in source.nodes(ast.Constant):
        # A checkpoint's file name, such as "{epoch}-{val_acc:.2f}.h5".
        if isinstance(constant.value, str) and "{epoch" in constant.value:
            yield from re.findall(r"\{(\w+)", constant.value)


def _is_log(source: Source, node: ast.expr) -> bool:
    if isinstance(node, ast.Name) and node.id == "logs":
        return True
    return any(getattr(value, "attr", "") == "history" for value in (node, *source.values_of(node)))
