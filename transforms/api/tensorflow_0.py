"""Brings code for TensorFlow 0.x up to 1.15, which is what every other rule reads. No line moves."""

import ast
import re

import libcst as cst

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.meaning import is_guarded, relative, written_for_tf1, written_for_tf2
from tfmigrate.analysis.tensorflow.names.source import Reference, Source, source_of
from tfmigrate.core.findings import Status
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.importer import is_root
from tfmigrate.transforms.editing.plan import EditPlan, Rewritten

_BATCHED = """
    cholesky cholesky_solve matrix_band_part matrix_determinant matrix_diag matrix_diag_part matrix_inverse
    matrix_set_diag matrix_solve matrix_solve_ls matrix_transpose matrix_triangular_solve matmul
"""
RENAMED = {
    **{f"batch_{name}": name for name in _BATCHED.split()},
    **{f"{kind}_summary": f"summary.{kind}" for kind in ("histogram", "image", "merge", "scalar")},
    "complex_abs": "abs",
    "concat_v2": "concat",
    "image.per_image_whitening": "image.per_image_standardization",
    "inv": "reciprocal",
    "listdiff": "setdiff1d",
    "merge_all_summaries": "summary.merge_all",
    "mul": "multiply",
    "neg": "negative",
    "nn.bidirectional_rnn": "nn.static_bidirectional_rnn",
    "nn.rnn": "nn.static_rnn",
    "nn.seq2seq": "contrib.legacy_seq2seq",
    "pack": "stack",
    "select": "where",
    "sub": "subtract",
    "train.SummaryWriter": "summary.FileWriter",
    "unpack": "unstack",
}
_KEYWORDS = {
    "batch_matmul": {"x": "a", "y": "b", "adj_x": "adjoint_a", "adj_y": "adjoint_b"},
    "concat": {"concat_dim": "axis"},
    "histogram_summary": {"tag": "name"},
    "image_summary": {"tag": "name", "max_images": "max_outputs"},
    "scalar_summary": {"tags": "name", "values": "tensor"},
    "nn.sigmoid_cross_entropy_with_logits": {"targets": "labels"},
    "select": {"t": "x", "e": "y"},
    "split": {"split_dim": "axis", "num_split": "num_or_size_splits"},
}
_CROSS_ENTROPIES = tuple(f"nn.{kind}_cross_entropy_with_logits" for kind in ("sigmoid", "softmax", "sparse_softmax"))
_HINT = re.compile(
    rf"\.(?:{'|'.join(map(re.escape, RENAMED))})\b|\.(?:concat|split)\(\s*(?:-?\d|\w+\s*,\s*\[)|concat_dim|split_dim"
    r"|_cross_entropy_with_logits\((?!\s*(?:labels|logits)\s*=)|\btargets\s*=\s*\w+\)"
)


def upgraded(path: str, text: str, tree: ast.Module) -> Rewritten:
    """Touches only what TF 1.15 rejects, and not where the author already allows for either version."""
    if "tensorflow" not in text or not _HINT.search(text):
        return Rewritten(text, [])
    plan = EditPlan(path, source_of(tree), assume_tf1=True, imported=True)
    uses = [r for r in plan.source.references.values() if is_root(r.binding) and not is_guarded(plan.source, r.node)]
    old = [reference for reference in uses if _upgrade(plan, reference)]
    if old:
        cause = f"`{ast.unparse(old[0].node)}` is written for TensorFlow 0.x, and is read as its TF 1.15 form"
        plan.report(old[0].node, "TFM209", cause, "Nothing compares this with TensorFlow 0.x, so check the results.")
        for reference in uses:
            if reference.call and reference not in old and _may_be_old(relative(reference.spelled), reference.call):
                cause = f"`{ast.unparse(reference.node)}` took other arguments in TensorFlow 0.x, which this file uses"
                plan.report(reference.node, "TFM209", cause, "Pass TF 1.15's arguments by keyword.", Status.MANUAL)
    return plan.apply(text)


def _upgrade(plan: EditPlan, reference: Reference) -> bool:
    name, call = relative(reference.spelled), reference.call
    if renamed := catalog.longest_prefix(name, RENAMED):
        plan.substitute(reference, f"{reference.binding.local}.{RENAMED[renamed]}{name.removeprefix(renamed)}")
    if not call:
        return bool(renamed)
    arguments = plan.arguments(call, ("logits", "labels", "name") if name in _CROSS_ENTROPIES else ())
    for old, new in _KEYWORDS.get(name, {}).items():
        arguments.rename(old, new)
    if name in _CROSS_ENTROPIES and arguments.complete and _puts_logits_first(plan.source, call):
        arguments.pass_by_keyword("logits")
    last = {"concat": 1, "split": 2}.get(name, len(call.args))
    swapped = last < len(call.args) and (_is_axis(call.args[0]) or _is_list(call.args[last]) and name == "concat")
    if swapped:
        plan.edit(call, lambda old: old.with_changes(args=_with_values_swapped(list(old.args), last)))
    return bool(renamed) or swapped or arguments.changed


def _puts_logits_first(source: Source, call: ast.Call) -> bool:
    """TF1 took no positional arguments here, and TF2 takes the labels first."""
    if len(call.args) < 2 or literal(call.args[0]) is None or not written_for_tf1(source) or written_for_tf2(source):
        return False
    first, second = (ast.unparse(argument).lower() for argument in call.args[:2])
    return "label" not in first and "logit" not in second


def _with_values_swapped(arguments: list[cst.Arg], other: int) -> list[cst.Arg]:
    first, second = arguments[0], arguments[other]
    arguments[0], arguments[other] = first.with_changes(value=second.value), second.with_changes(value=first.value)
    return arguments


def _is_axis(node: ast.expr) -> bool:
    return isinstance(literal(node.operand if isinstance(node, ast.UnaryOp) else node), int)


def _is_list(node: ast.expr) -> bool:
    if isinstance(node, ast.List | ast.Tuple):
        return not all(map(_is_axis, node.elts))
    return isinstance(node, ast.ListComp)


def _may_be_old(name: str, call: ast.Call) -> bool:
    """Whether both versions take such a call, and read it differently."""
    match name, call.args:
        case ("concat", [first, second, *_]):
            return not (_is_list(first) or _is_axis(second))
        case ("split", [_, _, third, *_]):
            return not _is_axis(third)
        case ("reverse", [_, ast.List(elts=[ast.Constant(value=bool()), *_]), *_]):
            return True
        case ("nn.nce_loss" | "nn.sampled_softmax_loss", [_, _, _, *_]):
            return True
    return name == "nn.weighted_cross_entropy_with_logits" and bool(call.args)
