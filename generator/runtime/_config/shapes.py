# mypy: disable-error-code="import-untyped, import-not-found"
"""Well-known types, and the ways to step into a message."""

from typing import Any

from google.protobuf import message

from .._descriptors import ANY, WRAPPERS, is_required
from .._errors import mismatch
from .._message import Message
from .._pool import find_message, raw_class
from .._typing import Raw

DURATION = "google.protobuf.Duration"
TIMESTAMP = "google.protobuf.Timestamp"
FIELD_MASK = "google.protobuf.FieldMask"
STRUCT = "google.protobuf.Struct"
LIST_VALUE = "google.protobuf.ListValue"
VALUE = "google.protobuf.Value"
NULL_VALUE = "google.protobuf.NullValue"

STRINGS = frozenset([DURATION, TIMESTAMP, FIELD_MASK])
"""The messages that JSON writes as a string."""
FREE_FORM = frozenset([STRUCT, LIST_VALUE, VALUE])
SPECIAL = STRINGS | FREE_FORM | WRAPPERS | {ANY}
"""The messages that JSON does not write field by field."""


def raw_of(given: object) -> Raw:
    if not isinstance(given, Message):
        raise mismatch("a message of this package", given)
    return given.__pb__


def payload_of(raw: Raw) -> Raw | None:
    """What an `Any` holds; `None` if its type is unknown or its bytes are corrupt."""
    _, slash, name = raw.type_url.rpartition("/")
    try:
        return raw_class(find_message(name)).FromString(raw.value) if slash else None
    except (KeyError, message.DecodeError):
        return None


def value_of(raw: Raw, field: Any) -> Any:
    return raw.Extensions[field] if field.is_extension else getattr(raw, field.name)


def entry_field(field: Any, name: str) -> Any:
    """The "key" or "value" of a map field."""
    return field.message_type.fields_by_name[name]


def declared_order(field: Any) -> tuple[bool, int]:
    """Sorts fields as the schema's author did, and extensions after them."""
    return field.is_extension, field.number if field.is_extension else field.index


def missing_fields(raw: Raw) -> list[str]:
    """The required fields that `raw` itself lacks."""
    fields = raw.DESCRIPTOR.fields
    return [f.name for f in fields if is_required(f) and not raw.HasField(f.name)]
