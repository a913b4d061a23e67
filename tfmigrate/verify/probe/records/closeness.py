"""Decides whether two arrays differ by more than rounding. Large arrays are taken in pieces."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple, Sequence

import numpy as np

_PIECE = 1 << 20
# By bytes per number: relative and absolute for a value, and relative to its size for an update.
_DEFAULTS = {2: (1e-2, 1e-3, 5e-2), 4: (1e-4, 1e-6, 5e-4), 8: (1e-6, 1e-10, 1e-4)}
# A gradient is a sum of terms that cancel, so its rounding follows the largest gradient nearby, not its own size.
_CANCELLATION = 1e-5
# One ReLU that lands on the other side of zero changes a gradient this much, but does not scale it.
_KINK_LENGTH, _KINK_SCALE = 5e-2, 1e-2


class Tolerance(NamedTuple):
    """None follows the dtype."""

    rtol: float | None = None
    atol: float | None = None

    def of_value(self, dtype: Any) -> tuple[float, float]:
        rtol, atol, _ = _DEFAULTS.get(dtype.itemsize, _DEFAULTS[4])
        return (rtol if self.rtol is None else self.rtol), (atol if self.atol is None else self.atol)

    def of_update(self, dtype: Any) -> tuple[float, float]:
        rtol = _DEFAULTS.get(dtype.itemsize, _DEFAULTS[4])[2]
        return (rtol if self.rtol is None else self.rtol), self.atol or 0.0


class Gap(NamedTuple):
    close: bool
    max_abs: float | None = None
    # Against the largest magnitude in the old value, or in the old update.
    max_rel: float | None = None
    # Whether any finite numbers were compared.
    evidence: bool = True
    # The factor that takes old to new, where one nearly does.
    factor: float | None = None
    widened: bool = False


def _pieces(*arrays: Any) -> Iterator[list[Any]]:
    flat = [array.reshape(-1) for array in arrays]
    for start in range(0, flat[0].size, _PIECE):
        yield [array[start : start + _PIECE].astype(np.float64) for array in flat]


def _top(numbers: Any) -> float:
    return float(np.max(np.abs(numbers), where=np.isfinite(numbers), initial=0.0))


def largest_move(array: Any, base: Any) -> float:
    with np.errstate(all="ignore"):
        return max((_top(after - before) for after, before in _pieces(array, base)), default=0.0)


class _Sums:
    """Running totals over the pieces of an old and a new array."""

    def __init__(self) -> None:
        self.within = self.same_holes = True
        self.finite = 0
        self.worst = self.old_old = self.old_new = self.new_new = self.excess = 0.0

    def add(self, old: Any, new: Any, allowed: Any) -> None:
        finite = np.isfinite(old) & np.isfinite(new)
        if not finite.all():
            same = (old == new) | (np.isnan(old) & np.isnan(new))
            self.same_holes &= bool((finite | same).all())
            old, new, allowed = old[finite], new[finite], np.broadcast_to(allowed, finite.shape)[finite]
        error = np.abs(new - old)
        over = np.maximum(error - np.nan_to_num(allowed), 0)
        self.within &= not over.any()
        self.finite += old.size
        self.worst = max(self.worst, _top(error))
        self.excess += float(np.dot(over, over))
        self.old_old += float(np.dot(old, old))
        self.old_new += float(np.dot(old, new))
        self.new_new += float(np.dot(new, new))

    def gap(self, scale: float) -> Gap:
        parallel = self.old_old > 0 and self.old_new * self.old_new >= 0.9999 * self.old_old * self.new_new
        if not self.same_holes:
            return Gap(False)
        factor = self.old_new / self.old_old if parallel else None
        return Gap(self.within, self.worst, self.worst / scale if scale else None, self.finite > 0, factor)


def value_gap(old: Any, new: Any, tolerance: Tolerance) -> Gap:
    if old.size != new.size or (old.dtype.kind == "S") != (new.dtype.kind == "S"):
        return Gap(False)
    if old.dtype.kind == "S":
        return Gap(bool((old.reshape(-1) == new.reshape(-1)).all()), evidence=old.size > 0)
    if "c" in (old.dtype.kind, new.dtype.kind):
        old, new = (np.stack([array.real, array.imag]) for array in (old, new))
    rtol, atol = tolerance.of_value(old.dtype) if old.dtype.kind == "f" else (0.0, 0.0)
    sums = _Sums()
    with np.errstate(all="ignore"):
        scale = max((_top(piece) for (piece,) in _pieces(old)), default=0.0)
        for old_piece, new_piece in _pieces(old, new):
            # One huge entry, such as a mask's -1e9, must not excuse the others.
            sizes = np.abs(old_piece[np.isfinite(old_piece) & (old_piece != 0)])
            typical = min(scale, 100 * float(np.median(sizes))) if sizes.size else 0.0
            sums.add(old_piece, new_piece, atol + rtol * np.maximum(np.abs(old_piece), typical))
    gap = sums.gap(scale)
    if old.dtype.kind != "f" and gap.close:
        return gap._replace(close=bool((old.reshape(-1) == new.reshape(-1)).all()))
    return gap


def update_gap(
    base: Any,
    old: Any,
    new: Any,
    tolerance: Tolerance,
    nearby: float = 0.0,
    near_kink: bool = False,
    slots: Sequence[tuple[Any, Any]] = (),
) -> Gap:
    """Compares two moves from `base`, since a small step on a large weight would hide any error in the step.

    `nearby` is the largest comparable move. `slots` are the (old, new) optimizer slots that the moves came from: Adam
    blows up the rounding of a gradient near zero, so an entry may be off by as much as its own slots are.
    """
    if old.dtype.kind != "f":
        return value_gap(old, new, tolerance)
    rtol, atol = tolerance.of_update(old.dtype)
    scale = largest_move(old, base)
    floor = atol + rtol * scale + _CANCELLATION * nearby
    sums = _Sums()
    with np.errstate(all="ignore"):
        for before, old_piece, new_piece, *rest in _pieces(base, old, new, *(side for pair in slots for side in pair)):
            before = np.where(np.isfinite(before), before, 0)
            old_move, new_move = old_piece - before, new_piece - before
            allowed = floor + 3 * np.finfo(old.dtype).eps * np.maximum(np.abs(old_piece), np.abs(before))
            for old_slot, new_slot in zip(rest[::2], rest[1::2]):
                share = np.abs(new_slot - old_slot) / np.maximum(np.abs(old_slot), np.abs(new_slot))
                allowed += 2 * np.nan_to_num(share) * np.maximum(np.abs(old_move), np.abs(new_move))
            sums.add(old_move, new_move, allowed)
    gap = sums.gap(scale)
    if gap.close or not (near_kink and sums.same_holes and sums.old_old):
        return gap
    slight = sums.excess <= _KINK_LENGTH**2 * sums.old_old and abs(sums.old_new / sums.old_old - 1) <= _KINK_SCALE
    # A gradient that is scaled as a whole is not the work of one unit.
    scaled = old.size > 1 and sums.old_new**2 >= (1 - 1e-8) * sums.old_old * sums.new_new
    return gap._replace(close=True, widened=True) if slight and not scaled else gap


def same_start(old: Any, new: Any) -> bool:
    """For initial values made from the same draw. Equivalent initializers round their constants differently."""
    if old.dtype.kind != "f" or new.dtype.kind != "f":
        return value_gap(old, new, Tolerance()).close
    spread = float(np.std(old.reshape(-1)[:_PIECE], dtype=np.float64)) if old.size else 0.0
    return value_gap(old, new, Tolerance(atol=0.01 * spread if spread > 0 else 1e-12)).close


def same_distribution(old: Any, new: Any) -> bool:
    """For initial values made from different draws: False only where chance cannot explain the difference."""
    old, new = (np.sort(array.reshape(-1)[:_PIECE].astype(np.float64)) for array in (old, new))
    both = np.concatenate([old, new])
    distance = np.abs(np.searchsorted(old, both, "right") - np.searchsorted(new, both, "right")).max() / old.size
    if distance > max(0.01, 2.7 * np.sqrt(2 / old.size)):
        return False
    spreads = np.sqrt(np.mean(old * old)), np.sqrt(np.mean(new * new))
    return bool(min(spreads) > 0 and abs(np.log(spreads[1] / spreads[0])) <= max(0.01, 5 / np.sqrt(old.size)))
