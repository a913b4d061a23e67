"""An `if` that imports one name from TensorFlow or from elsewhere. The uses must stay, so only the import changes."""

from tfmigrate.analysis.tensorflow.names.meaning import relative
from tfmigrate.analysis.tensorflow.names.source import Binding
from tfmigrate.analysis.tensorflow.names.spellings import public_name
from tfmigrate.core.findings import Status
from tfmigrate.transforms.api import gone_names
from tfmigrate.transforms.api.tf1_names import Way, fate_of
from tfmigrate.transforms.editing.blocks import lines, with_comments_of
from tfmigrate.transforms.editing.plan import EditPlan


def make_native(plan: EditPlan) -> None:
    for binding in plan.source.rivals:
        assert binding.statement
        name = relative(public_name(binding.target))
        if fate_of(name).way is Way.REMOVED:
            _assign(plan, binding, gone_names.raiser(plan, name, binding.statement))
            gone_names.report(plan, binding.statement, name, Status.PARTIAL)
        elif plan.assume_tf1:
            cause = f"`{binding.local}` is `tf.{name}` in one branch and something else in another"
            plan.report(binding.statement, "TFM202", cause, "Give each import a name of its own.", Status.COMPAT)


def _assign(plan: EditPlan, binding: Binding, code: str) -> None:
    assert binding.statement
    plan.edit_statement(binding.statement, lambda old: with_comments_of(old, lines(f"{binding.local} = {code}")))
