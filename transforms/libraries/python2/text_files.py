"""Python 2 read and wrote `str` in any mode, and decoded it by hand. Python 3 leaves that to a file in text mode."""

import ast
import re
from collections import defaultdict

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, name_of, origins_of

_OPENERS = ("gzip.open", "os.fdopen")
_ENCODING = re.compile(r'(?i)"(?:ascii|big5|cp\d|euc|gb|iso|latin|shift|utf.?8|windows)|\w*(?:enc|cod|charset)')
_WALKERS = ("enumerate", "list", "next", "tqdm", "zip")
_LINE_READERS = ("next", "readline", "readlines", "xreadlines")
_KEEP_TEXT = ("lower", "lstrip", "replace", "rstrip", "split", "splitlines", "strip")
_MAKE_TEXT = ("encode", "format", "join", "repr", "str")
_JOINS = (ast.BinOp, ast.Tuple, ast.List, ast.ListComp, ast.GeneratorExp)


def is_opening(source: Source, call: ast.AST | None) -> bool:
    function = call.func if isinstance(call, ast.Call) else None
    return (
        isinstance(function, ast.Name) and function.id in ("open", "file") and not source.stores(function.id, function)
    )


def opening_of(source: Source, file: ast.expr | None) -> ast.Call | None:
    """The call that a file comes from: the expression itself, or the nearest binding of its name above."""
    value: ast.AST | None = file
    if isinstance(file, ast.Name):
        above = [store for store in source.stores(file.id, file) if isinstance(store, ast.Name)]
        above = [store for store in above if store.lineno <= file.lineno]
        binder = source.parents[max(above, key=lambda store: store.lineno)] if above else None
        value = binder.context_expr if isinstance(binder, ast.withitem) else getattr(binder, "value", None)
    if isinstance(value, ast.Call) and (is_opening(source, value) or source.callee(value) in _OPENERS):
        return value
    return None


def migrate(plan: EditPlan) -> None:
    source = plan.source
    if "bytes" in source.used_names or any(isinstance(text.value, bytes) for text in source.nodes(ast.Constant)):
        return  # The author told bytes from text.
    _pipes_and_digests(plan)
    uses: dict[ast.Call, list[ast.expr]] = defaultdict(list)
    nodes: list[ast.expr] = [*source.nodes(ast.Call), *source.nodes(ast.Name)]
    for node in nodes:
        if not isinstance(getattr(node, "ctx", None), ast.Store) and (opening := opening_of(source, node)):
            uses[opening].append(node)
    decoded = {call: _read_from(source, text) for call in source.nodes(ast.Call) if (text := _decoded(call))}
    texts = set()
    for opening, found in uses.items():
        mode, kinds = _mode(source, opening), {_is_for_text(source, use) for use in found}
        # Lines that are decoded out of sight have to stay bytes.
        may_change = kinds - {None} == {True} and (
            mode and "r" not in mode or all(file and _codec(source, call, file) for call, file in decoded.items())
        )
        if mode and ("b" not in mode or may_change):
            texts.add(opening)
    codecs: dict[ast.Call | None, list[str]] = {}
    for call, file in decoded.items():
        if file in texts and (codec := _codec(source, call, file)):
            codecs[file] = codec
            plan.replace(call, "{0:atom}", _decoded(call) or call)
        elif (not file or file in texts) and _codec(source, call) and (text := _decoded(call)) and _can_repeat(text):
            code = ast.unparse(text).replace("{", "{{").replace("}", "}}")
            plan.replace(call, f"({{0}} if isinstance({code}, bytes) else {code})", call)
    for call in source.method_calls("encode"):
        assert isinstance(call.func, ast.Attribute)
        user = next(outer for outer in source.ancestors(call) if not _only_joins(outer))
        file = _written_by(source, user)
        if len(codec := _codec(source, call, file)) == 1 and (
            file in texts or last_name(user) == "print" and not getattr(user, "keywords", ())
        ):
            codecs[file] = codec
            plan.replace(call, "{0:atom}", call.func.value)
    for opening in (opening for opening in uses if opening in texts):
        _open_for_text(plan, opening, codecs.get(opening, []))


def _pipes_and_digests(plan: EditPlan) -> None:
    source = plan.source
    is_binary = source.method_calls("decode", "encode", "tobytes", "tostring") or re.search(
        "from(?:string|buffer|bytes)|unpack|pickle", " ".join(node.attr for node in source.nodes(ast.Attribute))
    )
    for use in source.references.values():
        if not use.call or not (given := Arguments(use.call)).complete:
            continue
        is_piped = (
            use.spelled == "subprocess.check_output"
            or use.spelled == "subprocess.Popen"
            and "PIPE" in ast.unparse(use.call)
        )
        if is_piped and not is_binary and not given.get("universal_newlines", "text", "encoding"):
            plan.arguments(use.call).add("universal_newlines", "True")
        for value in use.call.args[:1] if re.fullmatch(r"hashlib\.(?:md5|sha\d+)", use.spelled) else ():
            if last_name(value) != "encode" and _is_text(source, value):
                plan.replace(value, "{0:atom}.encode()", value)


