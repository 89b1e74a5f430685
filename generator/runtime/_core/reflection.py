# mypy: disable-error-code="import-untyped, import-not-found"
"""Fields and oneofs by name or descriptor."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from google.protobuf.descriptor import FieldDescriptor, OneofDescriptor

from .._errors import brief, did_you_mean, mismatch
from .._reflect.fields import Field, field_of
from .._upb import binary
from .._upb.types import Declaration
from . import ops
from .access import access_of
from .builder import Builder
from .drafts import raw_of
from .message import Message
from .ops import B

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
