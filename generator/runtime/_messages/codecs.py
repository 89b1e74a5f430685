"""Checks the values of message fields, and converts Python's types to well-known ones."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, TypeGuard, cast

from .._errors import UninitializedError, brief, invalid, located, mismatch
from .._protobuf import binary
from .._protobuf.binary import MAX_DEPTH
from .._protobuf.types import MessageDescriptor, RawMessage
from .._reflect import well_known, writes
from .._reflect.fields import Field, has_no_depth_limit, holds_itself, members_of
from .._reflect.registry import TYPE_PREFIX, class_of, raw_class
from .._reflect.scalars import STRING, Codec, scalar_codec
from .._reflect.well_known import ANY
from .._reflect.writes import Values
from .builder import Builder
from .builder_state import snapshot
from .message import Message, require_depth, wrap
from .storage import EMPTY_CACHE, raw_of


def message_class(descriptor: MessageDescriptor) -> type[Message]:
    return class_of(descriptor)


def as_message(raw: RawMessage) -> Message:
    """The message over `raw`, which nothing may change from now on."""
    return wrap(class_of(type(raw).DESCRIPTOR), raw)


class MessageCodec(Codec):
    """Checks and wraps the values of a field that holds messages."""

    def __init__(self, field: Field, target: MessageDescriptor) -> None:
        self.cls = self.exact = message_class(target)
        self.kind = self.cls.__type__
        self.conversion = conversion_to(target)
        self.shortcuts: dict[type, Conversion] = {}
        """The conversion again, for each class that has been found to need it."""
        self.is_any = target.full_name == ANY
        self.is_entry = bool(field.key)  # The runtime takes no `dict` for its value.
        self.is_bounded = not has_no_depth_limit(target)
        is_shared = not (self.is_entry or holds_itself(target))  # Drafts stay shallow.
        self.draft = self.kind.prepared().draft if is_shared else None
        """The class of the drafts that a constructor may use without a copy, if any."""

    def accept(self, value: object) -> Message:
        """The message to put in a `Patch`."""
        if type(value) is self.kind.builder:
            value = snapshot(value)
        elif type(value) is not self.cls:
            made = self._convert(value)
            return self.wrap(self._as_official(made))
        return value if self.is_bounded else require_depth(value)

    def accept_argument(self, value: object) -> Values | RawMessage:
        """What the official constructor takes for it."""
        if convert := self.shortcuts.get(type(value)):
            return convert(value)
        if type(value) is self.kind.builder:
            value = snapshot(value)
        elif type(value) is not self.cls:
            made = self._convert(value)
            return self._as_official(made) if self.is_entry else made
        if type(data := value.__pb__) is self.draft:
            return data.__dict__
        return raw_of(value) if self.is_bounded else writes.within_depth(raw_of(value))

    def _as_official(self, value: Values | RawMessage) -> RawMessage:
        return writes.make(self.kind.raw, value) if isinstance(value, dict) else value

    def _convert(self, value: object) -> Values | RawMessage:
        is_foreign = not isinstance(value, Message)
        if self.is_any and is_foreign and full_name_of(type(value)) == ANY:
            # An `Any` of another package is stored as it is, like one of ours.
            return binary.recast(self.kind.raw, foreign_message(value))
        if isinstance(value, Message) and value.__type__.type_url == self.kind.type_url:
            ours, theirs = self.cls.__module__, type(value).__module__
            raise TypeError(
                f"expected {self.cls.__qualname__} of {ours}, got that of {theirs}; "
                "packages share a type only if it comes from an extern of both"
            )
        if self.conversion is None:
            raise mismatch(f"{self.cls.__qualname__} or its builder", value)
        converted = self.conversion(value)
        if not self.is_entry:
            self.shortcuts[type(value)] = self.conversion
        return converted

    def wrap(self, stored: object) -> Message:
        message = object.__new__(self.cls)
        message.__pb__ = stored  # type: ignore[assignment]
        message.__cache__ = EMPTY_CACHE
        return message

    def wrap_all(self, stored: Sequence[object]) -> tuple[object, ...]:
        # `wrap`, inlined: this loop is most of the cost of walking a parsed message.
        if not stored:
            return ()
        cls, new, nothing = self.cls, object.__new__, EMPTY_CACHE
        messages = []
        for raw in stored[:]:
            message = new(cls)
            message.__pb__ = raw  # type: ignore[assignment]
            message.__cache__ = nothing
            messages.append(message)
        return tuple(messages)


class ExternCodec(MessageCodec):
    """The codec of an extern's type, whose values are copied into the extern's pool."""

    def wrap(self, stored: object) -> Message:
        return wrap(self.cls, cast(RawMessage, stored))

    def wrap_all(self, stored: Sequence[object]) -> tuple[object, ...]:
        return tuple(map(self.wrap, stored))


def codec_for(field: Field) -> Codec:
    """The codec of one value of a field."""
    if not (target := field.message):
        return scalar_codec(field)
    is_extern = message_class(target).DESCRIPTOR is not target
    return (ExternCodec if is_extern else MessageCodec)(field, target)


EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TIMESTAMP_SECONDS = range(-62_135_596_800, 253_402_300_800)
_MAX_DURATION_SECONDS = 315_576_000_000

Conversion = Callable[[object], Values | RawMessage]


def conversion_to(descriptor: MessageDescriptor) -> Conversion | None:
    """The function that converts a Python value to this type, if it is a well-known one."""
    name = descriptor.full_name
    if name in well_known.WRAPPERS:
        accept = scalar_codec(members_of(descriptor).fields[0]).accept
        return lambda value: {"value": accept(value)}
    if name in _FILLERS:
        return partial(_filled, raw_class(descriptor), _FILLERS[name])
    return _CONVERSIONS.get(name)


def _timestamp(value: object) -> Values:
    if not isinstance(value, datetime):
        raise mismatch("Timestamp or datetime", value)
    if value.utcoffset() is None:
        raise invalid("a datetime with a time zone", value)
    since = value - EPOCH
    seconds = since.days * 86400 + since.seconds
    if seconds not in _TIMESTAMP_SECONDS:
        raise invalid("a time in the years 1 to 9999 UTC", value)
    return {"seconds": seconds, "nanos": since.microseconds * 1000}


def _duration(value: object) -> Values:
    if not isinstance(value, timedelta):
        raise mismatch("Duration or timedelta", value)
    seconds, nanos = value.days * 86400 + value.seconds, value.microseconds * 1000
    if seconds < 0 < nanos:  # Both take the sign.
        seconds, nanos = seconds + 1, nanos - 10**9
    if abs(seconds) > _MAX_DURATION_SECONDS:
        raise invalid("a duration of at most 10,000 years", value)
    return {"seconds": seconds, "nanos": nanos}


def _any(value: object) -> Values:
    if isinstance(value, Message):
        kind, raw = value.__type__, raw_of(value)
        if kind.can_be_incomplete:
            kind.require_complete(raw)
        data = kind.serialize(raw, deterministic=True)
        return {"type_url": kind.type_url, "value": data}
    if isinstance(value, Builder):
        return _any(snapshot(value))
    raw = foreign_message(value)
    url = TYPE_PREFIX + type(raw).DESCRIPTOR.full_name
    return {"type_url": url, "value": raw.SerializePartialToString(deterministic=True)}


def full_name_of(cls: object) -> str | None:
    """The proto name of a message or builder class of any package, `_pb2` included."""
    kind = getattr(cls, "__type__", None)
    descriptor = getattr(kind, "descriptor", None) or getattr(cls, "DESCRIPTOR", None)
    return getattr(descriptor, "full_name", None) if isinstance(cls, type) else None


def foreign_message(value: Any) -> RawMessage:
    """The data of a `_pb2` message, or of another generated package's message or builder."""
    cls = type(value)
    if hasattr(cls, "build_partial"):
        value = cls.build(value)
    raw: RawMessage = value
    if hasattr(type(value), "to_builder"):
        raw = value.__type__.raw.FromString(value.to_bytes(partial=True))
    elif not hasattr(cls, "SerializePartialToString"):
        raise mismatch("a message or builder", value)
    if not raw.IsInitialized():
        raise UninitializedError(f"this {cls.__qualname__} is missing required fields")
    return raw


