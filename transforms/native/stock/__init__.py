"""`--stock-keras`: puts Keras's own classes where a support class would have kept TF1's numbers."""

from collections.abc import Mapping

from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.core.findings import Finding
from tfmigrate.transforms.editing.import_edits import edit_imports
from tfmigrate.transforms.native.stock import initializers, layers, optimizers, recurrent
from tfmigrate.transforms.native.stock.files import File, Program

__all__ = ["File", "use_stock"]
_WITH_STORE = (4, 5)


def use_stock(
    files: Mapping[str, File], facts: ProgramIndex | None, form: int | None
) -> tuple[dict[str, str], list[Finding]]:
    """The new texts, and a note for each place. An eager program has no `facts`."""
    program = Program(list(files.values()), facts, has_store=form in _WITH_STORE)
    for family in (optimizers, recurrent, layers, initializers):
        family.replace(program)
    for file in program.files:
        edit_imports(file.plan, tidy=False)
    return {path: file.plan.apply(file.text).text for path, file in files.items()}, sorted(set(program.notes))
