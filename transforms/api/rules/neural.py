"""`tf.nn` functions that kept their name and changed their meaning, or that were small wrappers."""

import ast
from decimal import Decimal

from tfmigrate.analysis.tensorflow.names.source import Reference
from tfmigrate.transforms.api.rules.arithmetic import op_name
from tfmigrate.transforms.api.rules.registry import rule
from tfmigrate.transforms.api.signatures import refuse
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan


@rule("nn.dropout")
def dropout(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    keep = arguments.get("keep_prob")
    if keep is None or literal(keep) is None:
        arguments.drop("keep_prob")
        return "nn.dropout"
    arguments.pass_by_keyword("keep_prob")
    arguments.rename("keep_prob", "rate")
    if isinstance(value := literal(keep), int | float):
        plan.replace(keep, str(float(1 - Decimal(repr(float(value))))))
    elif isinstance(keep, ast.BinOp) and isinstance(keep.op, ast.Sub) and literal(keep.left) == 1:
        plan.replace(keep, "{0}", keep.right)
    else:
        plan.replace(keep, "1 - {0:atom}", keep)
    return "nn.dropout"


@rule("nn.softmax_cross_entropy_with_logits")
def cross_entropy(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    """TF1 let no gradient reach the labels."""
    labels = arguments.get("labels")
    constant = ("constant", "one_hot", "stop_gradient")
    if labels and op_name(plan.source, plan.source.definition(labels)) not in constant:
        plan.replace(labels, "{0}({1})", plan.spell("tensorflow.stop_gradient", reference), labels)
    return "nn.softmax_cross_entropy_with_logits"


@rule("nn.xw_plus_b", "nn.relu_layer")
def affine(plan: EditPlan, reference: Reference, arguments: Arguments) -> None:
    template = "{0}.nn.bias_add({0}.matmul({1}, {2}), {3}{4})"
    if reference.name.endswith("relu_layer"):
        template = "{0}.nn.relu({0}.nn.bias_add({0}.matmul({1}, {2}), {3}){4})"
    operands = [arguments.get(name) or "None" for name in ("x", "weights", "biases")]
    name = arguments.get("name")
    template = template.replace("{4}", ", name={4}" if name else "")
    plan.replace_call(reference, template, plan.spell("tensorflow", reference), *operands, name or "")


_SHARDED = {
    "nn.embedding_lookup": "params",
    "nn.embedding_lookup_sparse": "params",
    "nn.nce_loss": "weights",
    "nn.safe_embedding_lookup_sparse": "embedding_weights",
    "nn.sampled_softmax_loss": "weights",
}


@rule(*_SHARDED, mostly_unchanged=True)
def sharded_lookup(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    """TF1 dealt the rows of a sharded table out in turn by default; TF2 always splits it into blocks."""
    name = reference.name.removeprefix("tensorflow.")
    table = plan.source.definition(arguments.get(_SHARDED[name]))
    sharded = isinstance(table, ast.ListComp) or (isinstance(table, ast.List | ast.Tuple) and len(table.elts) != 1)
    default = "div" if "safe" in name else "mod"
    if sharded and literal(arguments.get("partition_strategy") or ast.Constant(default)) != "div":
        refuse(plan, reference, 'reads a table that is sharded by "mod"', "Join the shards into one variable.")
    arguments.drop("partition_strategy")
    return name


@rule("nn.dilation2d", "nn.erosion2d")
def morphology(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    arguments.add("data_format", '"NHWC"')
    return reference.name.removeprefix("tensorflow.")


@rule("nn.conv1d", mostly_unchanged=True)
def conv1d(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    if literal(arguments.get("data_format")) is None:
        arguments.drop("data_format")
    return "nn.conv1d"


@rule("image.sample_distorted_bounding_box")
def distorted_box(plan: EditPlan, reference: Reference, arguments: Arguments) -> str:
    """TF2 derives the second seed from the first."""
    arguments.drop("seed2")
    return "image.sample_distorted_bounding_box"


@rule("nn.ctc_beam_search_decoder")
def beam_search(plan: EditPlan, reference: Reference, arguments: Arguments) -> str | None:
    """The decoder of TF2 never merges repeated labels."""
    if literal(arguments.get("merge_repeated")) is not False:
        plan.respell(reference, f"{SUPPORT}.ctc.ctc_beam_search_decoder")
        return None
    arguments.drop("merge_repeated")
    return "nn.ctc_beam_search_decoder"
