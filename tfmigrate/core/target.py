"""The rungs that a migration can aim for."""

from enum import StrEnum


class Target(StrEnum):
    """From the highest to the lowest."""

    NATIVE = "native"
    TRACED = "traced"
    COMPAT = "compat"

    def allows(self, rung: "Target") -> bool:
        order = list(Target)
        return order.index(rung) >= order.index(self)
