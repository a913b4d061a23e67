"""Follows one path at a time through mutable state, with an undo log to try the others and merge them."""

from typing import Any

from tfmigrate.analysis.tensorflow.domain.joins import join, join_two
from tfmigrate.analysis.tensorflow.domain.values import Cell, Either, Entries, Items, State, members

Changes = dict[Cell, State | None]


class Heap:
    def __init__(self) -> None:
        self._log: list[tuple[Cell, State | None]] = []
        # How many values have been merged or looked through. One statement may touch any number of them.
        self.work = 0

    def set(self, cell: Cell, state: State | None) -> None:
        self._log.append((cell, cell.state))
        cell.state = state

    def mark(self) -> int:
        return len(self._log)

    def changes(self, mark: int) -> Changes:
        return {cell: cell.state for cell, _ in self._log[mark:]}

    def originals(self, mark: int) -> Changes:
        """What the cells that have changed since the mark held then."""
        return dict(reversed(self._log[mark:]))

    def forget(self, mark: int, owner: object) -> None:
        """Takes a finished call's locals out of the log, so that no branch has to merge them."""
        self._log[mark:] = [entry for entry in self._log[mark:] if entry[0].owner is not owner]

    def rewind(self, mark: int) -> Changes:
        """Undoes all since the mark, and returns it."""
        changes = self.changes(mark)
        while len(self._log) > mark:
            cell, before = self._log.pop()
            cell.state = before
        return changes

    def merge(self, paths: list[Changes]) -> bool:
        """Moves to where any of the paths may have led. True if that is news about a cell that was set."""
        changed = False
        for cell in {cell: None for path in paths for cell in path}:
            state = _joined([path.get(cell, cell.state) for path in paths])
            old = cell.state
            self.work += len(paths) * (_size(state.content) if state else 1)
            changed |= bool(old and state and not _same(old.content, state.content))
            self.set(cell, state)
        return changed


def _size(content: Any) -> int:
    if type(content) is Items or type(content) is Entries:
        return 1 + sum(map(_size, members(content)))
    return len(content.options) if type(content) is Either else 1


def is_same_state(a: State | None, b: State | None) -> bool:
    return a is b or bool(a and b and a.writers == b.writers and _same(a.content, b.content))


def _same(a: Any, b: Any) -> bool:
    if a is b or a == b:
        return True
    return isinstance(a, Either) and isinstance(b, Either) and set(a.options) == set(b.options)


def _joined(states: list[State | None]) -> State | None:
    merged, unset = states[0], False
    for state in states[1:]:
        if not (merged and state):
            merged, unset = merged or state, True
        elif state is not merged:
            content = merged.content
            content = content if state.content is content else join_contents(content, state.content)
            merged = State(content, merged.writers | state.writers, merged.maybe_unset or state.maybe_unset)
    return State(merged.content, merged.writers, True) if merged and unset else merged


def join_contents(a: Any, b: Any) -> Any:
    if isinstance(a, Items) and isinstance(b, Items):
        shared = min(len(a.known), len(b.known))
        tail = [item for item in (*a.known[shared:], *b.known[shared:], a.rest, b.rest) if item]
        return Items(tuple(map(join_two, a.known, b.known)), join(tail) if tail else None)
    if isinstance(a, Entries) and isinstance(b, Entries):
        left, right = dict(a.known), dict(b.known)
        pairs = tuple((key, join([left.get(key), right.get(key)])) for key in {**left, **right})
        others = [rest for rest in (a.rest, b.rest) if rest]
        rest = (join(key for key, _ in others), join(value for _, value in others)) if others else None
        return Entries(pairs, a.maybe | b.maybe | (left.keys() ^ right.keys()), rest)
    return join_two(a, b)
