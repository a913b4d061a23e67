"""With a global seed, the random ops in different branches and loop bodies would all draw the same values."""

import ast
import re

from tfmigrate.analysis.tensorflow.domain.values import Node
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.transforms.editing.program_files import Files

_SEEDING = re.compile(r"(random\.)?set_random_seed")
_OWN_GRAPH = re.compile(r"cond|case|while_loop|map_fn|scan|foldl|foldr|.*(dynamic|raw)_rnn")
# Each with the position of its `seed`.
_DRAWING = {
    re.compile(r"nn\.dropout"): 3,
    re.compile(r"random[._](normal|uniform)|(random\.)?truncated_normal"): 4,
    re.compile(r"(random\.)?multinomial"): 2,
}


def _is_nested(node: Node) -> bool:
    callers = list(node.visit.ancestors())[1:]
    return any(_OWN_GRAPH.fullmatch(made.op) for outer in callers for made in outer.made)


def separate_draws(facts: ProgramIndex, files: Files) -> None:
    calls = {expr for visit in facts.visits for expr in visit.values if type(expr) is ast.Call}
    if not any(_SEEDING.fullmatch(facts.callee(call)) for call in calls):
        return
    starts = {
        start for node in facts.nodes if node.op.endswith("ariable") for n in node.inputs for start in n.upstream()
    }
    for node in {node.expr: node for node in facts.nodes if node not in starts and _is_nested(node)}.values():
        call = node.expr
        position = next((index for name, index in _DRAWING.items() if name.fullmatch(facts.callee(call))), None)
        if position and isinstance(call, ast.Call) and len(call.args) <= position:
            file = files[node.visit.frame.path]
            if all(keyword.arg not in ("seed", None) for keyword in call.keywords):
                file.change_arguments(call, add=[f"seed={file.imports.support('seeds.distinct')}()"])
