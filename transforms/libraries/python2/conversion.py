"""Converts Python 2 text to Python 3 with fissix, the maintained fork of lib2to3."""

import ast
import re
from functools import cache
from typing import Any

import libcst

from tfmigrate.project import syntax
from tfmigrate.project.errors import Unusable
from tfmigrate.project.text import split_lines

# These leave the meaning of working Python 3 alone, so they also suit files that might be either.
_HARMLESS_FIXERS = frozenset(
    {"basestring", "dict", "execfile", "filter", "has_key", "imports", "imports2", "itertools", "itertools_imports"}
    | {"long", "map", "raw_input", "reduce", "reload", "renames", "standarderror", "urllib", "xrange", "zip"}
)
# Code that also ran on Python 3 does not need its iterators turned into lists.
_LISTING_FIXERS = frozenset({"dict", "filter", "map", "zip"})
_SYNTAX_FIXERS = frozenset(
    {"except", "exec", "ne", "numliterals", "paren", "print", "raise", "repr", "throw", "tuple_params"}
)
_MEANING_FIXERS = frozenset(
    {"apply", "funcattrs", "getcwdu", "intern", "metaclass", "next", "nonzero", "unicode", "xreadlines"}
)

_GONE_BUILTINS = frozenset({"xrange", "raw_input", "basestring", "execfile", "reduce"})
_GONE_METHODS = frozenset({"iteritems", "itervalues", "iterkeys"})
_GONE_MODULES = frozenset({"cPickle", "urllib2", "cStringIO", "StringIO", "ConfigParser", "Queue", "urlparse"})
_GONE_MEMBERS = {
    "itertools": {"izip", "izip_longest", "imap", "ifilter", "ifilterfalse"},
    "urllib": {"urlretrieve", "urlopen", "urlencode", "quote", "unquote"},
}
_GONE = _GONE_BUILTINS | _GONE_METHODS | _GONE_MODULES
_HINT = re.compile(rf"\b(?:{'|'.join(sorted(_GONE - _GONE_METHODS))})\b|\b(?:{'|'.join(_GONE_METHODS)})\s*\(\s*\)")
_PYTHON3_ONLY = (ast.JoinedStr, ast.AnnAssign, ast.AsyncFunctionDef, ast.Nonlocal, ast.YieldFrom, ast.MatMult)
_BRACKETED = (ast.Tuple, ast.GeneratorExp, ast.Yield)
_RUNS_ON_BOTH = re.compile(r"version_info|\bPY[23]\b|\bNameError\b|sys\.version\b|import \*")
# What fissix makes of `import cPickle as pickle`.
_OWN_ALIAS = re.compile(r"(?m)^([ \t]*import (\w+)) as \2\b")
_PORTED = re.compile(r"super\(\)|open\(.*encoding *=|exist_ok|list\((?:map|zip|range|filter)\(|python3")
_CALLED_PRINT = "tfmigrate_called_print"
_USES_BRIDGE = re.compile(r"(?m)^(?:import|from) (?:six|future|builtins)\b")


def has_future(text: str, feature: str) -> bool:
    return re.search(rf"from __future__ import\s*(\([^)]*|.*)\b{feature}\b", text) is not None


def is_written_for_both(text: str) -> bool:
    """Whether the author took the usual care to run on Python 2 and 3."""
    futures = ("absolute_import", "division", "print_function")
    return bool(_USES_BRIDGE.search(text)) or all(has_future(text, feature) for feature in futures)


