"""Runs the project's modules when they are imported."""

from tfmigrate.analysis.tensorflow.domain.machine import DeadEnd, Machine
from tfmigrate.analysis.tensorflow.domain.values import Frame, Module, State, const


def load(m: Machine, path: str, name: str) -> Module:
    if path in m.loaded:
        module = m.loaded[path]
        _restore(m, module)
        return module
    module = m.loaded[path] = Module(name, path)
    if path not in m.modules.trees:
        return module
    frame = module.frame = m.trace.modules[path] = Frame(m.modules.trees[path], path, None, None)
    m.trace.import_names[path] = name
    frame.cells["__name__"].state = State(const(name), frozenset())
    saved = getattr(m, "frame", frame), m.loop_depth, m.turn
    m.frame, m.loop_depth, m.turn = frame, 0, ()
    try:
        m.execute(m.modules.trees[path].body)
    except DeadEnd:
        pass
    finally:
        m.frame, m.loop_depth, m.turn = saved
    m.module_states[path] = {cell: cell.state for cell in frame.cells.values()}
    return module


def _restore(m: Machine, module: Module) -> None:
    """A module that was first imported on another branch has been undone with that branch."""
    for cell, state in m.module_states.get(module.path, {}).items():
        if cell.state is None and state:
            m.heap.set(cell, state)


def load_chain(m: Machine, chain: list[str], dotted: str) -> list[Module]:
    parts = dotted.split(".")
    names = [".".join(parts[: len(parts) - depth]) for depth in reversed(range(len(chain)))]
    return [load(m, path, name) for path, name in zip(chain, names, strict=True)]


def submodule(m: Machine, package: Module, name: str) -> Module | None:
    folder = m.modules.folder_of(package.path)
    path = None if folder is None else m.modules.child(folder, name)
    return load(m, path, f"{package.name}.{name}") if path else None
