"""Conversions between well-known types and Python's own."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from ._builder import Builder
from ._classes import class_of
from ._descriptors import TYPE_PREFIX, WRAPPERS
from ._errors import invalid, located, mismatch
from ._message import Message
from ._scalars import STRING
from ._text import MAX_DEPTH
from ._typing import Raw

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_TIMESTAMP_SECONDS = range(-62_135_596_800, 253_402_300_800)
_MAX_DURATION_SECONDS = 315_576_000_000


def _fill_timestamp(raw: Raw, value: object) -> None:
    if not isinstance(value, datetime):
        raise mismatch("Timestamp or datetime", value)
    if value.utcoffset() is None:
        raise invalid("a datetime with a time zone", value)
    seconds, micros = divmod((value - EPOCH) // _MICROSECOND, 10**6)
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
    raw.type_url = TYPE_PREFIX + kind.descriptor.full_name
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


def struct_data(raw: Raw) -> dict[str, Any]:
    return {key: value_data(raw.fields[key]) for key in sorted(raw.fields)}


def value_data(raw: Raw) -> Any:
    match raw.WhichOneof("kind"):
        case "struct_value":
            return struct_data(raw.struct_value)
        case "list_value":
            return [value_data(item) for item in raw.list_value.values]
        case "number_value":
            number = raw.number_value
            whole = number.is_integer() and abs(number) <= 2**53
            return int(number) if whole and repr(number) != "-0.0" else number
        case "null_value" | None:
            return None
        case kind:
            return getattr(raw, kind)


CONVERSIONS: dict[str, Callable[[Raw, Any], None]] = {
    "google.protobuf.Any": _fill_any,
    "google.protobuf.Duration": _fill_duration,
    "google.protobuf.ListValue": _fill_list,
    "google.protobuf.Struct": _fill_struct,
    "google.protobuf.Timestamp": _fill_timestamp,
    "google.protobuf.Value": _fill_value,
    **dict.fromkeys(WRAPPERS, _fill_wrapper),
}
"""Each fills an empty message from what a field of its type also accepts."""