def _filled(
    cls: type[RawMessage], fill: Callable[[RawMessage, object], None], value: object
) -> RawMessage:
    raw = cls()
    fill(raw, value)
    return raw


def _is_list(value: object) -> TypeGuard[Sequence[object]]:
    text = str | bytes | bytearray | memoryview
    return isinstance(value, Sequence) and not isinstance(value, text)


def _fill_struct(raw: RawMessage, value: object, depth: int = 0) -> None:
    if not isinstance(value, Mapping):
        raise mismatch("Struct or a mapping", value)
    raw.SetInParent()
    for key, item in value.items():
        try:
            _fill_value(raw.fields[STRING.accept(key)], item, depth + 1)
        except (TypeError, ValueError) as error:
            raise located(f"key {brief(key)}", error) from None


def _fill_list(raw: RawMessage, value: object, depth: int = 0) -> None:
    if not _is_list(value):
        raise mismatch("ListValue or a list", value)
    raw.SetInParent()
    for item in value:
        _fill_value(raw.values.add(), item, depth + 1)


def _fill_value(raw: RawMessage, value: object, depth: int = 0) -> None:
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


def python_data(raw: RawMessage) -> object:
    """What a `Struct`, `ListValue` or `Value` holds."""
    if raw.DESCRIPTOR.full_name == well_known.VALUE:
        kind = raw.WhichOneof("kind")
        if kind == "number_value":
            number = raw.number_value
            whole = number.is_integer() and abs(number) <= 2**53
            return int(number) if whole and repr(number) != "-0.0" else number
        if kind is None or kind == "null_value":
            return None
        if kind not in ("struct_value", "list_value"):
            return getattr(raw, kind)
        raw = getattr(raw, kind)
    if raw.DESCRIPTOR.full_name == well_known.STRUCT:
        return {key: python_data(raw.fields[key]) for key in sorted(raw.fields)}
    return [python_data(item) for item in raw.values]


_CONVERSIONS: dict[str, Conversion] = {
    well_known.ANY: _any,
    well_known.DURATION: _duration,
    well_known.TIMESTAMP: _timestamp,
}
_FILLERS: dict[str, Callable[[RawMessage, object], None]] = {
    well_known.LIST_VALUE: _fill_list,
    well_known.STRUCT: _fill_struct,
    well_known.VALUE: _fill_value,
}
