"""What becomes of a use of a name that current TensorFlow lacks even in `compat.v1`."""

import ast
import re

from tfmigrate.analysis.tensorflow.names.meaning import is_guarded, is_optional, relative
from tfmigrate.analysis.tensorflow.names.source import Reference, Source
from tfmigrate.core.findings import Status
from tfmigrate.transforms.api.advice import advice_for
from tfmigrate.transforms.api.signatures import report_never_worked
from tfmigrate.transforms.editing.arguments import literal
from tfmigrate.transforms.editing.imports import SUPPORT
from tfmigrate.transforms.editing.plan import EditPlan

_RAISER = f"{SUPPORT}.ops.removed"
# TensorFlow 0.x had these, so a program may well reach them.
_ONLY_IN_TENSORFLOW_0 = re.compile(
    r"audio_summary|batch_(i?fft|self_adjoint_eig|svd)|ops\.|nn\.(deconv2d|state_saving_rnn|rnn_cell\.)"
)
_NEVER_THERE = "TF 1.15 does not have it either. Bring this line up to TF 1.15 first."


def report(plan: EditPlan, node: ast.AST, name: str, status: Status) -> None:
    plan.report(node, "TFM203", f"`tf.{name}` is gone from TensorFlow", advice_for(name) or _NEVER_THERE, status)


def report_removed(plan: EditPlan, reference: Reference, status: Status = Status.MANUAL) -> None:
    name = relative(reference.name)
    if not advice_for(name):
        if is_guarded(plan.source, reference.node):
            return
        is_typo = (plan.assume_tf1 or reference.through_compat) and not _ONLY_IN_TENSORFLOW_0.match(name)
        if is_typo and report_never_worked(plan, reference, "is not in TF 1.15 either"):
            return
    report(plan, reference.node, name, status)


def raises_at_once(reference: Reference) -> bool:
    """False for a class or function that is only stored or subclassed here."""
    return bool(reference.call) or reference.name.rpartition(".")[2].isupper()


def fence_off(plan: EditPlan, reference: Reference) -> bool:
    """In a branch that only some settings reach, the name becomes a call that raises, and the rest can be native."""
    name, node = relative(reference.name), reference.node
    is_read = isinstance(getattr(node, "ctx", None), ast.Load)
    if not advice_for(name) or not is_read or is_guarded(plan.source, node) or not is_optional(plan.source, node):
        return False
    plan.substitute(reference, raiser(plan, name, reference))
    report(plan, node, name, Status.PARTIAL)
    return True


def raiser(plan: EditPlan, name: str, near: Reference | ast.AST) -> str:
    return f'{plan.spell(_RAISER, near)}("tf.{name}")'


def raisers(source: Source) -> dict[Reference, str]:
    """The calls that an earlier rewrite put in place of such names, each with its name."""
    calls = (r for r in source.references.values() if re.search(rf"\b{SUPPORT}\d*\.ops\.(removed|gone)$", r.spelled))
    return {r: relative(str(literal(r.call.args[0], ""))) for r in calls if r.call and r.call.args}


def report_fenced(plan: EditPlan, status: Status = Status.PARTIAL) -> None:
    """A program keeps its findings for as long as it has such calls."""
    for reference, name in raisers(plan.source).items():
        report(plan, reference.node, name, status)
