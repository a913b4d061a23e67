"""An update that a tensor switches on and off."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from ..state.updates import Update, apply_updates


class _Branches:
    """Keeps both from being applied before the choice is made."""

    def __init__(self, chosen: Any, otherwise: Any) -> None:
        self.chosen, self.otherwise = chosen, otherwise


def update_if(pred: Any, true_fn: Callable[[], Any], false_fn: Callable[[], Any], name: Any = None) -> Update:
    def choose(pred: Any, branches: _Branches) -> None:
        tf.cond(pred, lambda: _applied(branches.chosen), lambda: _applied(branches.otherwise))

    return Update(choose, pred, _Branches(true_fn(), false_fn()))


def _applied(updates: Any) -> None:
    apply_updates(updates)
