"""The abilities that run through several definitions, and that a copy has only if its project can reach them.

A support module asks for one through a constant that is true, or by calling `active_store`. A copy has the answer in
its place, and so only the branches for that answer.
"""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from tfmigrate.core.walking import walk
from tfmigrate.project.text import split_lines
from tfmigrate.transforms.bundling import folding
from tfmigrate.transforms.bundling.usage import Usage
from tfmigrate.transforms.support_sources import module_files, parsed

_LEFT_OUT = "# Left out: "
_HANDED_TO_GRAPHS = """
    add_to_collection add_to_collections clear_collection collect collection current_scope get name_scope
    regularize scope
"""
_STORE_CALL = re.compile(r"\(store := active_store\(\)\)|(?<!def )active_store\(\)")


@dataclass(frozen=True)
class Feature:
    # As the copy's reader sees it.
    title: str
    # What stands in the source.
    flag: str
    # From the project's own usage, and the names that each module would have with every feature.
    is_needed: Callable[[Usage, Mapping[str, set[str]]], bool]
    # These go with it, named or not.
    methods: tuple[str, ...] = ()


def _runs_loops(names: Mapping[str, set[str]]) -> bool:
    """TensorFlow's own training loops get the weights, and may use them in any way."""
    return bool(names.get("runners") or names.get("trace_loops"))


def _has_blocks(project: Usage, names: Mapping[str, set[str]]) -> bool:
    is_lent = project.has_name("<runner>") or not {"TestCase", "switching_to"}.isdisjoint(names.get("trace", ()))
    return is_lent or _runs_loops(names) or project.has_name("<blocks>") or project.has_name(".as_default")


def _has_eager_store(project: Usage, names: Mapping[str, set[str]]) -> bool:
    """A project that only builds graphs hands the store's work to them."""
    is_direct = any(_needs_store(path[0]) for path in project.paths if path[0] in module_files())
    return is_direct or project.has_name("<eager>") or not names.get("graph_store") or bool(names.get("calls"))


def _needs_store(module: str) -> bool:
    """For a module that a program imports itself. Those for graphs hand the store over as they are imported."""
    waiting, seen = [module] if not parsed(module).is_for_graphs and module != "stand_ins" else [], set()
    while waiting:
        seen.add(each := waiting.pop())
        waiting += {origin for origin, _ in parsed(each).imported.values()} - seen
    return "weight_store" in seen


STORE = Feature("the weight store", "_store(", lambda _, names: bool(names.get("weight_store")))
# The caller knows whether the project requires tf-keras.
SUBSTITUTES = Feature("substitutes for tf-keras", "_MAY_LACK_TF_KERAS", lambda *_: False)
FEATURES = (
    STORE,
    SUBSTITUTES,
    Feature(
        "variables outside a graph",
        "_WITH_EAGER_STORE",
        _has_eager_store,
        tuple(f"WeightStore.{method}" for method in _HANDED_TO_GRAPHS.split()),
    ),
    Feature(
        "default weights",
        "_WITH_BLOCKS",
        _has_blocks,
        ("Weights.as_default", "Weights.__enter__", "Weights.__exit__"),
    ),
    Feature(
        "exports",
        "_WITH_EXPORTS",
        lambda project, _: project.has_name("<exports>") or project.has_name(".get_concrete_function"),
        ("Step.get_concrete_function",),
    ),
    Feature(
        "queues",
        "_WITH_QUEUES",
        lambda project, names: project.has_name("<queues>") or _runs_loops(names) or bool(names.get("slim_data")),
        ("Runner.make_callable", "Store.close_queues"),
    ),
    Feature("switching of records", "_WITH_SWITCHING", lambda _, names: "switching_to" in names.get("trace", ())),
    Feature(
        "methods under `direct`",
        "_WITH_DIRECT_METHODS",
        lambda project, _: project.has_name("<direct>"),
        ("direct.__set_name__", "direct.__get__"),
    ),
)
OF_METHOD = {method: feature for feature in FEATURES for method in feature.methods}


def asked_in(text: str) -> frozenset[Feature]:
    return frozenset(feature for feature in FEATURES if feature.flag in text)


def answered(text: str, absent: frozenset[Feature]) -> str:
    """`text` is one function at the left margin. Where an answer does not fold, the question stays."""
    for feature in (each for each in FEATURES if each.flag in text):
        if feature is not STORE:
            text = folding.without(text, feature.flag, ast.Constant(feature not in absent)) or text
        elif feature in absent:
            plain = re.sub(r"(?m)^ *store = store\n", "", _STORE_CALL.sub("store", text))
            text = _ended(folding.without(plain, "store", ast.Constant(None)) or text)
    return text


def _ended(text: str) -> str:
    """Without the store, `required_store` raises, and the rest of its branch is out of reach."""
    lines = split_lines(text)
    branches = (node.body for node in walk(ast.parse(text)) if isinstance(node, ast.If))
    for first, *rest in sorted(branches, key=lambda branch: -branch[0].lineno):
        if rest and lines[first.lineno - 1].lstrip().startswith("store = required_store("):
            lines[first.lineno - 1] = lines[first.lineno - 1].replace("store = ", "", 1)
            del lines[first.end_lineno : rest[-1].end_lineno]
    return "".join(lines)


def note(absent: Iterable[Feature]) -> str:
    """For the top of a module."""
    titles = sorted(feature.title for feature in absent)
    return f"{_LEFT_OUT}{', '.join(titles)}.\n" if titles else ""


def noted(text: str) -> set[Feature]:
    """Those that a module of a copy says it leaves out."""
    found = re.search(rf"(?m)^{_LEFT_OUT}(.*)\.\r?$", text)
    return {feature for feature in FEATURES if found and feature.title in found[1].split(", ")}
