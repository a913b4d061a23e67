"""With a global seed, the random ops in different steps, branches and loop bodies would all draw the same values."""

import ast
import re
from itertools import combinations

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Node, upstream
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.transforms.editing.program_files import Files
from tfmigrate.transforms.native.planning.routines import Step

_OWN_GRAPH = re.compile(r"cond|case|while_loop|map_fn|scan|foldl|foldr|.*(dynamic|raw)_rnn")
_SEPARATES_ITSELF = re.compile(r"^layers\.dropout|DropoutWrapper")
# Each with the position of its `seed`.
_DRAWING = {
    re.compile(r"nn\.dropout"): 3,
    re.compile(r"random[._](normal|uniform)|(random\.)?truncated_normal"): 4,
    re.compile(r"(random\.)?multinomial"): 2,
}


def _is_nested(node: Node) -> bool:
    callers = list(node.visit.ancestors())[1:]
    return any(_OWN_GRAPH.fullmatch(made.op) for outer in callers for made in outer.made)


def needs_a_stream(step: Step, facts: ProgramIndex) -> bool:
    computed = upstream(node for leaf in step.leaves for node in leaf.nodes)
    return bool(facts.events(actions.SEED)) and any(node.facts.draws for node in computed)


def restart_streams(facts: ProgramIndex, files: Files) -> None:
    """A new graph with the same seed drew the same numbers."""
    seeds = facts.events(actions.SEED)
    pairs = combinations(seeds, 2)
    is_repeated = any(a.visit.trace is b.visit.trace and not a.visit.excludes(b.visit) for a, b in pairs)
    if is_repeated and any(node.facts.draws for node in facts.fetched if node in facts.deferred):
        for call, event in {event.expr: event for event in seeds}.items():
            file = files[event.visit.frame.path]
            if not isinstance(call, ast.Call) or not facts.callee(call):
                raise event.visit.blocked("TFM314", "the seed is set more than once", call)
            file.substitute(call.func, file.imports.support("seeds.restart"))


def separate_draws(facts: ProgramIndex, files: Files) -> None:
    nested = (node for node in facts.fetched if node.facts.draws and _is_nested(node))
    for node in {node.expr: node for node in nested}.values() if facts.events(actions.SEED) else ():
        call, file = node.expr, files[node.visit.frame.path]
        position = next((index for name, index in _DRAWING.items() if name.fullmatch(facts.callee(call))), 0)
        if (
            isinstance(call, ast.Call)
            and len(call.args) <= position > 0
            and all(k.arg not in ("seed", None) for k in call.keywords)
        ):
            file.change_arguments(call, add=[f"seed={file.imports.support('seeds.distinct')}()"])
        elif not _SEPARATES_ITSELF.search(node.op):
            cause = "with a seed, this would draw the same numbers as an op outside its branch or loop"
            raise node.visit.blocked("TFM314", cause, call, "Draw the numbers outside, and pass them in.")
