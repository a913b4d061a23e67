"""Names places in notebooks by cell. The sides count lines in the joined text, which the user never sees."""

from tfmigrate.project.errors import Unusable
from tfmigrate.project.notebooks.notebook import Notebook
from tfmigrate.verify.running.workspace import Tree


def by_cell(place: str | None, tree: Tree | None) -> str | None:
    path, _, line = (place or "").rpartition(":")
    if tree is None or not path.endswith(".ipynb") or not tree.has(path):
        return place
    try:
        cell, inside, _ = Notebook(tree.overlay.get(path) or (tree.root / path).read_bytes()).locate(int(line))
    except Unusable:
        return place
    return f"{path}:cell {cell}:{inside}"
