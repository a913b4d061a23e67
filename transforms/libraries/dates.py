"""What pandas 2 and 3 removed from dates and their frequencies."""

import ast
import re

from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, name_of

_UNITS = {"H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns", "AS": "YS"}
_UNITS |= {"M": "ME", "m": "ME", "BM": "BME", "Q": "QE", "A": "YE", "Y": "YE"}
# Periods keep the old letters, so these are only the calls that work on points in time.
_TAKE_FREQUENCIES = {
    "date_range": ("start", "end", "periods", "freq"),
    "Grouper": ("key", "level", "freq"),
    "resample": ("rule",),
    **dict.fromkeys(("asfreq", "floor", "ceil"), ("freq",)),
}


def migrate(plan: EditPlan) -> None:
    source = plan.source
    if not plan.assume_tf1 or not source.uses("pandas"):
        return
    for node in source.nodes(ast.Attribute):
        if node in source.references or not isinstance(node.ctx, ast.Load) or name_of(node.value) == "self":
            continue
        if node.attr == "delta" and name_of(node.value) == "freq":
            plan.replace(node, "{0}({1})", plan.spell("pandas.Timedelta", node), node.value)
        elif node.attr == "week" and name_of(node.value) in ("dt", "index") or node.attr == "weekofyear":
            plan.replace(node, "{0}({1})", plan.spell(f"{SUPPORT}.old_pandas.{node.attr}", node), node.value)
        elif node.attr == "weekday_name" and name_of(node.value) in ("dt", "index"):
            plan.replace(node, "{0:atom}.day_name()", node.value)
    has_periods = any("period" in node.attr.lower() for node in source.nodes(ast.Attribute))
    for call in source.nodes(ast.Call):
        parameters = _TAKE_FREQUENCIES.get(last_name(call))
        if parameters and (not has_periods or last_name(call) == "date_range"):
            frequency = Arguments(call, parameters).get(parameters[-1])
            if frequency and isinstance(old := literal(frequency), str):
                new = re.sub(r"(?<![A-Za-z-])[A-Za-z]+", lambda unit: _UNITS.get(unit[0], unit[0]), old)
                if new != old and re.fullmatch(r"[\w.-]+", new):
                    plan.replace(frequency, f'"{new}"')
