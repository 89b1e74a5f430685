"""Checks of single numbers, strings and enum members, the same on every runtime."""

import math
import operator
import struct
from typing import Any

from ._classes import class_of
from ._errors import invalid, mismatch
from ._typing import Raw


class Codec:
    """Moves one value between the public API and the official runtime."""

    exact: type | None = None
    """A type that upb checks fully itself, so that it needs no `accept`."""

    def accept(self, value: Any) -> Any:
        """What to store for `value`. Raises `TypeError` or `ValueError`."""
        raise NotImplementedError

    def wrap(self, stored: Any) -> Any:
        return stored

    def wrap_all(self, container: Raw) -> tuple[Any, ...]:
        return tuple(container[:])


class Integer(Codec):
    exact = int

    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high

    def accept(self, value: Any) -> int:
        if isinstance(value, bool) or not hasattr(type(value), "__index__"):
            raise mismatch("int", value)
        number = operator.index(value)
        if not self.low <= number <= self.high:
            raise invalid(f"an int from {self.low} to {self.high}", value)
        return number


class Double(Codec):
    exact: type | None = float

    def accept(self, value: Any) -> float:
        if type(value) is float:
            return value
        import numbers

        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            raise mismatch("float", value)
        try:
            return float(value)
        except OverflowError:
            raise invalid("a number that fits in a double", value) from None


class Float(Double):
    exact = None

    def accept(self, value: Any) -> float:
        number = super().accept(value)
        rounded = round_to_float(number)
        if math.isinf(rounded) and not math.isinf(number):
            raise invalid("a number that fits in a 32-bit float", value)
        return rounded


def round_to_float(number: float) -> float:
    try:
        rounded: float = struct.unpack("<f", struct.pack("<f", number))[0]
    except OverflowError:
        return math.copysign(math.inf, number)
    return rounded


class Bool(Codec):
    exact = bool

    def accept(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise mismatch("bool", value)
        return value


def lossy(data: bytes) -> str:
    """upb hands out a proto2 string as bytes when it is not UTF-8."""
    return data.decode(errors="replace")


class String(Codec):
    exact = str

    def accept(self, value: Any) -> str:
        if not isinstance(value, str):
            raise mismatch("str", value)
        if not value.isascii():
            try:
                value.encode()
            except UnicodeEncodeError:
                raise invalid("text without lone surrogates", value) from None
        return value

    def wrap(self, stored: Any) -> Any:
        return stored if type(stored) is str else lossy(stored)

    def wrap_all(self, container: Raw) -> tuple[Any, ...]:
        items = container[:]
        return tuple(map(self.wrap, items) if bytes in map(type, items) else items)


class Bytes(Codec):
    exact = bytes

    def accept(self, value: Any) -> bytes:
        if not isinstance(value, bytes | bytearray | memoryview):
            raise mismatch("bytes", value)
        return bytes(value)


class _Members(dict[int, Any]):
    """An enum's members by number; much faster than calling the class."""

    def __init__(self, cls: Any) -> None:
        super().__init__((member.value, member) for member in cls)
        self.cls = cls

    def __missing__(self, number: int) -> Any:
        return self.cls(number)


class Enum(Codec):
    def __init__(self, descriptor: Any) -> None:
        self.cls = self.exact = class_of(descriptor)
        self.members = _Members(self.cls)

    def accept(self, value: Any) -> Any:
        if type(value) is not self.cls:
            raise mismatch(f"a member of {self.cls.__qualname__}", value)
        return value

    def wrap(self, stored: Any) -> Any:
        return self.members[stored]

    def wrap_all(self, container: Raw) -> tuple[Any, ...]:
        return tuple(map(self.members.__getitem__, container[:]))


STRING = String()
_INT32 = Integer(-(2**31), 2**31 - 1)
_INT64 = Integer(-(2**63), 2**63 - 1)
_UINT32 = Integer(0, 2**32 - 1)
_UINT64 = Integer(0, 2**64 - 1)

# By FieldDescriptor.type.
_CODECS: dict[int, Codec] = {
    1: Double(),
    2: Float(),
    8: Bool(),
    9: STRING,
    12: Bytes(),
    **dict.fromkeys([5, 15, 17], _INT32),
    **dict.fromkeys([3, 16, 18], _INT64),
    **dict.fromkeys([7, 13], _UINT32),
    **dict.fromkeys([4, 6], _UINT64),
}


def scalar_codec(field: Any) -> Codec:
    return Enum(field.enum_type) if field.enum_type else _CODECS[field.type]