def _bound_names(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
    return names


def needs_gone_module(imports: list[syntax.Import]) -> bool:
    return any(
        found.module in _GONE_MODULES or not _GONE_MEMBERS.get(found.module, set()).isdisjoint(found.names)
        for found in imports
        if found.required and not found.level
    )


def may_be_for_python3(text: str, tree: ast.Module) -> bool:
    return bool(_RUNS_ON_BOTH.search(text)) or any(isinstance(node, _PYTHON3_ONLY) for node in ast.walk(tree))


def looks_ported(text: str, tree: ast.Module) -> bool:
    """Whether anyone seems to have written it for Python 3."""
    prints = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print")
    prints_several = not has_future(text, "print_function") and any(call.args[1:] or call.keywords for call in prints)
    return prints_several or bool(_PORTED.search(text)) or may_be_for_python3(text, tree)


def uses_removed_names(text: str, tree: ast.Module) -> bool:
    """Whether text that parses as Python 3 needs a name that only Python 2 has."""
    # Looking for each word is many times quicker than the pattern, and `six.iteritems(d)` is the usual use.
    if not any(word in text for word in _GONE) or not _HINT.search(text):
        return False
    if may_be_for_python3(text, tree):
        return False
    bound = _bound_names(tree)
    return any(
        (isinstance(node, ast.Name) and node.id in _GONE_BUILTINS - bound)
        or (isinstance(node, ast.Call) and not node.args and getattr(node.func, "attr", "") in _GONE_METHODS - bound)
        for node in ast.walk(tree)
    )


@cache
def _tool(fixers: frozenset[str], print_function: bool) -> Any:
    from fissix.refactor import RefactoringTool  # Slow to import, and most projects never need it.

    names = [f"fissix.fixes.fix_{name}" for name in sorted(fixers)]
    return RefactoringTool(names, {"print_function": print_function})


def _fixed(text: str, fixers: frozenset[str], print_function: bool, filename: str = "<text>") -> str:
    from fissix.pgen2.parse import ParseError
    from fissix.pgen2.tokenize import TokenError

    try:
        return str(_tool(fixers, print_function).refactor_string(text, filename))
    except (ParseError, TokenError) as error:
        raise SyntaxError(str(error)) from error
    except RecursionError as error:
        raise syntax.too_deep(1) from error


def _without_tabs(text: str) -> str:
    """Indents with spaces, reading a tab as Python 2 did. Lines inside strings stay as they are."""
    from fissix.pgen2 import token, tokenize

    lines = split_lines(text)
    in_strings = {
        row
        for kind, _, start, end, _ in tokenize.generate_tokens(iter(lines).__next__)
        if kind == token.STRING
        for row in range(start[0], end[0])
    }
    return "".join(
        line if row in in_strings else re.sub(r"^[ \t]+", lambda indent: indent[0].expandtabs(8), line)
        for row, line in enumerate(lines)
    )


def with_even_indentation(text: str) -> str:
    """Python 3 takes some mixtures of tabs and spaces that libcst does not."""
    if "\n\t" not in text or "\n " not in text:
        return text
    try:
        libcst.parse_module(text)
    except libcst.ParserSyntaxError:
        return _without_tabs(text)
    return text


def _with_new_syntax(text: str, print_function: bool | None) -> str:
    """With None, `print` is a statement in some places and a function in others, as in cells that ran out of order."""
    if print_function is not None:
        return _fixed(text, _SYNTAX_FIXERS - {"print"} if print_function else _SYNTAX_FIXERS, print_function)
    hidden = re.sub(r"\bprint(?= *\()", _CALLED_PRINT, text)
    return _fixed(hidden, _SYNTAX_FIXERS, False).replace(_CALLED_PRINT, "print")


def without_new_keywords(text: str) -> str:
    """`async` and `await` were names up to Python 3.6. An attribute that the file never sets comes from a text."""
    if not ("async" in text or "await" in text) or re.search(r"\basync +def\b", text):
        return text
    from fissix.pgen2 import tokenize

    lines = split_lines(text)
    try:
        tokens = list(tokenize.generate_tokens(iter(lines).__next__))
    except (tokenize.TokenError, SyntaxError):
        return text
    for _, word, (row, start), (_, end), _ in reversed(tokens):
        if word in ("async", "await"):
            before, after = lines[row - 1][:start], lines[row - 1][end:]
            is_set = re.search(rf"\.{word} *=[^=]|def {word}\b", text)
            owner = None if is_set else re.search(r"(?<![\w.)\]])([\w.]+)\.$", before)
            new = f'{before[: owner.start()]}getattr({owner[1]}, "{word}")' if owner else f"{before}{word}_"
            lines[row - 1] = new + after
    return "".join(lines)


def fix_syntax(text: str, error: SyntaxError) -> str:
    """Makes text parse that Python 3 rejected with `error`, or raises `Unusable`."""
    for print_function in (True, None) if has_future(text, "print_function") else (False, True, None):
        try:
            fixed = _without_raw_unicode(_with_new_syntax(text, print_function))
            try:
                syntax.parse(fixed)
            except IndentationError:
                fixed = _without_tabs(fixed)
                syntax.parse(fixed)
        except SyntaxError:
            continue
        return _without_doubled_brackets(fixed)
    cause = f"The file is neither valid Python 3.11 nor Python 2: {error.msg.rstrip('.?')}."
    raise Unusable("TFM102", cause, "Fix the syntax error, or exclude the file.", error.lineno or 1)


def _without_bytes_at(text: str, spans: list[tuple[int, int, int]]) -> str:
    """Cuts (line, column, length) spans, counted as `ast` counts."""
    lines = [line.encode() for line in split_lines(text)]
    for line, column, length in sorted(spans, reverse=True):
        lines[line - 1] = lines[line - 1][:column] + lines[line - 1][column + length :]
    return b"".join(lines).decode()


def _without_doubled_brackets(text: str) -> str:
    """fissix makes `print((a + b))` of `print(a + b)`. Only a tuple needs the second pair."""
    lines, spans = [line.encode() for line in split_lines(text)], []
    for node in ast.walk(syntax.parse(text)) if "print((" in text else ():
        match node:
            case ast.Call(func=ast.Name(id="print"), args=[only], keywords=[]) if not isinstance(only, _BRACKETED):
                opening, closing = node.col_offset + len("print("), (node.end_col_offset or 0) - len("))")
                inside = (only.lineno, only.col_offset) > (node.lineno, opening)
                last = node.end_lineno or 0
                if (
                    inside
                    and lines[node.lineno - 1][opening:].startswith(b"(")
                    and lines[last - 1][closing:][:2] == b"))"
                ):
                    spans += [(node.lineno, opening, 1), (last, closing, 1)]
    return _without_bytes_at(text, spans)


def _with_plain_dict_methods(text: str) -> str:
    """Makes `items()` of `iteritems()`, which fissix misses in a chain of calls."""
    tree = syntax.parse(text)
    gone = _GONE_METHODS - _bound_names(tree)
    methods = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call) and not node.args]
    spans = [
        (method.end_lineno or 0, (method.end_col_offset or 0) - len(method.attr), len("iter"))
        for method in methods
        if isinstance(method, ast.Attribute) and method.attr in gone
    ]
    return _without_bytes_at(text, spans)


