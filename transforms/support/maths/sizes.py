"""Static sizes that may be unknown. They are None now, which Python cannot calculate with or put in order."""

import operator
from typing import Any


def _unless_unknown(operation: Any, reflected: bool = False) -> Any:
    def method(self: "Size", other: Any) -> Any:
        if self.value is None or other is None:
            return None
        return operation(other, self.value) if reflected else operation(self.value, other)

    return method


class Size:
    """For one operation, whose result is a plain value. If a size is unknown, so is every result: it is None."""

    def __init__(self, value: Any) -> None:
        self.value = value

    __add__, __radd__ = _unless_unknown(operator.add), _unless_unknown(operator.add, True)
    __sub__, __rsub__ = _unless_unknown(operator.sub), _unless_unknown(operator.sub, True)
    __mul__, __rmul__ = _unless_unknown(operator.mul), _unless_unknown(operator.mul, True)
    __mod__, __rmod__ = _unless_unknown(operator.mod), _unless_unknown(operator.mod, True)
    __floordiv__, __rfloordiv__ = _unless_unknown(operator.floordiv), _unless_unknown(operator.floordiv, True)
    __eq__, __ne__ = _unless_unknown(operator.eq), _unless_unknown(operator.ne)
    __lt__, __le__ = _unless_unknown(operator.lt), _unless_unknown(operator.le)
    __gt__, __ge__ = _unless_unknown(operator.gt), _unless_unknown(operator.ge)

    def is_compatible_with(self, other: Any) -> bool:
        return not self != other  # noqa: SIM202 - both comparisons give None for an unknown size

    def assert_is_compatible_with(self, other: Any) -> None:
        if self != other:
            raise ValueError(f"The sizes {self.value} and {other} differ.")

    def merge_with(self, other: Any) -> Any:
        self.assert_is_compatible_with(other)
        return other if self.value is None else self.value


def same_shape(shape: Any, other: Any) -> bool:
    """`shape == other`, where an unknown size is equal only in the shape of the very same tensor."""
    return shape is other or (shape == other and (shape.rank is None or shape.is_fully_defined()))
