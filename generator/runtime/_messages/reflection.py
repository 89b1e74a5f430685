# mypy: disable-error-code="import-untyped, import-not-found"
"""Fields and oneofs by name or descriptor."""

from __future__ import annotations

import struct
import sys
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from google.protobuf.descriptor import FieldDescriptor, OneofDescriptor

from .._errors import brief, did_you_mean, mismatch
from .._protobuf import binary
from .._protobuf.types import Declaration
from .._reflect.fields import Field, field_of
from .._reflect.walk import walk
from .._reflect.writes import own_unknown
from .._typing import ReadableBuffer
from . import ops
from .builder import Builder
from .drafts import raw_of
from .field_access import access_of
from .message import Message
from .numbers import CODES
from .ops import B, require_builder, type_of

D = TypeVar("D", bound=Declaration)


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
    return field_of(_member(m, f, "field", ops.type_of(m).descriptor.fields_by_name))


def _list_field(b: Builder, f: object) -> int:
    field = field_named(ops.require_builder(b), f)
    if field.shape != "list":
        raise TypeError(f"{field.full_name} is not a repeated field")
    return field.number


def _oneof(m: Message | Builder, o: object) -> str:
    return _member(m, o, "oneof", ops.type_of(m).descriptor.oneofs_by_name).name


def list_fields(m: Message | Builder) -> list[tuple[FieldDescriptor, Any]]:
    """The fields and extensions that are set, with their values, by number."""
    ops.type_of(m)
    # A sub-builder's data may be that of a package which knows more extensions.
    raw = binary.recast(m.__type__.raw, raw_of(m))
    fields = [field for field, _ in raw.ListFields()]
    return [(cast("FieldDescriptor", f), ops.read_field(m, f.number)) for f in fields]


def get_field(m: Message | Builder, f: str | FieldDescriptor) -> Any:
    """The value that the field's own accessor gives."""
    return ops.read_field(m, field_named(m, f).number)


def has_field(m: Message | Builder, f: str | FieldDescriptor) -> bool:
    """Whether a field is set. Raises `ValueError` if it has no presence."""
    return access_of(field_named(m, f)).has(raw_of(m))


def set_field(b: B, f: str | FieldDescriptor, v: object) -> B:
    """Replaces a whole field, as `set_x` does."""
    return ops.set_value(b, field_named(ops.require_builder(b), f).number, v)


def clear_field(b: B, f: str | FieldDescriptor) -> B:
    """Unsets a field."""
    field_named(ops.require_builder(b), f).clear(raw_of(b))
    return b


def add_repeated_field(b: B, f: str | FieldDescriptor, v: object) -> B:
    """Appends to a repeated field."""
    return ops.add(b, _list_field(b, f), v)


def set_repeated_field(b: B, f: str | FieldDescriptor, i: int, v: object) -> B:
    """Replaces one element of a repeated field."""
    return ops.set_at(b, _list_field(b, f), i, v)


def which_oneof(m: Message | Builder, o: str | OneofDescriptor) -> str | None:
    """The proto name of the member that is set, which `get_field` takes."""
    name = _oneof(m, o)
    return raw_of(m).WhichOneof(name)


def clear_oneof(b: B, o: str | OneofDescriptor) -> B:
    """Unsets whichever member is set."""
    return ops.clear(b, _oneof(ops.require_builder(b), o))


def _checked(b: Builder, data: ReadableBuffer) -> bytes:
    raw_class = type_of(require_builder(b)).raw
    known = binary.parse(raw_class, data).ListFields()
    if known:
        raise ValueError(f"expected unknown fields only, got {known[0][0].full_name}")
    return binary.as_bytes(raw_class, data)


def unknown_fields(m: Message | Builder) -> bytes:
    """The fields of `m` that its schema does not declare; not its sub-messages'."""
    type_of(m)
    return own_unknown(raw_of(m))


def merge_unknown_fields(b: B, data: ReadableBuffer) -> B:
    """Appends unknown fields. Raises `ValueError` if `data` holds a known one."""
    checked = _checked(b, data)
    raw_of(b).MergeFromString(checked)
    return b


def set_unknown_fields(b: B, data: ReadableBuffer) -> B:
    """Replaces the unknown fields of `b`; its sub-messages keep theirs."""
    return put_unknown(b, _checked(b, data))


def put_unknown(b: B, checked: bytes) -> B:
    # upb can only discard at every level, so the lower levels get theirs back.
    _, *parts = walk(raw_of(b), payloads=False)
    saved = [(part.raw, own_unknown(part.raw)) for part in parts]
    discard_unknown_fields(b)
    for raw, unknown in [*saved, (raw_of(b), checked)]:
        raw.MergeFromString(unknown)
    return b


def discard_unknown_fields(b: B) -> B:
    """Drops unknown fields, in sub-messages too."""
    # One call would stop 64 levels down.
    for part in walk(raw_of(require_builder(b)), payloads=False):
        part.raw.DiscardUnknownFields()
    return b


def to_array(m: Message | Builder, field: str) -> memoryview:
    """A copy of a repeated field's numbers, read-only. `numpy.asarray` takes it as it is."""
    found = field_named(m, field)
    if found.shape != "list" or found.type not in CODES:
        raise TypeError(f"{found.full_name} is not a repeated field of numbers")
    numbers, code = found.get(raw_of(m)), CODES[found.type]
    # Newer runtimes copy into a numpy array at once; the others go number by number.
    if sys.modules.get("numpy") and hasattr(numbers, "__array__") and len(numbers):
        data = memoryview(numbers.__array__()).cast("B")
    else:
        data = memoryview(struct.pack(f"={len(numbers)}{code}", *numbers))
    view: memoryview = data.cast(code)  # type: ignore[call-overload]
    return view.toreadonly()