def _mode(source: Source, opening: ast.Call) -> str:
    """As Python 3 takes it. Empty if it is computed."""
    arguments = Arguments(opening, ("file", "mode"))
    mode = literal(given) if (given := arguments.get("mode")) else "r"
    if not isinstance(mode, str) or not arguments.complete:
        return ""
    return f"{mode}b" if source.callee(opening) == "gzip.open" and not re.search("[bt]", mode) else mode


def _open_for_text(plan: EditPlan, opening: ast.Call, codec: list[str]) -> None:
    mode, is_zipped = _mode(plan.source, opening), plan.source.callee(opening) == "gzip.open"
    given = plan.arguments(opening, ("file", "mode", "buffering"))
    if "b" in mode:
        new = '"' + mode.replace("b", "") + ('t"' if is_zipped else '"')
        if old := given.get("mode"):
            plan.replace(old, new)
        else:
            given.add("mode", new)
    if (buffering := given.get("buffering")) and literal(buffering) == 0 and not is_zipped:
        plan.replace(buffering, "1")  # Text cannot be unbuffered.
    for keyword, value in zip(("encoding", "errors"), codec, strict=False):
        if keyword not in given:
            given.add(keyword, value)


def _codec(source: Source, call: ast.Call, opening: ast.Call | None = None) -> list[str]:
    """Code for the encoding, and perhaps for what to do with errors. Empty unless it means the same at `opening`."""

    def is_fixed(value: ast.expr) -> bool:
        if not isinstance(value, ast.Name):
            return isinstance(literal(value), str)
        stores = source.stores(value.id, value)
        is_early = all(isinstance(s, ast.arg) or getattr(s, "lineno", 0) < (opening or call).lineno for s in stores)
        return is_early and stores == source.stores(value.id, opening or call)

    given = call.args[isinstance(call.func, ast.Name) :]
    if call.keywords or not given or not all(map(is_fixed, given)):
        return []
    codes = [ast.unparse(value).replace("'", '"') for value in given]
    return codes if _ENCODING.match(codes[0]) else []


def _can_repeat(value: ast.expr) -> bool:
    return all(last_name(node) in _KEEP_TEXT for node in ast.walk(value) if isinstance(node, ast.Call))


def _is_for_text(source: Source, file: ast.expr) -> bool | None:
    """None for a use that says nothing."""
    user = source.parents[file]
    match user:
        case ast.withitem() | ast.Assign([ast.Name()]) | ast.Attribute(attr="close" | "flush" | "name"):
            return None
        case ast.For() | ast.comprehension():
            return True
        case ast.keyword("file"):
            return last_name(source.parents[user]) == "print"
        case ast.Call():
            return last_name(user) in _WALKERS or source.callee(user) in ("json.dump", "json.load")
        case ast.Attribute(attr=method) if isinstance(call := source.parents[user], ast.Call):
            if method in ("write", "writelines"):
                return bool(call.args) and _is_text(source, call.args[0])
            return method in _LINE_READERS or method == "read" and name_of(source.parents[call]) in _KEEP_TEXT
    return False


def _is_text(source: Source, value: ast.expr, depth: int = 8) -> bool:
    def is_text(made: ast.expr) -> bool:
        if isinstance(made, ast.BinOp):
            sides = [made.left, made.right] if isinstance(made.op, ast.Add) else [made.left]
            return any(_is_text(source, side, depth - 1) for side in sides)
        return isinstance(literal(made), str) or last_name(made) in _MAKE_TEXT or source.callee(made) == "json.dumps"

    return depth > 0 and any(map(is_text, origins_of(source).of(value)))


def _decoded(call: ast.Call) -> ast.expr | None:
    """The `x` of `x.decode(codec)`, and of `str(x, codec)`, which was `unicode`."""
    if isinstance(call.func, ast.Attribute):
        return call.func.value if call.func.attr == "decode" else None
    return call.args[0] if last_name(call) in ("str", "unicode") and len(call.args) == 2 else None


def _read_from(source: Source, text: ast.expr) -> ast.Call | None:
    """The file that it is a part of, where it can have come from nowhere else."""
    found: set[ast.Call | None] = set()
    seen, pending = {text}, [text]
    while pending:
        for made in origins_of(source).of(pending.pop()):
            match made:
                case ast.Subscript(whole):
                    pass
                case ast.Call(ast.Attribute(whole, method)) if method in (*_KEEP_TEXT, *_LINE_READERS, "read"):
                    pass
                case ast.Call(ast.Name("enumerate" | "next" | "tqdm"), [whole, *_]):
                    pass
                case _:
                    if not isinstance(made, ast.Call) or not _decoded(made):
                        found.add(opening_of(source, made) if isinstance(made, ast.Call) else None)
                    continue
            pending += {whole} - seen
            seen.add(whole)
    return found.pop() if len(found) == 1 else None


def _only_joins(node: ast.AST) -> bool:
    return isinstance(node, _JOINS) or last_name(node) in ("format", "join")


def _written_by(source: Source, call: ast.AST) -> ast.Call | None:
    match call:
        case ast.Call(ast.Attribute(file, "write" | "writelines")):
            return opening_of(source, file)
        case ast.Call(ast.Name("print")):
            return opening_of(source, Arguments(call).get("file"))
    return None
