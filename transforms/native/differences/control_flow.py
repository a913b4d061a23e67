"""What TensorFlow 2's conditionals and loops do otherwise, where only the analysis can tell."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import Container, Items, Kind, Node, Value, options, upstream
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex, argument
from tfmigrate.transforms.editing.program_files import Files

_LOOPS = ("while_loop", "map_fn", "scan", "foldl", "foldr", "nn.dynamic_rnn", "nn.raw_rnn")
_LOOKUPS = ("gather", "nn.embedding_lookup")
# For these, a row without a gradient is the same as a row with a gradient of zero.
_INDIFFERENT = (".GradientDescentOptimizer", ".AdagradOptimizer", ".AdamOptimizer")
# The argument that kept a list of one whole.
_SWITCHES = {"cond": (3, "strict"), "while_loop": (9, "return_same_structure")}


def refuse_dense_lookups(facts: ProgramIndex) -> None:
    """Rows that a loop looked up had a sparse gradient. It is dense now, so momentum would move the other rows too."""
    if all(node.op.endswith(_INDIFFERENT) for node in facts.of_kind(Kind.OPTIMIZER)):
        return
    trained = upstream(node for node in facts.nodes if node.op in ("minimize", "compute_gradients", "gradients"))
    for lookup in (node for node in trained if node.op in _LOOKUPS):
        table = next(iter(lookup.inputs), None)
        if not table or table.kind is not Kind.VARIABLE or table.facts.trainable is False:
            continue
        users = (node for node in trained if table in node.inputs and node.kind is Kind.TENSOR)
        is_sparse = all(node.op in (*_LOOKUPS, "compute_gradients", "gradients") for node in users)
        if is_sparse and facts.callback_around(lookup.visit, _LOOPS):
            cause = "this looks rows up inside a loop, and the optimizer would now change the other rows as well"
            raise lookup.visit.blocked("TFM306", cause, lookup.expr, advice="Look the rows up before the loop.")


def unwrap_single_results(facts: ProgramIndex, files: Files) -> None:
    """A list of one gave its item."""
    made = (node for node in facts.of_kind(Kind.TENSOR) if node.op in _SWITCHES and facts.callee(node.expr) == node.op)
    for call, node in {node.expr: node for node in made}.items():
        assert isinstance(call, ast.Call)
        index, switch = _SWITCHES[node.op]
        results = [result for twin in facts.made_at[call] if twin.op == node.op for result in _results(twin, call)]
        singles = [_is_single(option) for result in results for option in options(result)]
        if argument(call, index, switch) or not any(singles):
            continue
        if not all(singles):
            raise node.visit.blocked(
                "TFM306",
                "this gives a list of one only at times, which was unwrapped",
                call,
                advice="Return a list of one always, or never.",
            )
        file = files[node.visit.frame.path]
        file.change_arguments(call, add=[f"{switch}=True"])
        file.replace(call, "{0}[0]", call)


def _results(node: Node, call: ast.Call) -> list[Value]:
    if node.op == "cond":
        return list(node.visit.memo.get(("results", call), ()))
    start = argument(call, 2, "loop_vars")
    return [node.visit.values[start]] if start in node.visit.values else []


def _is_single(value: Value) -> bool:
    content = value.content if isinstance(value, Container) else None
    return isinstance(content, Items) and len(content.known) == 1 and content.rest is None
