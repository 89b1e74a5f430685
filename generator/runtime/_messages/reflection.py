# mypy: disable-error-code="import-untyped, import-not-found"
"""Functions that reach fields and oneofs by name or descriptor, and unknown fields."""

from __future__ import annotations

import struct
import sys
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from google.protobuf.descriptor import FieldDescriptor, OneofDescriptor

from .._errors import brief, did_you_mean, mismatch
from .._protobuf import binary
from .._protobuf.types import Declaration, MessageDescriptor
from .._reflect.fields import Field, field_of
from .._reflect.walk import walk
from .._reflect.writes import own_unknown
from .._typing import ReadableBuffer
from . import ops
from .builder import Builder
from .builder_state import editing_official, store
from .message import Message
from .numbers import CODES
from .ops import B, message_of, require_builder
from .storage import Data, data_of, has, set_values, source_of, stored

D = TypeVar("D", bound=Declaration)


def _descriptor(m: Message | Builder) -> MessageDescriptor:
    return (m if isinstance(m, Builder) else message_of(m)).__type__.descriptor


def _member(m: Message | Builder, key: Any, what: str, by_name: Mapping[str, D]) -> D:
    """The descriptor of a field or oneof of `m`."""
    owner = m.__type__.descriptor
    if isinstance(key, str):
        if key not in by_name:
            hint = did_you_mean(key, by_name)
            raise ValueError(f"{owner.full_name} has no {what} {brief(key)}{hint}")
        return by_name[key]
    if not hasattr(key, "containing_type"):
        raise mismatch(f"the name or descriptor of a {what}", key)
    is_extension = what == "field" and getattr(key, "is_extension", False)
    if key.containing_type is not owner or not (
        is_extension or by_name.get(key.name) is key
    ):
        raise ValueError(f"{key.full_name} is not a {what} of {owner.full_name}")
    return cast(D, key)


def field_named(m: Message | Builder, f: object) -> Field:
    return field_of(_member(m, f, "field", _descriptor(m).fields_by_name))


def _list_field(b: Builder, f: object) -> int:
    field = field_named(ops.require_builder(b), f)
    if field.shape != "list":
        raise TypeError(f"{field.full_name} is not a repeated field")
    return field.number


def _oneof(m: Message | Builder, o: object) -> str:
    return _member(m, o, "oneof", _descriptor(m).oneofs_by_name).name


def list_fields(m: Message | Builder) -> list[tuple[FieldDescriptor, Any]]:
    """The fields and extensions that are set, with their values, by number."""
    fields = [field for field, _ in set_values(data_of(message_of(m)))]
    return [
        (cast(FieldDescriptor, f.descriptor), ops.read(m, f.number)) for f in fields
    ]


def get_field(m: Message | Builder, f: str | FieldDescriptor) -> Any:
    """The value that the field's own accessor gives."""
    return ops.read(m, field_named(m, f).number)


def has_field(m: Message | Builder, f: str | FieldDescriptor) -> bool:
    """Whether a field is set. Raises `ValueError` if it has no presence."""
    return is_present(data_of(message_of(m)), field_named(m, f))


def is_present(data: Data, field: Field) -> bool:
    if not field.has_presence:
        raise ValueError(
            f"{field.full_name}: the field has no presence; test its value"
        )
    return has(data, field)


def set_field(b: B, f: str | FieldDescriptor, v: object) -> B:
    """Replaces a whole field, as `set_x` does."""
    return ops.set_value(b, field_named(ops.require_builder(b), f).number, v)


def clear_field(b: B, f: str | FieldDescriptor) -> B:
    """Unsets a field."""
    store(b, field_named(ops.require_builder(b), f), None)
    return b


def add_repeated_field(b: B, f: str | FieldDescriptor, v: object) -> B:
    """Appends to a repeated field."""
    return ops.add(b, _list_field(b, f), v)


def set_repeated_field(b: B, f: str | FieldDescriptor, i: int, v: object) -> B:
    """Replaces one element of a repeated field."""
    return ops.set_at(b, _list_field(b, f), i, v)


def which_oneof(m: Message | Builder, o: str | OneofDescriptor) -> str | None:
    """The proto name of the member that is set, which `get_field` takes."""
    return ops.oneof_member(m, _oneof(m, o))


def clear_oneof(b: B, o: str | OneofDescriptor) -> B:
    """Unsets whichever member is set."""
    return ops.clear(b, _oneof(ops.require_builder(b), o))


def _checked(b: Builder, data: ReadableBuffer) -> bytes:
    raw_class = require_builder(b).__type__.raw
    known = binary.parse(raw_class, data).ListFields()
    if known:
        raise ValueError(f"expected unknown fields only, got {known[0][0].full_name}")
    return binary.as_bytes(raw_class, data)


def unknown_fields(m: Message | Builder) -> bytes:
    """The fields of `m` that its schema does not declare; not its sub-messages'."""
    return own_unknown(source_of(data_of(message_of(m))))


def merge_unknown_fields(b: B, data: ReadableBuffer) -> B:
    """Appends unknown fields. Raises `ValueError` if `data` holds a known one."""
    checked = _checked(b, data)
    with editing_official(b) as raw:
        raw.MergeFromString(checked)
    return b


def set_unknown_fields(b: B, data: ReadableBuffer) -> B:
    """Replaces the unknown fields of `b`; its sub-messages keep theirs."""
    checked = _checked(b, data)
    with editing_official(b) as raw:
        # upb can only discard at every level, so the lower levels get theirs back.
        _, *parts = (node.raw for node in walk(raw, payloads=False))
        saved = [(part, own_unknown(part)) for part in parts]
        for part in raw, *parts:
            part.DiscardUnknownFields()
        for part, unknown in [*saved, (raw, checked)]:
            part.MergeFromString(unknown)
    return b


def discard_unknown_fields(b: B) -> B:
    """Drops unknown fields, in sub-messages too."""
    with editing_official(require_builder(b)) as raw:
        for node in walk(raw, payloads=False):  # One call would stop 64 levels down.
            node.raw.DiscardUnknownFields()
    return b


def to_array(m: Message | Builder, field: str) -> memoryview:
    """A copy of a repeated field's numbers, read-only. `numpy.asarray` takes it as it is."""
    found = field_named(m, field)
    if found.shape != "list" or found.type not in CODES:
        raise TypeError(f"{found.full_name} is not a repeated field of numbers")
    numbers, code = stored(data_of(message_of(m)), found), CODES[found.type]
    # Newer runtimes copy into a numpy array at once; the others go number by number.
    if sys.modules.get("numpy") and hasattr(numbers, "__array__") and len(numbers):
        data = memoryview(numbers.__array__()).cast("B")
    else:
        data = memoryview(struct.pack(f"={len(numbers)}{code}", *numbers))
    view: memoryview = data.cast(code)  # type: ignore[call-overload]
    return view.toreadonly()
