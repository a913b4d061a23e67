"""Random ops that have no stateless twin on both versions, as functions of a seed."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import callbacks


def install() -> None:
    callbacks.answer("candidates", _candidates)
    callbacks.answer("crop", _crop)


def text(value: Any) -> str:
    return str(np.asarray(value).item().decode())


def _candidates(kind: Any, true: Any, count: int, unique: bool, top: int, seed: int) -> list[Any]:
    """The samples, and how often each true and each sampled class is expected among them."""
    random, logarithmic = np.random.RandomState(seed), text(kind).startswith("log")
    if unique and count > top:
        raise ValueError(f"cannot sample {count} different classes out of {top}")
    chosen: list[int] = []
    tries = 0
    while len(chosen) < count:
        tries += 1
        share = random.random_sample()
        candidate = int((top + 1) ** share) - 1 if logarithmic else int(share * top)
        if not unique or candidate not in chosen:
            chosen.append(candidate)

    def expected(classes: Any) -> Any:
        chance = np.log1p(1 / (classes + 1)) / np.log(top + 1) if logarithmic else np.full(classes.shape, 1 / top)
        return (chance * count if tries == count else 1 - (1 - chance) ** tries).astype(np.float32)

    samples = np.array(chosen, np.int64)
    return [samples, expected(true), expected(samples)]


def _crop(size: Any, boxes: Any, covered: Any, ranges: Any, seed: int) -> list[Any]:
    """Not TensorFlow's distribution, but a crop within the ranges that each of the arguments has a say in."""
    random = np.random.RandomState([seed, *np.round(np.abs(np.append(boxes, covered)) * 1000).astype(np.uint32)])
    ratio, area = (random.uniform(*ends) for ends in ranges)
    whole = np.asarray(size[:2], np.int64)
    sides = np.clip(np.sqrt(area * whole.prod() * np.array([1 / ratio, ratio])).astype(np.int64), 1, whole)
    corner = (random.random_sample(2) * (whole - sides + 1)).astype(np.int64)
    box = np.concatenate([corner / whole, (corner + sides) / whole]).astype(np.float32)
    return [np.append(corner, 0).astype(size.dtype), np.append(sides, -1).astype(size.dtype), box.reshape(1, 1, 4)]
