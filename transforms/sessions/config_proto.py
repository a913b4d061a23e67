"""A `ConfigProto` becomes calls of `tf.config`, which have to come before TensorFlow first computes anything."""

import ast
from collections.abc import Iterator
from typing import Any

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Event, Kind
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.findings import Finding
from tfmigrate.transforms.editing.program_files import File, Files

_GROWTH = """for gpu in {tf}.config.list_physical_devices("GPU"):
    {tf}.config.experimental.set_memory_growth(gpu, True)"""
_THREADS = ("intra_op_parallelism_threads", "inter_op_parallelism_threads")
_NESTING = ("gpu_options", "graph_options", "optimizer_options")


def rewrite_settings(facts: ProgramIndex, files: Files) -> list[Finding]:
    """Returns a note for each setting that has no place in the new program."""
    notes, written = list(_drop_debuggers(facts, files)), set()
    _drop_keras_sessions(facts, files)
    for event in {event.expr: event for event in facts.events(actions.CONFIGURE)}.values():
        file = files[event.visit.frame.path]
        if not isinstance(event.expr, ast.Call):
            file.delete(event.visit.statement)
        for name, value in _settings(event.expr, event.visit.statement):
            code = _equivalent(file, name, value)
            unconditional = not any(
                isinstance(outer, ast.If) and "__name__" not in ast.unparse(outer.test)
                for outer in file.ancestors(event.expr)
            )
            if code is None or (code and not unconditional):
                cause = f"The Session setting `{name}` was left out."
                notes.append(
                    Finding(
                        file.path,
                        value.lineno,
                        "TFM310",
                        cause,
                        "If you need it, set it with `tf.config` at the top of the program.",
                    )
                )
            elif code and (file.path, code) not in written:
                written.add((file.path, code))
                file.imports.after_tensorflow(code)
    return notes


def _drop_debuggers(facts: ProgramIndex, files: Files) -> Iterator[Finding]:
    """The wrapper goes with its Session."""
    for event in {event.expr: event for event in facts.events(actions.DEBUGGER)}.values():
        if not event.nodes:
            _delete_call(event, files)
            continue
        cause = "The debugger that wrapped the Session was left out."
        advice = "Call `tf.debugging.enable_check_numerics()` or `tf.config.run_functions_eagerly(True)` instead."
        yield Finding(event.visit.frame.path, event.visit.statement.lineno, "TFM310", cause, advice)


def _drop_keras_sessions(facts: ProgramIndex, files: Files) -> None:
    """A Session that only carried settings to Keras."""
    for event in facts.events(actions.KERAS_SESSION):
        if facts.runs or any(node.kind not in (Kind.SESSION, Kind.CONFIG, Kind.GRAPH) for node in facts.nodes):
            raise event.visit.blocked("TFM301", "Keras shares a Session with the program's own graph", event.expr)
        _delete_call(event, files)


def _delete_call(event: Event[Any], files: Files) -> None:
    statement = event.visit.statement
    if not isinstance(statement, ast.Expr) or statement.value is not event.expr or event.visit.callees:
        raise event.visit.blocked("TFM308", "this sets a Session up in the middle of other work", event.expr)
    files[event.visit.frame.path].delete(statement)


def _settings(expr: ast.AST, statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(expr, ast.Call):
        yield from ((keyword.arg or "**", keyword.value) for keyword in expr.keywords if keyword.arg not in _NESTING)
    elif isinstance(statement, ast.Assign):
        yield getattr(expr, "attr", "device_count"), statement.value


def _equivalent(file: File, name: str, value: ast.expr) -> str | None:
    """ "" where TensorFlow 2 does the same unasked, and None where there is no way."""
    try:
        setting = ast.literal_eval(value)
    except ValueError:
        return None
    if name == "allow_soft_placement":
        return ""
    if name in ("allow_growth", "log_device_placement", *_THREADS) and not setting:
        return ""
    if name == "allow_growth":
        return _GROWTH.format(tf=file.tf)
    if name == "log_device_placement":
        return f"{file.tf}.debugging.set_log_device_placement(True)"
    if name in _THREADS:
        return f"{file.tf}.config.threading.set_{name}({max(setting, 1)})"  # -1 meant the calling thread
    if name == "device_count" and setting == {"GPU": 0}:
        return f'{file.tf}.config.set_visible_devices([], "GPU")'
    return None
