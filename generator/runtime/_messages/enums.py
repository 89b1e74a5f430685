"""The base classes of generated enums."""

from enum import IntEnum
from typing import Self


class ClosedEnum(IntEnum):
    """An enum that refuses a number it does not declare."""

    def __repr__(self) -> str:
        cls = type(self)
        if cls.__members__.get(self._name_) is self:
            return f"{cls.__qualname__}.{self._name_}"
        return f"{cls.__qualname__}({self._value_})"

    def __str__(self) -> str:
        return repr(self)

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec) if spec else repr(self)

    def __reduce_ex__(self, protocol: object) -> tuple[type[Self], tuple[int]]:
        return type(self), (self._value_,)


class OpenEnum(ClosedEnum):
    """An enum that keeps a number it does not declare, named `UNRECOGNIZED`."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, int) or not -(2**31) <= value < 2**31:
            return None
        member = int.__new__(cls, value)
        member._name_ = "UNRECOGNIZED"
        member._value_ = int(value)
        return member
