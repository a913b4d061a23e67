"""NetworkX now gives arrays, on which `*` and `sum` mean something else, and sparse matrices have changed."""

import ast

from tfmigrate.analysis.tensorflow.names.source import Reference, package_of
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan
from tfmigrate.transforms.libraries.moved_names import spell_member
from tfmigrate.transforms.libraries.origins import last_name, origins_of

# The type that each function of NetworkX gave. Those of the first table are gone, so their callers are old.
_GONE = {"adj_matrix": "csr", "to_scipy_sparse_matrix": "csr", "to_numpy_matrix": ""}
_CHANGED = {
    "adjacency_matrix": "csr",
    "bethe_hessian_matrix": "csr",
    "biadjacency_matrix": "csr",
    "incidence_matrix": "csc",
    "laplacian_matrix": "csr",
    "normalized_laplacian_matrix": "csr",
    "directed_laplacian_matrix": "",
    "google_matrix": "",
    "modularity_matrix": "",
}


def migrate(plan: EditPlan) -> None:
    source = plan.source
    formats = _GONE | _CHANGED if plan.assume_tf1 else _GONE
    for reference in source.references.values() if source.uses("networkx") else ():
        name = reference.spelled.rpartition(".")[2]
        if reference.call and package_of(reference.spelled) == "networkx" and name in formats:
            _as_matrix(plan, reference, reference.call, formats[name])
    if source.uses("scipy", "networkx"):
        _dense_forms(plan)
    if plan.assume_tf1 and any(node.attr in ("row", "col") for node in source.nodes(ast.Attribute)):
        _order_of_entries(plan)


def _order_of_entries(plan: EditPlan) -> None:
    """It shows in `row` and `col`, and TensorFlow's sparse operations depend on it."""
    conversions: dict[ast.Call, None] = {}
    for call in plan.source.method_calls("astype", "sum_duplicates"):
        assert isinstance(call.func, ast.Attribute)
        made = [origin for origin in origins_of(plan.source).of(call.func.value) if isinstance(origin, ast.Call)]
        is_plain = not call.keywords and len(call.args) == (call.func.attr == "astype")
        if is_plain and any(last_name(origin) in ("tocoo", "coo_matrix") for origin in made):
            conversions |= dict.fromkeys(origin for origin in made if last_name(origin) == "tocoo")
            conversions[call] = None
    for call in conversions:
        if call.func not in plan.source.references and (last_name(call) != "tocoo" or not (call.args or call.keywords)):
            plan.method_to_function(call, plan.spell(f"{SUPPORT}.old_scipy.{last_name(call)}", call))


def _as_matrix(plan: EditPlan, reference: Reference, call: ast.Call, usual: str) -> None:
    given = Arguments(call, ("G", "nodelist", "dtype", "weight", "format")).get("format")
    kind = literal(given) if given else usual
    target = f"scipy.sparse.{kind}_matrix" if kind else "numpy.asmatrix"
    if isinstance(kind, str) and last_name(plan.source.parents[call]) != target.rpartition(".")[2]:
        plan.replace(
            call, "{0}({1})", spell_member(plan, target, reference) if kind else plan.spell(target, call), call
        )


def _dense_forms(plan: EditPlan) -> None:
    uses = [node for node in plan.source.nodes(ast.Attribute) if node.attr == "A"]
    is_own = any(not isinstance(use.ctx, ast.Load) for use in uses)
    for use in uses:
        is_made_here = isinstance(use.value, ast.Call | ast.BinOp)
        is_plain = ast.unparse(use.value) != "self" and use not in plan.source.references
        if is_plain and (is_made_here or not is_own) and last_name(use.value) not in ("todense", "sum", "mean"):
            plan.replace(use, "{0}({1})", plan.spell(f"{SUPPORT}.old_scipy.dense", use), use.value)
