"""Library calls and comparisons that worked on Python 2, that fissix leaves alone, and that raise on Python 3."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.meaning import tests_version
from tfmigrate.analysis.tensorflow.names.source import Reference, Source
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.changed_calls import allow_pickles
from tfmigrate.transforms.libraries.python2 import text_files
from tfmigrate.transforms.libraries.value_flow import ValueFlow, last_word

_HINT = re.compile(
    r"pickle|csv|izip|setdefaultencoding|"
    r"\.load\(|\bcmp\b|\bfile\(|\.sort\(lambda|\bstring\.|= ?None|\.translate\("
)
# For each function that takes an open file: its parameters up to that one, and whether the file must be binary.
_FILE_USERS = {
    "pickle.load": (("file",), True),
    "pickle.dump": (("obj", "file"), True),
    "csv.reader": (("file",), False),
    "csv.writer": (("file",), False),
    "csv.DictReader": (("f",), False),
    "csv.DictWriter": (("f",), False),
}
_MOVED = {f"string.{name}": f"string.ascii_{name}" for name in ("letters", "lowercase", "uppercase")}
_MOVED["itertools.izip_longest"] = "itertools.zip_longest"
_METHODS = "count find lower lstrip maketrans replace rfind rstrip split strip upper zfill"
_BUILTINS = {f"string.{name}": f"str.{name}" for name in _METHODS.split()} | {
    "string.atof": "float",
    "string.atoi": "int",
}
# Python 2 wrote arrays as byte strings, and only this encoding reads every byte.
_ANY_BYTES = '"latin1"'


def finished(path: str, text: str) -> str:
    if not _HINT.search(text):
        return text
    plan = EditPlan(path, Source(ast.parse(text)), assume_tf1=False, imported=True)
    opened: dict[ast.Call, bool] = {}
    for reference in plan.source.references.values():
        if reference.spelled in _MOVED:
            plan.respell(reference, _MOVED[reference.spelled])
        elif reference.spelled in _BUILTINS and not tests_version(plan.source, reference.node):
            plan.substitute(reference, _BUILTINS[reference.spelled])
        elif reference.call and Arguments(reference.call).complete and not tests_version(plan.source, reference.call):
            _library_call(plan, reference, reference.call)
            parameters, binary = _FILE_USERS.get(reference.spelled, ((), False))
            file = Arguments(reference.call, parameters).get(*parameters[-1:])
            if opening := _opening(plan.source, file):
                opened[opening] = binary
    for opening, binary in opened.items():
        _set_mode(plan, opening, binary)
    for call in plan.source.nodes(ast.Call):
        _builtin_call(plan, call)
    for comparison in plan.source.nodes(ast.Compare):
        _order_none(plan, comparison)
    edit_imports(plan, tidy=False)
    return plan.apply(text).text


def with_text_files(path: str, text: str) -> str:
    if not re.search(r"subprocess|hashlib|open\(|code\(|str\(.*,", text):
        return text
    plan = EditPlan(path, Source(ast.parse(text)), assume_tf1=False, imported=True)
    text_files.migrate(plan)
    return plan.apply(text).text


def with_settings_as_dictionaries(path: str, text: str, source: Source, flow: ValueFlow) -> str:
    """`values()` of an `HParams` is a dictionary, and fissix takes it for a view."""
    plan = EditPlan(path, source, assume_tf1=False, imported=True)
    for call in (call for call in source.nodes(ast.Call) if last_word(call) == "values"):
        listed = source.parents[call]
        if (
            isinstance(listed, ast.Call)
            and _is_builtin(source, listed, "list")
            and isinstance(call.func, ast.Attribute)
        ):
            made = [maker for maker, _ in flow.sources(call.func.value)]
            # Its `parse` and `override_from_dict` give itself.
            owners = [owner for maker in made if (owner := getattr(getattr(maker, "func", None), "value", None))]
            made += [maker for owner in owners for maker, _ in flow.sources(owner)]
            if "HParams" in map(last_word, made):
                plan.replace(listed, "{0}", call)
    return plan.apply(text).text


def pickles_text(source: Source) -> bool:
    """Whether `pickle` is given a file that is opened for text, which only Python 2 took."""
    for use in source.references.values():
        parameters, binary = _FILE_USERS.get(use.spelled, ((), False))
        if binary and use.call and (opening := _opening(source, Arguments(use.call, parameters).get(parameters[-1]))):
            mode = Arguments(opening, ("file", "mode")).get("mode")
            if not mode or literal(mode) in ("r", "w"):
                return True
    return False


def _library_call(plan: EditPlan, reference: Reference, call: ast.Call) -> None:
    arguments = plan.arguments(call)
    if reference.spelled == "sys.setdefaultencoding":
        plan.remove_call(reference)
    elif reference.spelled == "pickle.load" and "encoding" not in arguments:
        arguments.add("encoding", _ANY_BYTES)
    elif reference.spelled == "string.join" and len(call.args) == 2:
        plan.replace(call, "{1:atom}.join({0})", *call.args)
    elif reference.spelled == "numpy.load" and len(call.args) == 1 and "mmap_mode" not in arguments:
        allow_pickles(arguments)
        if "encoding" not in arguments:
            arguments.add("encoding", _ANY_BYTES)


def _is_builtin(source: Source, call: ast.AST | None, *names: str) -> bool:
    function = call.func if isinstance(call, ast.Call) else None
    return isinstance(function, ast.Name) and function.id in names and not source.stores(function.id, function)


def _opening(source: Source, file: ast.expr | None) -> ast.Call | None:
    opening = text_files.opening_of(source, file)
    return opening if text_files.is_opening(source, opening) else None


def _set_mode(plan: EditPlan, opening: ast.Call, binary: bool) -> None:
    arguments = Arguments(opening, ("file", "mode"))
    given = arguments.get("mode")
    mode = literal(given) if given else "r"
    if not isinstance(mode, str) or not arguments.complete or ("b" in mode) == binary:
        return
    new = '"' + re.sub("[btU]", "", mode) + ('b"' if binary else '"')
    if given:
        plan.replace(given, new)
    elif len(opening.args) == 1 and not opening.keywords:
        plan.replace(opening, "open({0}, {1})", opening.args[0], new)
    if not binary:
        plan.arguments(opening).add("newline", '""')


def _builtin_call(plan: EditPlan, call: ast.Call) -> None:
    source = plan.source
    if any(binding.local == "*" for binding in source.bindings) and _is_builtin(source, call, "file", "cmp"):
        return
    if _is_builtin(source, call, "file"):
        plan.replace(call.func, "open")
    elif _is_builtin(source, call, "cmp") and len(call.args) == 2:
        if not any(isinstance(node, ast.Call) for operand in call.args for node in ast.walk(operand)):
            plan.replace(call, "int({0:atom} > {1:atom}) - int({0:atom} < {1:atom})", *call.args)
    elif getattr(call.func, "attr", "") == "translate" and len(call.args) == 2 and literal(call.args[0], 0) is None:
        plan.replace(call, '{0}(str.maketrans("", "", {1}))', call.func, call.args[1])
    elif _is_builtin(source, call, "sorted"):
        _sort_by_key(plan, call, ("iterable", "cmp"))
    elif getattr(call.func, "attr", "") == "sort" and call.func not in source.references:
        # An array's first parameter is the axis.
        _sort_by_key(plan, call, ("cmp",) if call.args and isinstance(call.args[0], ast.Lambda) else ())


def _order_none(plan: EditPlan, comparison: ast.Compare) -> None:
    """None was less than any number."""
    operator, left, right = comparison.ops[0], comparison.left, comparison.comparators[0]
    if len(comparison.ops) > 1 or not isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        return
    for name in (side for side in (left, right) if isinstance(side, ast.Name) and _starts_as_none(plan.source, side)):
        holds = isinstance(operator, ast.Lt | ast.LtE) == (name is left)
        plan.replace(
            comparison, f"{name.id} is None or {{0}}" if holds else f"{name.id} is not None and {{0}}", comparison
        )
        return


def _starts_as_none(source: Source, name: ast.Name) -> bool:
    """Whether it is set to None, or has that default, and nothing ever tests for it."""
    stores = source.stores(name.id, name)
    values = [*source.values_of(name)]
    for signature in (source.parents[store] for store in stores):
        if isinstance(signature, ast.arguments):
            defaults = zip(reversed(signature.args), reversed(signature.defaults), strict=False)
            values += [default for parameter, default in defaults if parameter in stores]
    if not any(isinstance(value, ast.Constant) and value.value is None for value in values):
        return False
    uses = (use for use in source.nodes(ast.Name) if use.id == name.id and source.stores(use.id, use) == stores)
    for user in (source.parents[use] for use in uses):
        is_compared = isinstance(user, ast.Compare) and literal(user.comparators[0]) is None
        if is_compared or isinstance(user, ast.If | ast.IfExp | ast.BoolOp | ast.UnaryOp | ast.While):
            return False
    return True


def _sort_by_key(plan: EditPlan, call: ast.Call, parameters: tuple[str, ...]) -> None:
    arguments = plan.arguments(call, parameters)
    if (compare := arguments.get("cmp")) and "key" not in arguments and len(call.args) <= max(1, len(parameters)):
        arguments.pass_by_keyword("cmp")
        arguments.rename("cmp", "key")
        plan.replace(compare, "{0}({1})", plan.spell("functools.cmp_to_key", call), compare)
