"""Up to TF 1.4, flags were a plain dictionary that took any name. Brings such code up to 1.15."""

import ast
import re
from collections.abc import Iterable

from tfmigrate.analysis.tensorflow.names.source import Source, package_of, source_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.plan import EditPlan

_HINT = re.compile(r"""\bFLAGS\.\w+ *=[^=]|DEFINE_string\(\s*["']log_dir["']""")
_DEFINITION = re.compile(r"""DEFINE_\w+\(\s*(?:\w+ *= *)?(?:["']([\w-]+)["'])?""")


class EarlyFlags:
    def __init__(self, texts: Iterable[str]) -> None:
        texts = [text for text in texts if "flags" in text]
        # An empty name stands for one that is computed.
        self._defined = {name.replace("-", "_") for text in texts for name in _DEFINITION.findall(text)}
        self._is_absl = any("absl" in text for text in texts)

    def upgraded(self, path: str, text: str, tree: ast.Module) -> str:
        if self._is_absl or not ("__flags" in text or "_parse_flags" in text or _HINT.search(text)):
            return text
        plan = EditPlan(path, source_of(tree), assume_tf1=False, imported=True)
        is_early = self._define_stored(plan)
        for call in plan.source.nodes(ast.Call):
            if isinstance(call.func, ast.Attribute) and call.func.attr == "_parse_flags" and not call.args:
                plan.replace(call, "{0}({1}, known_only=True)", call.func.value, plan.spell("sys.argv", call))
                is_early = True
            elif _defines_log_dir(call):
                plan.arguments(call).add("allow_override", "True")
        for item in plan.source.nodes(ast.Subscript):
            if isinstance(item.value, ast.Attribute) and (item.value.attr, literal(item.slice)) == (
                "__dict__",
                "__flags",
            ):
                is_early |= _read_values(plan, item, item.value.value)
        # TF 1.15 has this one too, but it holds objects where the values were.
        for node in plan.source.nodes(ast.Attribute) if is_early else ():
            if node.attr == "__flags":
                _read_values(plan, node, node.value)
        if not plan.has_edits:
            return text
        edit_imports(plan, tidy=False)
        return plan.apply(text).text

    def _define_stored(self, plan: EditPlan) -> bool:
        """A flag for text takes any value that the program gives it."""
        source, added = plan.source, []
        for node in source.nodes(ast.Attribute) if "" not in self._defined else ():
            values = source.definition(node.value) if isinstance(node.ctx, ast.Store) else None
            if node.attr not in self._defined and isinstance(values, ast.Attribute) and _are_flags(source, values):
                self._defined.add(node.attr)
                code = f'{ast.unparse(values.value)}.DEFINE_string("{node.attr}", None, "Set by the program.")'
                plan.insert_after(source.statement_of(values), code)
                added.append(node.attr)
        return bool(added)


def _defines_log_dir(call: ast.Call) -> bool:
    """absl's logging has a flag of this name."""
    given = Arguments(call, ("name",))
    is_flag = getattr(call.func, "attr", "") == "DEFINE_string" and given.complete
    return is_flag and literal(given.get("name")) == "log_dir" and "allow_override" not in given


def _are_flags(source: Source, values: ast.Attribute) -> bool:
    module = source.name_of(values.value) or source.name_of(source.definition(values.value)) or source.name_of(values)
    is_named_at_the_top = isinstance(statement := source.parents[values], ast.Assign) and statement in source.tree.body
    return values.attr == "FLAGS" and package_of(module) == "tensorflow" and is_named_at_the_top


def _read_values(plan: EditPlan, dictionary: ast.expr, owner: ast.expr) -> bool:
    """Only where it is not written to, since the new one is a copy."""
    is_read = all(
        isinstance(getattr(n, "ctx", ast.Load()), ast.Load) for n in (dictionary, plan.source.parents[dictionary])
    )
    if is_read:
        plan.replace(dictionary, "{0}.flag_values_dict()", owner)
    return is_read