def _with_indexed_lists(text: str, functions: frozenset[str]) -> str:
    """Makes a list of `zip(...)` that is indexed, which fissix misses in `set(zip(...)[0])` or a loop's head."""
    wholes = [node.value for node in ast.walk(syntax.parse(text)) if isinstance(node, ast.Subscript)]
    calls = [call for call in wholes if isinstance(call, ast.Call) and getattr(call.func, "id", "") in functions]
    additions = [(call.lineno, call.col_offset, b"list(") for call in calls]
    additions += [(call.end_lineno or 0, call.end_col_offset or 0, b")") for call in calls]
    lines = [line.encode() for line in split_lines(text)]
    for line, column, addition in sorted(additions, reverse=True):
        lines[line - 1] = lines[line - 1][:column] + addition + lines[line - 1][column:]
    return b"".join(lines).decode()


def _without_raw_unicode(text: str) -> str:
    """`ur"..."` is a syntax error that only the fixer for `unicode` removes."""
    return _fixed(text, frozenset({"unicode"}), True) if re.search(r"(?i)\bur['\"]", text) else text


def fix_names(text: str, *, certain: bool, lazy: bool, keep_next: bool, package_file: str | None) -> str:
    """Replaces removed built-ins and modules in text that parses.

    `certain` says that only Python 2 can have run it. With `lazy`, iterators do not become lists. With `keep_next`,
    `.next()` stays, since the project has such a method. `package_file` is the file's place on disk if its imports of
    siblings are implicitly relative.
    """
    fixers = _HARMLESS_FIXERS | _MEANING_FIXERS if certain else _HARMLESS_FIXERS
    # A fixer for a built-in would also change the file's own function of that name.
    fixers -= _bound_names(syntax.parse(text)) - {"dict", "itertools", "urllib"}
    if lazy:
        fixers -= _LISTING_FIXERS
    if keep_next:
        fixers -= {"next"}
    if package_file:
        fixers |= {"import"}
    try:
        fixed = _with_plain_dict_methods(_fixed(text, fixers, True, package_file or "<text>"))
        fixed = _with_indexed_lists(fixed, fixers & {"filter", "map", "zip"})
    except SyntaxError:
        return text  # Syntax that fissix does not know is Python 3 only.
    return fixed if _OWN_ALIAS.search(text) else _OWN_ALIAS.sub(r"\1", fixed)
