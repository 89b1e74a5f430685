"""The methods that well-known types add. Only a package with such a type has this file.

Each class has its type's name, since checkers name the class that defines a method.
"""

import typing
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Self

from ._errors import invalid, located, mismatch
from ._messages.builder import Builder
from ._messages.codecs import EPOCH, conversion_to, full_name_of, python_data
from ._messages.message import M, Message, wrap
from ._messages.storage import raw_of
from ._protobuf import binary
from ._reflect import writes
from ._reflect.registry import type_name
from ._typing import AnyMessage, JsonValue, ListLike

Payload = typing.TypeVar("Payload", bound=AnyMessage)


def _convert(cls: type[M], value: object) -> M:
    kind = cls.__type__
    raw, convert = kind.raw(), conversion_to(kind.descriptor)
    assert convert
    try:
        writes.copy_into(raw, convert(value))
    except (TypeError, ValueError) as error:
        raise located(kind.descriptor.full_name, error) from None
    return wrap(cls, raw)


def _python(message: Message) -> typing.Any:
    try:
        return python_data(raw_of(message))
    except RecursionError:
        raise ValueError("the data is nested too deep for Python") from None


class Timestamp(Message):
    """A moment, which converts to and from `datetime`."""

    __slots__ = ()

    @classmethod
    def from_datetime(cls, value: datetime) -> Self:
        """The moment of a `datetime`, which must have a time zone."""
        return _convert(cls, value)

    def to_datetime(self) -> datetime:
        """This moment in UTC, cut to whole microseconds."""
        raw = raw_of(self)
        try:
            return EPOCH + timedelta(0, raw.seconds, raw.nanos // 1000)
        except OverflowError:
            raise invalid("a time in the years 1 to 9999 UTC", self) from None


class Duration(Message):
    """A length of time, which converts to and from `timedelta`."""

    __slots__ = ()

    @classmethod
    def from_timedelta(cls, value: timedelta) -> Self:
        """The length of a `timedelta`."""
        return _convert(cls, value)

    def to_timedelta(self) -> timedelta:
        """This length, cut to whole microseconds."""
        raw = raw_of(self)
        try:
            return timedelta(0, raw.seconds, int(raw.nanos / 1000))
        except OverflowError:
            raise invalid("a duration that fits in a timedelta", self) from None


class Struct(Message):
    """JSON-like data, which converts to and from a `dict`."""

    __slots__ = ()

    @classmethod
    def from_python(cls, value: Mapping[str, JsonValue]) -> Self:
        """A mapping of JSON-like data."""
        return _convert(cls, value)

    def to_python(self) -> dict[str, typing.Any]:
        """The data as a new `dict`. Whole numbers come back as `int`."""
        return dict(_python(self))


class ListValue(Message):
    """JSON-like data, which converts to and from a `list`."""

    __slots__ = ()

    @classmethod
    def from_python(cls, value: ListLike[JsonValue]) -> Self:
        """A list of JSON-like data."""
        return _convert(cls, value)

    def to_python(self) -> list[typing.Any]:
        """The data as a new `list`. Whole numbers come back as `int`."""
        return list(_python(self))


class Value(Message):
    """Any JSON-like data."""

    __slots__ = ()

    @classmethod
    def from_python(cls, value: JsonValue) -> Self:
        """JSON-like data; `None` is JSON's null."""
        return _convert(cls, value)

    def to_python(self) -> typing.Any:
        """The data as Python's own types. Whole numbers come back as `int`."""
        return _python(self)


class Any(Message):
    """A message of any type, with the URL of that type."""

    __slots__ = ()

    @classmethod
    def pack(cls, message: AnyMessage | Builder) -> Self:
        """Holds `message`, serialized deterministically."""
        return _convert(cls, message)

    def holds(self, cls: type[Payload]) -> bool:
        """Whether the payload is of type `cls`."""
        if not (name := full_name_of(cls)) or hasattr(cls, "build_partial"):
            raise mismatch("a message class", cls)
        return type_name(raw_of(self).type_url) == name

    def unpack(self, cls: type[Payload]) -> Payload:
        """The payload. Raises `TypeError` if it is not of type `cls`."""
        if not self.holds(cls):
            held = raw_of(self).type_url[:300] or "nothing"
            raise TypeError(f"this Any holds {held}, not {full_name_of(cls)}")
        read = getattr(cls, "from_bytes", None) or partial(binary.parse, cls)  # type: ignore[arg-type]
        return typing.cast(Payload, read(raw_of(self).value))
