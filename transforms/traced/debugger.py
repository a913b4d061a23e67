"""Takes out tfdbg's optional wrapper round a Session, so that a `--debug` flag does not keep a program on Sessions."""

import ast
from collections.abc import Mapping

from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.editing.editor import Editor

_WRAPPER = "DebugWrapperSession"
_NOTICE = 'print("tfdbg needs a Session, so the program runs without it.")'


def without_debugger(text: str, inherited: Mapping[str, str]) -> str:
    if _WRAPPER not in text:
        return text
    source = Source(ast.parse(text), inherited)
    editor, gone = Editor(text, source.tree), set[ast.AST]()
    for statement in optional_wrappings(source):
        filters = [each for each in vars(source.parents[statement])["body"] if _adds_filter(each, statement.targets[0])]
        editor.replace_statement(statement, _NOTICE)
        for each in filters:
            editor.remove(each)
        gone |= {node for each in (statement, *filters) for node in ast.walk(each)}
    uses = source.references.values()
    idle = {use.binding for use in uses if use.node in gone} - {use.binding for use in uses if use.node not in gone}
    for binding in idle:
        if binding.statement and "debug" in binding.target and len(getattr(binding.statement, "names", ())) == 1:
            editor.remove(binding.statement)
    return editor.result()


def optional_wrappings(source: Source) -> list[ast.Assign]:
    """The statements of the form `if ...: sess = Wrapper(sess)`."""
    return [
        statement
        for choice in source.nodes(ast.If)
        for statement in choice.body
        if isinstance(statement, ast.Assign) and _wraps_its_target(source, statement)
    ]


def _wraps_its_target(source: Source, statement: ast.Assign) -> bool:
    match statement:
        case ast.Assign([target], ast.Call(args=[session, *_]) as call):
            return (source.callee(call) or "").endswith(_WRAPPER) and ast.unparse(session) == ast.unparse(target)
    return False


def _adds_filter(statement: ast.stmt, session: ast.expr) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(receiver, "add_tensor_filter"))):
            return ast.unparse(receiver) == ast.unparse(session)
    return False
