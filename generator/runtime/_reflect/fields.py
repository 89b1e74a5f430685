"""Cached facts about fields and message types, read from their descriptors."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import Any, Literal

from .. import _protobuf
from .._loading import OnDemand, cached_property
from .._protobuf import binary
from .._protobuf.classes import field_reader
from .._protobuf.types import FieldDescriptor, MessageDescriptor, RawMessage
from .path import FieldStep
from .path import Key as Key  # noqa: PLC0414
from .registry import registry_of

# udpa.annotations.sensitive and xds.annotations.v3.sensitive
_SENSITIVE = (76569463, 61008053)


class Type(IntEnum):
    """The numbers of `FieldDescriptorProto.Type`."""

    DOUBLE, FLOAT, INT64, UINT64, INT32, FIXED64, FIXED32, BOOL, STRING = range(1, 10)
    GROUP, MESSAGE, BYTES, UINT32, ENUM, SFIXED32, SFIXED64 = range(10, 17)
    SINT32, SINT64 = 17, 18


class Field:
    """A field or an extension. `type`, `message` and `enum` describe one value."""

    def __init__(self, descriptor: FieldDescriptor) -> None:
        self.descriptor = value = descriptor
        self.name, self.full_name = descriptor.name, descriptor.full_name
        self.number = descriptor.number
        self.is_extension = descriptor.is_extension
        self.step = f"[{self.full_name}]" if self.is_extension else self.name
        """Its name in a path, in the text format and in JSON with proto names."""
        self.shape: Literal["single", "list", "map"] = "single"
        self.key: Field | None = None
        if _protobuf.is_repeated(descriptor):
            self.shape, entry = "list", descriptor.message_type
            if entry and _protobuf.is_map_entry(entry):
                self.shape, value = "map", entry.fields_by_name["value"]
                self.key = Field(entry.fields_by_name["key"])
        self.type = Type(value.type)
        self.message, self.enum = value.message_type, value.enum_type
        self.is_attribute = (
            not (self.message or self.is_extension) and self.shape == "single"
        )
        """Whether it is a scalar that a plain assignment sets."""
        self.has_presence = descriptor.has_presence
        self.required = _protobuf.is_required(descriptor)
        self.deprecated = _protobuf.is_deprecated(descriptor)
        self.oneof = descriptor.containing_oneof
        self.get: Callable[[RawMessage], Any] = (
            (lambda raw: raw.Extensions[self.descriptor])
            if self.is_extension
            else field_reader(self.name)
        )
        """The stored value, or the live container."""

    def __repr__(self) -> str:
        return f"<field {self.full_name}>"

    @cached_property
    def path_step(self) -> FieldStep:
        """`step`, for a path that may be printed."""
        step = FieldStep(self.step)
        step.field = self
        return step

    @cached_property
    def redacted(self) -> bool:
        """Whether the schema asks to keep its value out of logs."""
        if not self.descriptor.has_options:
            return False
        options = self.descriptor.GetOptions()
        marks = (binary.wire_values(options, number, 0) for number in _SENSITIVE)
        return bool(options.debug_redact) or any(map(any, marks))

    @property
    def order(self) -> tuple[bool, int]:
        """Sorts fields as the schema's author did, and extensions after them."""
        index = self.number if self.is_extension else self.descriptor.index
        return self.is_extension, index

    def has(self, raw: RawMessage) -> bool:
        """Whether a field with presence is set."""
        if self.is_extension:
            return bool(raw.HasExtension(self.descriptor))
        return raw.HasField(self.name)

    def clear(self, raw: RawMessage) -> None:
        if self.is_extension:
            raw.ClearExtension(self.descriptor)
        else:
            raw.ClearField(self.name)

    def items(self, raw: RawMessage) -> Iterator[tuple[Key, Any]]:
        """A list's elements by index, or a map's values in the order of their keys."""
        container = self.get(raw)
        if self.shape == "list":
            return enumerate(container[:])
        keys = list(container)
        if bytes not in map(type, keys):
            keys.sort()
            return zip(keys, map(container.__getitem__, keys), strict=True)
        # upb cannot look up a key that is not UTF-8, so that entry is a parsed copy.
        parse = container.GetEntryClass().FromString
        entries = map(parse, binary.wire_values(raw, self.number, 2))
        items = [
            (e.key, e.value if type(e.key) is bytes else container[e.key])
            for e in entries
        ]
        return iter(sorted(items, key=lambda item: as_text(item[0])))


def map_order(key: Key) -> tuple[bool, Any]:
    """Sorts a map's keys, with any that are not UTF-8 last."""
    return type(key) is bytes, key


def as_text(stored: object) -> str:
    """A stored string as `str`. upb gives bytes for a proto2 string that is not UTF-8."""
    return stored.decode(errors="replace") if type(stored) is bytes else str(stored)


field_of = OnDemand(Field).__getitem__
"""The one `Field` of a descriptor."""


def set_fields(raw: RawMessage) -> list[Field]:
    """The fields and extensions that are set, by number."""
    return [field_of(descriptor) for descriptor, _ in raw.ListFields()]


class Members:
    """The fields of a message type, and the package's extensions of it."""

    def __init__(self, descriptor: MessageDescriptor) -> None:
        self.descriptor = descriptor
        extensions = registry_of(descriptor).extensions(descriptor)
        self.descriptors = [*descriptor.fields, *extensions]
        self.is_extended = len(self.descriptors) > len(descriptor.fields)
        self.targets = set(filter(None, [f.message_type for f in self.descriptors]))
        """The message types that it holds directly, map entries among them."""

    @cached_property
    def fields(self) -> list[Field]:
        """In the order of `Field.order`."""
        return [*map(field_of, self.descriptors)]

    @cached_property
    def by_step(self) -> dict[str, Field]:
        return {field.step: field for field in self.fields}

    @cached_property
    def required(self) -> list[Field]:
        return [*map(field_of, filter(_protobuf.is_required, self.descriptors))]

    def missing(self, raw: RawMessage) -> list[str]:
        """The required fields that `raw` itself lacks."""
        return [field.name for field in self.required if not field.has(raw)]


members_of = OnDemand(Members).__getitem__


def reachable(
    start: MessageDescriptor, follow: Callable[[MessageDescriptor], object]
) -> Iterable[MessageDescriptor]:
    """`start` and the types that its fields reach, skipping those that fail `follow`."""
    found, seen = [start], {start}
    for current in found:
        yield current
        new = [t for t in members_of(current).targets if t not in seen and follow(t)]
        seen.update(new)
        found += new


def reaches(
    test: Callable[[MessageDescriptor], object],
) -> Callable[[MessageDescriptor], bool]:
    """A cached function: does a type, or any type that its fields reach, pass `test`?"""
    known: dict[MessageDescriptor, bool] = {}

    def ask(start: MessageDescriptor) -> bool:
        if start not in known:
            seen = []
            for current in reachable(start, lambda target: known.get(target, True)):
                if known.get(current) or test(current):
                    known[start] = True
                    return True
                seen.append(current)
            known.update(dict.fromkeys(seen, False))
        return known[start]

    return ask


def _holds_itself(descriptor: MessageDescriptor) -> bool:
    """Imports have no cycles, so only an extension can lead back from another file."""
    file = descriptor.file
    return members_of(descriptor).is_extended or any(
        descriptor in members_of(other).targets
        for other in reachable(descriptor, lambda target: target.file is file)
    )


holds_itself = OnDemand(_holds_itself).__getitem__
has_no_depth_limit = reaches(holds_itself)
can_be_incomplete = reaches(lambda descriptor: members_of(descriptor).required)
