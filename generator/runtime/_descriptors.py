# mypy: disable-error-code="import-untyped, import-not-found"
"""Questions about descriptors that protobuf versions answer in different ways."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from ._typing import Raw

ANY = "google.protobuf.Any"
TYPE_PREFIX = "type.googleapis.com/"
WRAPPERS = frozenset(
    f"google.protobuf.{name}Value"
    for name in "Double Float Int64 UInt64 Int32 UInt32 Bool String Bytes".split()
)

# `is_repeated` and `is_required` came in protobuf 6.31, and `label` went in 7.
_HAS_LABEL = not hasattr(FieldDescriptor, "is_repeated")


def is_repeated(field: Any) -> bool:
    return bool(
        field.label == field.LABEL_REPEATED if _HAS_LABEL else field.is_repeated
    )


def is_required(field: Any) -> bool:
    return bool(
        field.label == field.LABEL_REQUIRED if _HAS_LABEL else field.is_required
    )


def is_deprecated(descriptor: Any) -> bool:
    return bool(descriptor.has_options and descriptor.GetOptions().deprecated)


def is_map_entry(message: Any) -> bool:
    return bool(message.has_options and message.GetOptions().map_entry)


def is_map(field: Any) -> bool:
    return field.message_type is not None and is_map_entry(field.message_type)


def unset(raw: Raw, field: Any) -> None:
    """Clears a field or an extension."""
    if field.is_extension:
        raw.ClearExtension(field)
    else:
        raw.ClearField(field.name)


def sub_messages(raw: Raw) -> Iterator[tuple[Any, Raw]]:
    """Each message that `raw` holds directly, with the field that holds it."""
    for field, value in raw.ListFields():
        if field.message_type is None:
            continue
        if not is_repeated(field):
            yield field, value
        elif not is_map(field):
            yield from ((field, item) for item in value)
        elif field.message_type.fields_by_name["value"].message_type:
            yield from ((field, value[key]) for key in valid_keys(value))


def valid_keys(container: Raw) -> list[Any]:
    """A map's keys in order, without those that upb cannot look up (bad UTF-8)."""
    return sorted(key for key in container if type(key) is not bytes)
