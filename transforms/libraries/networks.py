"""What graphs lost with NetworkX 2 and 2.4. Their views and iterators were lists and dictionaries."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.source import package_of
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.origins import last_name, name_of, origins_of

WORDS = (".node[", "G.n", "G.e")
_GRAPH_NAME = re.compile(r"(?i)(?:\w+_)?(?:g\d?|\w*graph)")
_RENAMED = {"adjacency_iter": "adjacency", "degree_iter": "degree", "neighbors_iter": "neighbors"}
_RENAMED |= {"edges_iter": "edges", "nodes_iter": "nodes"}
_NOW_FUNCTIONS = ("nodes_with_selfloops", "number_of_selfloops", "selfloop_edges")
_ITERATORS = ("neighbors", "predecessors", "successors")
_TAKE_AN_ITERATOR = ("enumerate", "iter", "list", "next", "set", "sorted", "sum", "tuple", "zip")
_NEED_A_LIST = ("array", "choice", "permutation", "shuffle")


def migrate(plan: EditPlan) -> None:
    source = plan.source
    is_imported = source.uses("networkx")

    def is_made_here(node: ast.expr) -> bool:
        return any(package_of(source.callee(origin)) == "networkx" for origin in origins_of(source).of(node))

    def is_graph(node: ast.expr) -> bool:
        """A file that is handed a graph calls it `G`."""
        is_named = name_of(node) == "G" or (is_imported and bool(_GRAPH_NAME.fullmatch(name_of(node))))
        return is_named or (is_imported and is_made_here(node))

    for node in source.nodes(ast.Attribute):
        if node.attr in ("node", "edge") and node not in source.references and is_graph(node.value):
            user = source.parents[node]
            # TensorFlow's `GraphDef` has a `node` too.
            is_sure = is_made_here(node.value) or (is_imported and name_of(node.value) == "G")
            if isinstance(user, ast.Subscript) and (is_sure or isinstance(source.parents[user], ast.Subscript)):
                plan.rename_attribute(node, "nodes" if node.attr == "node" else "adj")
    for call in source.method_calls(*_RENAMED, *_NOW_FUNCTIONS, *_ITERATORS, "degree", "edges", "nodes"):
        if isinstance(call.func, ast.Attribute) and is_graph(call.func.value):
            _method(plan, call, call.func)


def _method(plan: EditPlan, call: ast.Call, method: ast.Attribute) -> None:
    user = plan.source.parents[call]
    if method.attr in _RENAMED:
        plan.rename_attribute(method, _RENAMED[method.attr])
    elif method.attr in _NOW_FUNCTIONS:
        plan.method_to_function(call, plan.spell(f"networkx.{method.attr}", call))
        if method.attr != "number_of_selfloops":
            plan.replace(call, "list({0})", call)
    elif method.attr == "degree":
        if name_of(user) in ("items", "keys", "values"):
            plan.replace(call, "dict({0})", call)
    elif method.attr in _ITERATORS:
        is_walked = isinstance(user, ast.For | ast.comprehension | ast.Compare) or last_name(user) in _TAKE_AN_ITERATOR
        if plan.assume_tf1 and not is_walked:
            plan.replace(call, "list({0})", call)
    elif isinstance(user, ast.BinOp) and isinstance(user.op, ast.Add) or last_name(user) in _NEED_A_LIST:
        plan.replace(call, "list({0})", call)
