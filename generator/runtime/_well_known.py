"""Conversions between well-known types and Python's own, and the methods for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from ._builder import Builder
from ._classes import class_of
from ._errors import invalid, located, mismatch
from ._message import M, Message, wrap
from ._scalars import STRING
from ._text import MAX_DEPTH
from ._typing import JsonValue, ListLike, Raw

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_TIMESTAMP_SECONDS = range(-62_135_596_800, 253_402_300_800)
_MAX_DURATION_SECONDS = 315_576_000_000


def _fill_timestamp(raw: Raw, value: object) -> None:
    if not isinstance(value, datetime):
        raise mismatch("Timestamp or datetime", value)
    if value.utcoffset() is None:
        raise invalid("a datetime with a time zone", value)
    seconds, micros = divmod((value - _EPOCH) // _MICROSECOND, 10**6)
    if seconds not in _TIMESTAMP_SECONDS:
        raise invalid("a time in the years 1 to 9999 UTC", value)
    raw.seconds, raw.nanos = seconds, micros * 1000


def _fill_duration(raw: Raw, value: object) -> None:
    if not isinstance(value, timedelta):
        raise mismatch("Duration or timedelta", value)
    seconds, micros = divmod(abs(value // _MICROSECOND), 10**6)
    if seconds > _MAX_DURATION_SECONDS:
        raise invalid("a duration of at most 10,000 years", value)
    sign = -1 if value.days < 0 else 1
    raw.seconds, raw.nanos = sign * seconds, sign * micros * 1000


def _fill_wrapper(raw: Raw, value: object) -> None:
    raw.value = class_of(raw.DESCRIPTOR).__type__.fields[1].codec.accept(value)


def _fill_any(raw: Raw, value: object) -> None:
    if not isinstance(value, Message | Builder):
        raise mismatch("a message or builder of this package", value)
    # Not `build()`, which may move the very builder that is being written to.
    kind = value.__type__
    if kind.can_be_incomplete:
        kind.require_complete(value.__pb__)
    raw.type_url = f"type.googleapis.com/{kind.descriptor.full_name}"
    raw.value = value.__pb__.SerializePartialToString(deterministic=True)


def _is_list(value: object) -> bool:
    text = str | bytes | bytearray | memoryview
    return isinstance(value, Sequence) and not isinstance(value, text)


def _fill_struct(raw: Raw, value: object, depth: int = 0) -> None:
    if not isinstance(value, Mapping):
        raise mismatch("Struct or a mapping", value)
    raw.SetInParent()
    for key, item in value.items():
        try:
            _fill_value(raw.fields[STRING.accept(key)], item, depth + 1)
        except (TypeError, ValueError) as error:
            raise located(f"key {key!r}", error) from None


def _fill_list(raw: Raw, value: Any, depth: int = 0) -> None:
    if not _is_list(value):
        raise mismatch("ListValue or a list", value)
    raw.SetInParent()
    for item in value:
        _fill_value(raw.values.add(), item, depth + 1)


def _fill_value(raw: Raw, value: object, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise ValueError(f"expected data nested at most {MAX_DEPTH} deep")
    if value is None:
        raw.null_value = 0
    elif isinstance(value, bool):
        raw.bool_value = value
    elif isinstance(value, str):
        raw.string_value = STRING.accept(value)
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise invalid("a finite number, as in JSON", value)
        raw.number_value = value
    elif isinstance(value, int):
        if value.bit_length() > 1023 or float(value) != value:
            raise invalid("an int that a double holds exactly", value)
        raw.number_value = float(value)
    elif isinstance(value, Mapping):
        _fill_struct(raw.struct_value, value, depth)
    elif _is_list(value):
        _fill_list(raw.list_value, value, depth)
    else:
        raise mismatch("JSON-like data (None, bool, number, str, list, dict)", value)


def _struct_data(raw: Raw) -> dict[str, Any]:
    return {key: _value_data(raw.fields[key]) for key in sorted(raw.fields)}


def _value_data(raw: Raw) -> Any:
    match raw.WhichOneof("kind"):
        case "struct_value":
            return _struct_data(raw.struct_value)
        case "list_value":
            return [_value_data(item) for item in raw.list_value.values]
        case "number_value":
            number = raw.number_value
            whole = number.is_integer() and abs(number) <= 2**53
            return int(number) if whole and repr(number) != "-0.0" else number
        case "null_value" | None:
            return None
        case kind:
            return getattr(raw, kind)


_WRAPPED = "Double Float Int64 UInt64 Int32 UInt32 Bool String Bytes".split()

CONVERSIONS: dict[str, Callable[[Raw, Any], None]] = {
    "google.protobuf.Any": _fill_any,
    "google.protobuf.Duration": _fill_duration,
    "google.protobuf.ListValue": _fill_list,
    "google.protobuf.Struct": _fill_struct,
    "google.protobuf.Timestamp": _fill_timestamp,
    "google.protobuf.Value": _fill_value,
    **{f"google.protobuf.{name}Value": _fill_wrapper for name in _WRAPPED},
}
"""Each fills an empty message from what a field of its type also accepts."""


def _convert(cls: type[M], value: object) -> M:
    name, raw = cls.DESCRIPTOR.full_name, cls.__type__.raw()
    try:
        CONVERSIONS[name](raw, value)
    except (TypeError, ValueError) as error:
        raise located(name, error) from None
    return wrap(cls, raw)


class TimestampBase(Message):
    __slots__ = ()

    @classmethod
    def from_datetime(cls, value: datetime) -> Self:
        """The moment of a `datetime`, which must have a time zone."""
        return _convert(cls, value)

    def to_datetime(self) -> datetime:
        """This moment in UTC, cut to whole microseconds."""
        raw: Raw = self.__pb__
        try:
            return _EPOCH + timedelta(0, raw.seconds, raw.nanos // 1000)
        except OverflowError:
            raise invalid("a time in the years 1 to 9999 UTC", self) from None


class DurationBase(Message):
    __slots__ = ()

    @classmethod
    def from_timedelta(cls, value: timedelta) -> Self:
        """The length of a `timedelta`."""
        return _convert(cls, value)

    def to_timedelta(self) -> timedelta:
        """This length, cut to whole microseconds."""
        raw: Raw = self.__pb__
        try:
            return timedelta(0, raw.seconds, int(raw.nanos / 1000))
        except OverflowError:
            raise invalid("a duration that fits in a timedelta", self) from None


class StructBase(Message):
    __slots__ = ()

    @classmethod
    def from_python(cls, value: Mapping[str, JsonValue]) -> Self:
        """A mapping of JSON-like data."""
        return _convert(cls, value)

    def to_python(self) -> dict[str, Any]:
        """The data as a new `dict`. Whole numbers come back as `int`."""
        return _struct_data(self.__pb__)


class ListValueBase(Message):
    __slots__ = ()

    @classmethod
    def from_python(cls, value: ListLike[JsonValue]) -> Self:
        """A list of JSON-like data."""
        return _convert(cls, value)

    def to_python(self) -> list[Any]:
        """The data as a new `list`. Whole numbers come back as `int`."""
        return [_value_data(item) for item in self.__pb__.values]


class ValueBase(Message):
    __slots__ = ()

    @classmethod
    def from_python(cls, value: JsonValue) -> Self:
        """JSON-like data; `None` is JSON's null."""
        return _convert(cls, value)

    def to_python(self) -> Any:
        """The data as Python's own types. Whole numbers come back as `int`."""
        return _value_data(self.__pb__)


class AnyBase(Message):
    __slots__ = ()

    @classmethod
    def pack(cls, message: Message | Builder) -> Self:
        """Holds `message`, serialized deterministically."""
        return _convert(cls, message)

    def holds(self, cls: type[Message]) -> bool:
        """Whether the payload is of type `cls`."""
        if not (isinstance(cls, type) and issubclass(cls, Message)):
            raise mismatch("a message class of this package", cls)
        _, slash, name = self.__pb__.type_url.rpartition("/")
        return bool(slash and name == cls.DESCRIPTOR.full_name)

    def unpack(self, cls: type[M]) -> M:
        """The payload. Raises `TypeError` if it is not of type `cls`."""
        if not self.holds(cls):
            held = self.__pb__.type_url or "nothing"
            raise TypeError(f"this Any holds {held}, not {cls.DESCRIPTOR.full_name}")
        return cls.from_bytes(self.__pb__.value)
