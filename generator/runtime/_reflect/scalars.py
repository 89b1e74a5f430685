"""Checks of single numbers, strings and enum members, the same on every runtime."""

import math
import operator
import struct
from collections.abc import Sequence

from .._errors import invalid, mismatch
from .._loading import OnDemand
from .._protobuf.types import EnumDescriptor
from .fields import Field, Type, as_text
from .registry import class_of


class Codec:
    """Moves one value between the public API and the official runtime."""

    exact: type | None = None
    """The type of the values that are stored as they are, if they are in range."""

    def accept(self, value: object) -> object:
        """What to store: a plain value that later changes to `value` cannot reach."""
        raise NotImplementedError

    def wrap(self, stored: object) -> object:
        """The public value of one that the official runtime holds."""
        return stored

    def wrap_all(self, stored: Sequence[object]) -> tuple[object, ...]:
        return tuple(stored[:])  # A slice of a container is faster than its iterator.


class Integer(Codec):
    """Checks an integer against the range of its type."""

    exact = int

    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high

    def accept(self, value: object) -> int:
        if type(value) is not int:
            if _is_bool(value) or not hasattr(value, "__index__"):
                raise mismatch("int", value)
            try:
                value = operator.index(value)
            except TypeError:  # A class, or an array of several numbers.
                raise mismatch("int", value) from None
        if not self.low <= value <= self.high:
            raise invalid(f"an int from {self.low} to {self.high}", value)
        return value


class Double(Codec):
    """Checks a 64-bit floating-point number."""

    exact: type | None = float

    def accept(self, value: object) -> float:
        if type(value) is float:
            return value
        import numbers

        is_lookalike = type(value).__name__ in ("bool", "timedelta64")
        if is_lookalike or not isinstance(value, numbers.Real):
            raise mismatch("float", value)
        try:
            if not math.isinf(number := float(value)) or number == value:
                return number
        except OverflowError:
            pass
        raise invalid("a number that fits in a double", value)


class Float(Double):
    """Checks a number, and rounds it to 32 bits."""

    exact = None

    def accept(self, value: object) -> float:
        number = value if type(value) is float else super().accept(value)
        rounded = round_to_float(number)
        if math.isinf(rounded) and not math.isinf(number):
            raise invalid("a number that fits in a 32-bit float", value)
        return rounded


_FLOAT = struct.Struct("<f")


def round_to_float(number: float) -> float:
    try:
        rounded: float = _FLOAT.unpack(_FLOAT.pack(number))[0]
    except OverflowError:
        return math.copysign(math.inf, number)
    return rounded


def shortest_float(value: float) -> float:
    """The number with the fewest digits that rounds to the same 32-bit float."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return next((c for c in candidates if round_to_float(c) == value), value)


class Bool(Codec):
    """Checks a boolean. Numbers are refused."""

    exact = bool

    def accept(self, value: object) -> bool:
        if not _is_bool(value):
            raise mismatch("bool", value)
        return bool(value)


def _is_bool(value: object) -> bool:
    cls = type(value)
    is_numpys = cls.__module__ == "numpy" and cls.__name__.rstrip("_") == "bool"
    return cls is bool or is_numpys


class String(Codec):
    """Checks that text can be encoded as UTF-8."""

    exact = str

    def accept(self, value: object) -> str:
        if type(value) is str and value.isascii():
            return value
        if not isinstance(value, str):
            raise mismatch("str", value)
        text = str.__str__(value)
        if not text.isascii():
            try:
                text.encode()
            except UnicodeEncodeError:
                raise invalid("text without lone surrogates", value) from None
        return text

    def wrap(self, stored: object) -> str:
        return stored if type(stored) is str else as_text(stored)

    def wrap_all(self, stored: Sequence[object]) -> tuple[object, ...]:
        items = stored[:]
        return tuple(map(as_text, items) if bytes in map(type, items) else items)


class Bytes(Codec):
    """Checks bytes, and copies a buffer that could change later."""

    exact = bytes

    def accept(self, value: object) -> bytes:
        if not isinstance(value, bytes | bytearray | memoryview):
            raise mismatch("bytes", value)
        return value if type(value) is bytes else bytes(memoryview(value))


class _Members(dict[object, object]):
    """An enum's members by number; much faster than calling the class."""

    def __init__(self, cls: type) -> None:
        super().__init__((member, member) for member in cls.__members__.values())  # type: ignore[attr-defined]
        self.cls = cls

    def __missing__(self, number: object) -> object:
        return self.cls(number)


class Enum(Codec):
    """Checks that a value is a member of the generated enum."""

    def __init__(self, descriptor: EnumDescriptor) -> None:
        self.cls = self.exact = class_of(descriptor)
        self.members = _Members(self.cls)

    def accept(self, value: object) -> object:
        if type(value) is not self.cls:
            raise mismatch(f"a member of {self.cls.__qualname__}", value)
        return value

    def wrap(self, stored: object) -> object:
        return self.members[stored]

    def wrap_all(self, stored: Sequence[object]) -> tuple[object, ...]:
        return tuple(map(self.members.__getitem__, stored[:]))


STRING = String()
_ENUMS = OnDemand(Enum)
_CODECS: dict[Type, Codec] = {
    Type.DOUBLE: Double(),
    Type.FLOAT: Float(),
    Type.BOOL: Bool(),
    Type.STRING: STRING,
    Type.BYTES: Bytes(),
    **dict.fromkeys(
        [Type.INT32, Type.SINT32, Type.SFIXED32], Integer(-(2**31), 2**31 - 1)
    ),
    **dict.fromkeys(
        [Type.INT64, Type.SINT64, Type.SFIXED64], Integer(-(2**63), 2**63 - 1)
    ),
    **dict.fromkeys([Type.UINT32, Type.FIXED32], Integer(0, 2**32 - 1)),
    **dict.fromkeys([Type.UINT64, Type.FIXED64], Integer(0, 2**64 - 1)),
}


def scalar_codec(field: Field) -> Codec:
    """The codec of one value of a field that does not hold messages."""
    return _ENUMS[field.enum] if field.enum else _CODECS[field.type]
