"""Traps in the data that TF2 code trains on. Each is a note, with a fix where one is safe."""

import ast

from tfmigrate.analysis.python.names import dotted
from tfmigrate.analysis.tensorflow.names.source import Source
from tfmigrate.transforms.api.keras.keras_values import kind_of
from tfmigrate.transforms.api.traps import trap_fixes
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.plan import EditPlan

_DATASET = "tensorflow.data.Dataset"
_FROM_VALUES = (f"{_DATASET}.from_tensor_slices", f"{_DATASET}.from_tensors")
_KEEPS_LENGTH = ("cache", "enumerate", "map", "prefetch", "shuffle")


def migrate(plan: EditPlan) -> None:
    _python_objects(plan)
    _empty_datasets(plan)
    _document_count(plan)
    _missing_targets(plan)


def _python_objects(plan: EditPlan) -> None:
    source = plan.source
    for call in (r.call for r in source.references.values() if r.call and r.name in _FROM_VALUES and r.call.args):
        value = source.definition(call.args[0])
        items = [value.elt] if isinstance(value, ast.ListComp) else getattr(value, "elts", [value])
        if objects := [item for item in items if isinstance(item, ast.Call) and _is_python_object(source, item)]:
            cause = "A dataset holds only tensors, and this one is given Python objects"
            fixed = trap_fixes.spell_paths(plan, call, objects)
            plan.report(call, "TFM505", cause, fixed or "Pass their fields or their indices, with paths as `str`.")


def _is_python_object(source: Source, node: ast.Call) -> bool:
    own = source.definition(node.func)
    is_plain_class = isinstance(own, ast.ClassDef) and all(dotted(base) == "object" for base in own.bases)
    return is_plain_class or source.callee(node) == "pathlib.Path"


def _empty_datasets(plan: EditPlan) -> None:
    for call in plan.source.method_calls("batch", "skip", "take"):
        assert isinstance(call.func, ast.Attribute)
        if _length(plan.source, call) == 0 and _length(plan.source, call.func.value):
            advice = "Check its argument against the number of items. `fit` on an empty dataset trains nothing."
            plan.report(call, "TFM507", f"After this `{call.func.attr}` the dataset is empty", advice)


def _length(source: Source, node: ast.AST | None) -> int | None:
    """The number of items in a dataset, where the text fixes it."""
    node = _latest_value(source, node)
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute):
        return None
    first = source.definition(node.args[0]) if node.args else None
    count = number if isinstance(number := literal(first), int) and number >= 0 else None
    if source.callee(node) == f"{_DATASET}.range":
        return count if len(node.args) == 1 else None
    if source.callee(node) == f"{_DATASET}.from_tensor_slices":
        written_out = node.args and first is node.args[0]
        return (
            len(first.elts) if isinstance(first, ast.List) and written_out and "*" not in ast.unparse(first) else None
        )
    before = _length(source, node.func.value)
    if before is None or node.func.attr in _KEEPS_LENGTH:
        return before
    if count is None:
        return None
    if node.func.attr == "batch" and count:
        drops = literal(Arguments(node, ("batch_size", "drop_remainder")).get("drop_remainder")) is True
        return before // count if drops else -(-before // count)
    return {"take": min(before, count), "skip": max(before - count, 0)}.get(node.func.attr)


def _latest_value(source: Source, node: ast.AST | None) -> ast.AST | None:
    """For a name that one block assigns in sequence, the value that it has at this use."""
    if not isinstance(node, ast.Name):
        return node
    statements = [source.parents[store] for store in source.stores(node.id, node)]
    block = source.parents[source.statement_of(node)]
    if not all(isinstance(s, ast.Assign) and source.parents[s] is block is source.scope_of(node) for s in statements):
        return None
    earlier = [s for s in statements if isinstance(s, ast.Assign) and (s.end_lineno or 0) < node.lineno]
    return max(earlier, key=lambda statement: statement.lineno).value if earlier else None


def _document_count(plan: EditPlan) -> None:
    """Fitted on a list of one text, a tokenizer counts one document, not its characters."""
    source = plan.source
    fits = source.method_calls("fit_on_texts")
    if len(fits) != 1 or not isinstance(texts := next(iter(fits[0].args), None), ast.List) or len(texts.elts) != 1:
        return
    tokenizer = dotted(fits[0].func.value) if isinstance(fits[0].func, ast.Attribute) else None
    for attribute in source.nodes(ast.Attribute):
        if attribute.attr == "document_count" and dotted(attribute.value) == tokenizer:
            cause = "`document_count` is 1 after fitting on one text, so a share of it is an empty dataset"
            plan.report(attribute, "TFM507", cause, "Use the length of the encoded text.")


def _missing_targets(plan: EditPlan) -> None:
    source = plan.source
    compiled = {}
    for call in source.method_calls("compile"):
        loss = Arguments(call, ("optimizer", "loss")).get("loss")
        assert isinstance(call.func, ast.Attribute)
        compiled[dotted(call.func.value)] = literal(loss) if loss else None
    fits = source.method_calls("fit", "fit_generator")
    for call in fits:
        assert isinstance(call.func, ast.Attribute)
        batches = _batches(source, Arguments(call, ("x",)).get("x", "generator"))
        has_loss = compiled.get(dotted(call.func.value)) is not None and not _has_own_step(source)
        if batches and all(_is_empty_target(b) or (has_loss and _is_only_input(source, b)) for b in batches):
            advice = (
                "Yield `(x, x)` for an autoencoder. Or yield `x` alone, compile without a loss and call "
                "`self.add_loss(...)` in the model; or take the loss under a `tf.GradientTape` in your own step."
            )
            model = dotted(call.func.value)
            if model in compiled and compiled[model] is None and len(fits) == 1 and not _has_own_step(source):
                advice = trap_fixes.drop_targets(plan, batches)
            plan.report(call, "TFM508", "This `Sequence` yields no targets, so `fit` raises", advice)


def _has_own_step(source: Source) -> bool:
    return any(function.name in ("train_step", "compute_loss") for function in source.nodes(ast.FunctionDef))


def _batches(source: Source, data: ast.expr | None) -> list[ast.expr]:
    """What the `__getitem__` of the file's own Sequence class returns."""
    made = source.definition(data)
    sequence = source.definition(made.func) if isinstance(made, ast.Call) else None
    if not isinstance(sequence, ast.ClassDef) or kind_of(source, sequence) != "sequence":
        return []
    getters = [node for node in sequence.body if isinstance(node, ast.FunctionDef) and node.name == "__getitem__"]
    return [node.value for node in source.nodes(ast.Return) if node.value and source.scope_of(node) in getters]


def _is_empty_target(batch: ast.expr) -> bool:
    return isinstance(batch, ast.Tuple) and len(batch.elts) == 2 and ast.unparse(batch.elts[1]) in ("None", "[]")


def _is_only_input(source: Source, batch: ast.expr) -> bool:
    value = source.definition(batch)
    if isinstance(value, ast.Tuple):
        return len(value.elts) == 1
    is_slice = isinstance(value, ast.Subscript) and isinstance(value.slice, ast.Slice)
    return is_slice or source.callee(value).startswith("numpy.")
