"""A loss that one file gives the shape [1], and another prints or converts as a number."""

import ast
import re
from collections.abc import Mapping

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries import single_values
from tfmigrate.transforms.libraries.origins import last_name
from tfmigrate.transforms.libraries.plain_values import plain_values_of

_LOSS = re.compile(r"(?i)loss|cost")
_OF_SHAPE_ONE = re.compile(
    r"(?i)(?:loss|cost)\w* *\+?= *\w+\.(?:(?:constant|zeros|get_variable|reshape)\(.*[\[(]1,?[\])]|Variable\(\[)"
)


def as_numbers(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """Takes a program's texts before and after its migration, and returns those that change further."""
    makers = {path for path, text in old.items() if "1" in text and _OF_SHAPE_ONE.search(text)}
    texts = {path: new.get(path, text) for path, text in old.items() if makers - {path} and _LOSS.search(text)}
    return {path: edited for path, text in texts.items() if (edited := _edited(path, text)) != text}


def _edited(path: str, text: str) -> str:
    plan = EditPlan(path, Source(ast.parse(text)), assume_tf1=False, imported=True)
    for value in single_values.numbers(plan.source):
        is_done = last_name(value) in ("number", "squeeze") or plain_values_of(plan.source).is_number(value)
        if _LOSS.search(ast.unparse(value)) and not is_done and not isinstance(value, ast.Starred):
            single_values.as_number(plan, value)
    if not plan.has_edits:
        return text
    edit_imports(plan, tidy=False)
    return plan.apply(text).text
